// A panic knows a deferred call by its code's address, so two equal wrappers must not be merged.
package main

type A struct{ n int }

var hits int

//go:noinline
func with(p *A) {
	if recover() != nil {
		hits += p.n
	}
}

//go:noinline
func a(p *A) { defer with(p); panic("a") }

//go:noinline
func b(p *A) { defer with(p); println("b"); panic("b") }

func main() { a(&A{1}); b(&A{2}); println(hits) }
