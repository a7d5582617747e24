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
