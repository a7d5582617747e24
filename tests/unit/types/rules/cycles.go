// A declaration may mention itself, but may not need itself.
package p

import "unsafe"

type List struct {
	next *List
	all  map[string][]List
	size [unsafe.Sizeof(head)]byte
}

var head *List

type Tree = *node
type node struct{ left, right Tree }

type Adder[A Adder[A]] interface{ Add(A) A }

type Box[T any] struct{ value T }
type Ref[T any] struct{ value *T }
type Fine Ref[Fine]

type Outer struct{ inner [1]Inner } // error 6: invalid recursive type: Outer refers to Inner, which refers to Outer [recursive-type]
type Inner struct{ outer Outer }

type Boxed Box[Boxed] // error 6: invalid recursive type: Boxed refers to itself [recursive-type]

type Loop = []Loop // error 6: invalid recursive type: Loop refers to itself [recursive-type]

type Sized [len(Sized{})]int // error 6: invalid recursive type: Sized refers to itself [recursive-type]

type Unnamed interface{ m() interface{ Unnamed } } // error 6: invalid recursive type: Unnamed refers to itself [recursive-type]

const c = d // error 7: initialization cycle: c refers to d, which refers to c [init-cycle]
const d = c

var v int = get() // error 5: initialization cycle: v refers to get, which refers to v [init-cycle]

func get() int { return v }
