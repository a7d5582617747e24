// The corners of the language that lowering has to get right. The expected output is Go's own.
//
// RUN: %each_target { %run -target=$target %s | diff %S/Inputs/language.txt -; }
// RUN: for opt in 0 2; do %run -target=cortex-m-qemu -opt=$opt -gc=always %s | diff %S/Inputs/language.txt - || exit 1; done
package main

import "runtime"

type named interface{ name() string }

type base struct{ id int }

func (b base) name() string { return "base" + string(rune('0'+b.id)) }
func (b *base) bump()       { b.id++ }

type small uint8

func (s small) name() string { return "small" + string(rune('0'+s)) }

type outer struct {
	*base
	cells [9]int64
}

type list[T any] struct {
	next  *list[T]
	value T
}

func (l *list[T]) all(yield func(int, T) bool) {
	for i := 0; l != nil && yield(i, l.value); i++ {
		l = l.next
	}
}

func local[T any]() any {
	type inner struct{}
	return inner{}
}

func methods() {
	b := base{1}
	bound := b.name // copies b
	o := outer{base: &b}
	o.bump()
	var n named = o
	println(bound(), n.name(), named.name(small(7)), (*outer).name(&o))
	_, bumps := n.(interface{ bump() })
	_, valueBumps := any(b).(interface{ bump() })
	println(bumps, valueBumps, local[int]() == local[int](), local[int]() == local[uint]())
}

func change(p *int) int { *p += 10; return 1 }

func order() {
	x := 1
	a, b := x, change(&x)
	s := []int{0, 0, 0}
	i := 0
	i, s[i] = 2, 5
	println(a, b, i, s[0], s[2])

	var left, right outer
	left.cells[8], right.cells[8] = 1, 2
	left, right = right, left
	window := []byte("abcdefghij")
	*(*[8]byte)(window[1:]) = *(*[8]byte)(window)
	println(left.cells[8], right.cells[8], left == right, string(window))
}

func loops() (found string) {
	var kept []func() int
	for i := 0; i < 3; i++ {
		kept = append(kept, func() int { i *= 10; return i })
	}
	println(kept[0](), kept[1](), kept[2](), kept[2]())

	var previous *int
	for i := range 2 {
		fresh := i + 1
		if previous != nil {
			println(*previous, fresh)
		}
		previous = &fresh
	}

	words := &list[string]{&list[string]{&list[string]{nil, "c"}, "b"}, "a"}
rows:
	for i, row := range words.all {
		defer func() { found += row }()
		for j, column := range words.all {
			switch {
			case j > i:
				continue rows
			case i == 2:
				return row + column + ":"
			}
		}
	}
	return "none"
}

func helper() any { return recover() }

func attempt(f func()) {
	defer func() {
		switch v := recover().(type) {
		case runtime.Error:
			println(v.Error())
		case string:
			println("string", v)
		}
	}()
	f()
}

type catcher struct{ seen *any }

func (c catcher) catch() { *c.seen = recover() }

func first(x uint)    { defer expect("first", x); panic(1) }
func second(x uint32) { defer expect("first", uint(x)); panic(2) }

func expect(label string, _ uint) { println(label, recover().(int)) }

func panics() {
	attempt(func() {
		defer func() { println(helper() == nil) }()
		panic("too deep to recover")
	})
	attempt(func() {
		defer func() { panic("replaced") }()
		panic("original")
	})
	var seen any
	func() {
		defer interface{ catch() }(&catcher{&seen}).catch()
		panic("through wrappers")
	}()
	println(seen.(string))
	first(0) // These two compile to the same code, and must still each recover.
	second(0)

	s, minus, huge := make([]int, 2, 4), -1, uint64(1)<<40
	attempt(func() { _ = s[minus] })
	attempt(func() { _ = s[huge] })
	attempt(func() { _ = s[:cap(s)+1] })
	attempt(func() { _ = s[len(s)+1:] })
	attempt(func() { _ = s[0 : len(s)+1 : len(s)] })
	attempt(func() { _ = [3]int(s) })
	attempt(func() { _ = 1 << minus })
	attempt(func() { _ = any(small(1)).(string) })
	attempt(func() {
		_ = any(small(1)).(interface {
			name() string
			other()
		})
	})
	attempt(func() { _ = any(s) == any(s) })
	attempt(func() {
		for range *func() *[4]int { return nil }() {
		}
	})

	done := make(chan bool)
	go func() {
		defer close(done)
		defer func() { println("recovered during Goexit", recover() != nil) }()
		defer panic("ignored")
		runtime.Goexit()
	}()
	<-done
}

func main() {
	methods()
	order()
	println(loops())
	panics()
}
