// Holds maps, strings and printing against simple models and against strconv, on seeded random input.
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s
package main

import (
	"math"
	"strconv"
	"unicode/utf8"
)

var state uint32 = 1

func random(limit int) int {
	state = state*1664525 + 1013904223
	return int(state>>8) % limit
}

// churn changes the map while it ranges over it. An entry that stays must be seen once, and a deleted one never.
func churn[K comparable](name string, keyOf func(int) K) {
	const keys = 64
	var model [keys]int // the element, or 0; an element names its key
	m, faults := map[K]int{}, 0
	change := func(touched *[keys]bool) {
		i := random(keys)
		if random(3) == 0 {
			delete(m, keyOf(i))
			model[i], touched[i] = 0, true
		} else {
			touched[i] = touched[i] || model[i] == 0
			model[i] = i + keys*(1+random(9))
			m[keyOf(i)] = model[i]
		}
	}
	for round := range 60 {
		var touched [keys]bool
		var seen [keys]int
		for key, elem := range m {
			seen[elem%keys]++
			if model[elem%keys] != elem || key != keyOf(elem%keys) {
				faults++
			}
			change(&touched)
		}
		change(&touched)
		count := 0
		for i, elem := range model {
			count += min(elem, 1)
			if m[keyOf(i)] != elem || !touched[i] && seen[i] != min(elem, 1) {
				faults++
			}
		}
		if count != len(m) {
			faults++
		}
		if round%25 == 24 {
			m, model = map[K]int{}, [keys]int{}
		}
	}
	println(name, "faults:", faults)
}

type padded struct {
	a byte
	b float64
	_ int
	c [2]struct{ s string }
}

func floatKeys() {
	m := map[float64]int{math.NaN(): 1, 0: 2}
	m[math.NaN()]++
	m[math.Copysign(0, -1)]++
	delete(m, math.NaN())
	sum := 0
	for key, elem := range m {
		sum += elem
		if key == 0 && !math.Signbit(key) {
			sum = -1
		}
	}
	print(len(m), " ", sum, " ")
	clear(m)
	println(len(m))
}

func runes() {
	const tricky = "A\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5"
	faults := 0
	for range 3000 {
		var b [4]byte
		for i := range b {
			b[i] = tricky[random(len(tricky))]
		}
		want, _ := utf8.DecodeRune(b[:])
		r := rune(random(0x120000))
		if []rune(string(b[:]))[0] != want || string(r) != string(utf8.AppendRune(nil, r)) {
			faults++
		}
	}
	println("rune faults:", faults)
}

func main() {
	// CHECK: word faults: 0
	// CHECK-NEXT: string faults: 0
	// CHECK-NEXT: struct faults: 0
	// CHECK-NEXT: interface faults: 0
	churn("word", func(i int) uint32 { return uint32(i) << 26 })
	churn("string", strconv.Itoa)
	churn("struct", func(i int) padded { return padded{a: byte(i & 3), b: float64(i >> 2)} })
	churn("interface", func(i int) any { return []any{i, int64(i), strconv.Itoa(i), float32(i)}[i%4] })
	// CHECK-NEXT: 3 5 0
	floatKeys()
	// CHECK-NEXT: rune faults: 0
	runes()
	// CHECK-NEXT: 0.1 100000 1e+06 0.0001 1e-05 5e-324 1.7976931348623157e+308 1e+23 0.33333334 (1-Infi) NaN
	println(0.1, 1e5, 1e6, 1e-4, 1e-5, 5e-324, math.MaxFloat64, 1e23, float32(1.0/3), complex(1, math.Inf(-1)), math.NaN())
	// CHECK-NEXT: -9223372036854775808 18446744073709551615 -2147483648 true [0/0]0x0
	println(int64(math.MinInt64), uint64(math.MaxUint64), int32(math.MinInt32), true, []int(nil))
}
