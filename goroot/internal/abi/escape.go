package abi

var (
	neverSet bool
	escaped  any
)

// Escape makes all that the value points to live on the heap.
func Escape[T any](value T) T {
	if neverSet {
		escaped = value
	}
	return value
}

// EscapeNonString is for values that are hashed by address, which must not be an address on a stack.
func EscapeNonString[T any](value T) { Escape(value) }

// Reached reports whether other code reaches the function. The compiler provides it.
func Reached(function any) bool
