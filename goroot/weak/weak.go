// Package weak has pointers that do not keep their objects alive.
package weak

import (
	"internal/abi"
	"unsafe"
)

// Pointer equals another exactly when both were made from equal pointers.
type Pointer[T any] struct {
	_      [0]*T // forbids conversion to a Pointer of another type
	handle unsafe.Pointer
}

//go:linkname makeWeak runtime.makeWeak
func makeWeak(object unsafe.Pointer) (handle unsafe.Pointer)

//go:linkname makeStrong runtime.makeStrong
func makeStrong(handle unsafe.Pointer) (object unsafe.Pointer)

func Make[T any](object *T) Pointer[T] {
	if object == nil {
		return Pointer[T]{}
	}
	return Pointer[T]{handle: makeWeak(unsafe.Pointer(abi.Escape(object)))}
}

// Value returns the original pointer, or nil once the object has been collected.
func (p Pointer[T]) Value() *T {
	if p.handle == nil {
		return nil
	}
	return (*T)(makeStrong(p.handle))
}
