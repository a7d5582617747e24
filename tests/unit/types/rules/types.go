// Type literals.
package p

var n = 3

type (
	_ [n]int             // error 5: array length n (variable of type int) must be constant [array-length]
	_ [-1]int            // error 5: invalid array length -1 (untyped int constant) [array-length]
	_ map[[]int]bool     // error 8: invalid map key type []int [map-key]
	_ chan [1 << 16]byte // error 4: channel element type [65536]uint8 is too large (64 KiB or more) [too-large]
	_ struct{ a, a int } // error 15: field a redeclared [redeclared]
	_ struct{ *error }   // error 12: embedded field type cannot be a pointer to an interface [embedded-field]
	_ interface{ _() }   // error 15: methods must have a unique non-blank name [blank-method]
	_ interface {
		error // error 3: duplicate method Error [redeclared]
		Error() int
	}
)

var _ [...]int // error 7: invalid use of [...] array (outside a composite literal) [misplaced-dots]
