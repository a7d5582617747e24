// Operators, selectors, indices, literals and calls.
package p

type A struct{ x int }
type B struct{ x int }
type Both struct {
	A
	B
}

func (*A) set() {}

func pair() (int, int) { return 1, 2 }

func _(i int, u uint, s []int, m map[int]A, e error, out chan<- int) {
	_ = i + u                                // error 8: mismatched types int and uint [mismatched-types]
	_ = !i                                   // error 7: operator ! not defined on i (variable of type int) [invalid-operator]
	_ = s == s                               // error 8: operator == not defined on s (variable of type []int), which can only be compared to nil [incomparable]
	_ = *i                                   // error 7: cannot indirect i (variable of type int) [not-a-pointer]
	_ = &m[0]                                // error 7: cannot take address of m[0] (map index expression of type A) [not-addressable]
	_ = <-out                                // error 8: cannot receive from send-only channel out (variable of type chan<- int) [invalid-channel]
	_ = i[0]                                 // error 7: cannot index i (variable of type int) [not-indexable]
	_ = s["a"]                               // error 8: cannot convert "a" (untyped string constant) to type int [invalid-conversion]
	_ = [2]int{}[2]                          // error 15: index 2 out of bounds [0:2] [index-range]
	_ = s[e]                                 // error 8: index e (variable of type error) must be integer [invalid-index]
	_ = s[2:1]                               // error 10: invalid slice indices: 1 < 2 [invalid-slice]
	_ = Both{}.x                             // error 13: ambiguous selector Both{}.x [ambiguous-selector]
	A{}.set()                                // error 6: cannot call pointer method set on A [pointer-method]
	_ = i.(int)                              // error 6: i (variable of type int) is not an interface [not-an-interface]
	_ = e.(A)                                // error 6: impossible type assertion: A does not implement error: missing method Error [impossible-assertion]
	_ = []byte(i)                            // error 13: cannot convert i (variable of type int) to type []uint8 [invalid-conversion]
	_ = A{1, 2}                              // error 11: too many values in struct literal of type A [composite-literal]
	_ = []int{0: 1, 0: 2}                    // error 18: duplicate index 0 in array or slice literal [duplicate-key]
	_ = map[any]int{1: 1, 1.0: 2, int(1): 3} // error 32: duplicate key 1 in map literal [duplicate-key]
	_ = pair() + 1                           // error 6: multiple-value pair() (value of type (int, int)) in single-value context [multiple-values]
	i()                                      // error 2: cannot call non-function i (variable of type int) [not-callable]
	pair(1)                                  // error 7: too many arguments in call to pair: have 1, want 0 [argument-count]
	var _ interface{ set() } = A{}           // error 29: cannot use A{} (value of type A) as interface{set()} value in variable declaration: method set has pointer receiver [not-assignable]
	_ = len(i)                               // error 10: invalid argument i (variable of type int) for len [builtin-argument]
	_ = make([]int, 2, 1)                    // error 18: length and capacity swapped [builtin-argument]
	_ = min(i, u)                            // error 13: mismatched types int and uint [mismatched-types]
	_ = new(nil)                             // error 10: use of untyped nil in argument to new [untyped-nil]
	var _ *float64 = new(1.5)
}
