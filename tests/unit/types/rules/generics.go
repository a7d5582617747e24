// Constraints, instances and inference.
package p

type Number interface{ ~int | ~float64 }
type Celsius float64
type Pair[K comparable, V any] struct{}
type Table[V any] = Pair[string, V]

func sum[T Number](values ...T) (total T) {
	for _, value := range values {
		total += value * 2
	}
	_ = total % 2 // error 6: operator % not defined on total (variable of type T) [invalid-operator]
	_ = T(0.5)    // error 8: cannot convert 0.5 (untyped float constant) to type T [invalid-conversion]
	return
}

func zero[T any]() (value T) { return }

func dynamic[T any](e error) T { return e.(T) }

var (
	_ Celsius           = sum(Celsius(1), 2)
	_ Pair[string, int] = Table[int]{}
	_ Pair[any, int]
	_ func() bool = zero

	_                   = sum("a")                // error 24: string does not satisfy Number [unsatisfied-constraint]
	_                   = sum(1, "a")             // error 31: in call to sum, mismatched types untyped int and untyped string (cannot infer T) [cannot-infer]
	_                   = sum(int(1), Celsius(2)) // error 36: in call to sum, type p.Celsius does not match inferred type int for T [cannot-infer]
	_                   = zero()                  // error 29: in call to zero, cannot infer T [cannot-infer]
	_                   = zero                    // error 24: cannot use generic function zero without instantiation [not-instantiated]
	_ Pair                                        // error 4: cannot use generic type Pair without instantiation [not-instantiated]
	_ Pair[int]                                   // error 4: not enough type arguments for type Pair: have 1, want 2 [type-argument-count]
	_ Pair[func(), int]                           // error 9: func() does not satisfy comparable: func() is not comparable [unsatisfied-constraint]
	_ Celsius[int]                                // error 4: Celsius is not a generic type [not-generic]
	_ Number                                      // error 4: cannot use type Number outside a type constraint: interface contains type constraints [misplaced-constraint]
)

type (
	_             interface{ ~Celsius }    // error 27: invalid use of ~ (underlying type of Celsius is float64) [invalid-union]
	_             interface{ int | ~int }  // error 33: overlapping terms ~int and int [invalid-union]
	_             interface{ int | error } // error 33: cannot use error in union (it contains methods) [invalid-union]
	_[T any]      struct{ *T }             // error 24: embedded field type cannot be a (pointer to a) type parameter [embedded-field]
	_[T any, U T] struct{}                 // error 13: cannot use a type parameter as constraint [misplaced-type-parameter]
)

func (Pair[K]) m() {} // error 7: receiver declares 1 type parameters, but Pair has 2 [receiver]
