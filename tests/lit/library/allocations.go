// What Go does without the heap is done without it here, and what outlives its frame is still copied.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s
package main

import "runtime"

var (
	long   = make([]byte, 100)
	short  = []byte("led")
	table  = map[string]int{"led": 1}
	kept   []string
	result int
)

func count(name string, f func()) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	println(name, after.Mallocs-before.Mallocs)
}

//go:noinline
func length(s string) int { return len(s) }

//go:noinline
func thrown(b []byte) (value any) {
	defer func() { value = recover() }()
	func() { panic(string(b) + "!") }()
	return nil
}

func main() {
	// CHECK: defer 0
	count("defer", func() { defer func(n int) { result += n }(result) })
	// CHECK-NEXT: compare 0
	count("compare", func() {
		if string(long) == string(long[1:]) || string(long) < "a" {
			result += table[string(long)]
		}
	})
	// CHECK-NEXT: short 0
	count("short", func() { result += length(string(short)+"="+string(rune(result))) + len([]byte(label())) })
	// CHECK-NEXT: long 1
	count("long", func() { result += length(string(long)) })
	// CHECK-NEXT: extend 1
	count("extend", func() { long = append(long, make([]byte, result+500)...) })
	// CHECK-NEXT: make 1
	count("make", func() {
		for _, size := range []int{0, 8, 3, 9} { // Only the last is over 32 bytes.
			words := make([]int32, size)
			for i := range words {
				if words[i]++; words[i] != 1 {
					println("not zeroed")
				}
			}
		}
	})

	var previous, text string
	for i := range byte(3) {
		short[0] = 'a' + i
		previous, text = text, string(short)
		kept = append(kept, string(short))
	}
	dirty := []int{1, 2, 3}
	value := thrown(short)
	thrown(long[:3])
	// CHECK-NEXT: bed ced aed 0 ced!
	println(previous, text, kept[0], append(dirty[:1], make([]int, 2)...)[2], value.(string))
}

func label() string { return "reading" }
