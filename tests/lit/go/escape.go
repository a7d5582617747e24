// What stays on the stack. Every allocation on the heap is listed, so any extra one fails the test.
//
// RUN: vole build -target=cortex-m-qemu -print-allocs='^main\.' -o %t.elf %s 2>&1 | grep 'warning:.*allocation]$' \
// RUN:   | FileCheck --implicit-check-not=warning: %s
package main

type bus interface{ tx(w []byte) }

type summing struct{ sum byte }

func (s *summing) tx(w []byte) { s.sum += w[0] }

type logger interface{ log(w []byte) }

type keeping struct{ last []byte }

func (k *keeping) log(w []byte) { k.last = w }

var (
	wire bus    = new(summing)
	book logger = new(keeping)
)

func identity(p *int) *int { return p }

func returned() *int {
	x := 1 // CHECK: escape.go:[[@LINE]]:2: warning: x is allocated on the heap, because it is returned
	return identity(&x)
}

func each(f func(int)) { f(1) }

func main() {
	var sent [4]byte
	wire.tx(sent[:])
	var logged [4]byte // CHECK: escape.go:[[@LINE]]:6: warning: logged {{.*}} a pointer to it is kept
	book.log(logged[:])

	total := 0
	each(func(n int) { total += n })
	defer func() { total++ }()
	var last *int
	for i := range 3 {
		inside := i
		total += *identity(&inside)
		outlives := i // CHECK: escape.go:[[@LINE]]:3: warning: outlives {{.*}} outlives an iteration
		last = &outlives
	}
	var large [4096]byte         // CHECK: escape.go:[[@LINE]]:6: warning: large {{.*}} too large for the stack
	sized := make([]byte, total) // CHECK: escape.go:[[@LINE]]:{{.*}} its size is not constant
	println(*last, *returned(), large[total], len(sized))
}
