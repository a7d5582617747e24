// Package reflectlite is the little of reflect that errors, sort and context use.
package reflectlite

import (
	"internal/abi"
	"unsafe"
)

const (
	Ptr       = abi.Pointer
	Interface = abi.Interface
)

// Type is a struct and not an interface, since a program that uses it should need no method tables.
type Type struct{ descriptor *abi.Type }

func TypeOf(value any) Type { return Type{abi.TypeOf(value)} }

func (t Type) Kind() abi.Kind           { return t.descriptor.Kind_ }
func (t Type) Comparable() bool         { return t.descriptor.Comparable() }
func (t Type) String() string           { return t.descriptor.Text.String() }
func (t Type) Elem() Type               { return Type{t.descriptor.Elem()} }
func (t Type) Implements(u Type) bool   { return t.descriptor.Implements(u.descriptor) }
func (t Type) AssignableTo(u Type) bool { return t.descriptor.AssignableTo(u.descriptor) }

// Value is a pointer, a slice, or what is to be stored through a pointer.
type Value struct{ box abi.Iface }

func ValueOf(value any) Value { return Value{*(*abi.Iface)(unsafe.Pointer(&value))} }

func (v Value) Type() Type { return Type{v.box.Type} }

// IsNil reports whether a pointer is nil.
func (v Value) IsNil() bool { return v.box.Data == nil }

// Variable is what a pointer points to.
type Variable struct {
	descriptor *abi.Type
	address    unsafe.Pointer
}

func (v Value) Elem() Variable { return Variable{v.box.Type.Elem(), v.box.Data} }

//go:linkname move runtime.reflectMove
func move(dst, src unsafe.Pointer, size uintptr)

// Set stores a value that the caller knows to be assignable.
func (v Variable) Set(x Value) {
	switch t := v.descriptor; {
	case t.Kind_ == abi.Interface:
		*(*abi.Iface)(v.address) = x.box
	case t.IsInline():
		move(v.address, unsafe.Pointer(&x.box.Data), t.Size_)
	default:
		move(v.address, x.box.Data, t.Size_)
	}
}

// slice views a slice of any type as bytes, with its length still counting elements.
func (v Value) slice() []byte {
	if v.box.Type == nil || v.box.Type.Kind_ != abi.Slice {
		panic("reflect: call of Swapper on a value that is not a slice")
	}
	return *(*[]byte)(v.box.Data)
}

// Len returns the length of a slice.
func (v Value) Len() int { return len(v.slice()) }

// Swapper returns a function that swaps two elements of the slice.
func Swapper(slice any) func(i, j int) {
	v := ValueOf(slice)
	data, length := unsafe.Pointer(unsafe.SliceData(v.slice())), uint(v.Len())
	size := v.box.Type.Elem().Size_
	return func(i, j int) {
		if uint(i) >= length || uint(j) >= length {
			panic("reflect: slice index out of range")
		}
		a, b := unsafe.Add(data, uintptr(i)*size), unsafe.Add(data, uintptr(j)*size)
		// Whole words where it can, so that the collector never sees half a pointer.
		if (uintptr(data)|size)%4 == 0 {
			swap[unsafe.Pointer](a, b, size)
		} else {
			swap[byte](a, b, size)
		}
	}
}

func swap[Unit any](a, b unsafe.Pointer, size uintptr) {
	var unit Unit
	for at := uintptr(0); at < size; at += unsafe.Sizeof(unit) {
		x, y := (*Unit)(unsafe.Add(a, at)), (*Unit)(unsafe.Add(b, at))
		*x, *y = *y, *x
	}
}
