// Package reflect is Go's reflection API over Vole's type descriptors. See Go's documentation for its use.
//
// A descriptor field takes flash only if reachable code selects it, so each function here selects no more than
// its own job needs. Above all, only method.go and call.go touch methods' code and the call adapters.
package reflect

import (
	"internal/abi"
	"iter"
	"unsafe"
)

// Type is a Go type. Two Types are equal if the types are identical.
type Type interface {
	Align() int
	FieldAlign() int
	Size() uintptr
	Kind() Kind
	Name() string
	PkgPath() string
	String() string

	Method(int) Method
	Methods() iter.Seq[Method]
	MethodByName(string) (Method, bool)
	NumMethod() int

	Implements(u Type) bool
	AssignableTo(u Type) bool
	ConvertibleTo(u Type) bool
	Comparable() bool
	CanSeq() bool
	CanSeq2() bool

	// The rest panic for a type of the wrong kind.

	Bits() int
	OverflowComplex(x complex128) bool
	OverflowFloat(x float64) bool
	OverflowInt(x int64) bool
	OverflowUint(x uint64) bool

	ChanDir() ChanDir
	Elem() Type
	Key() Type
	Len() int

	Field(i int) StructField
	Fields() iter.Seq[StructField]
	FieldByIndex(index []int) StructField
	FieldByName(name string) (StructField, bool)
	FieldByNameFunc(match func(string) bool) (StructField, bool)
	NumField() int

	In(i int) Type
	Ins() iter.Seq[Type]
	NumIn() int
	Out(i int) Type
	Outs() iter.Seq[Type]
	NumOut() int
	IsVariadic() bool

	descriptor() *abi.Type
}

// rtype is the one implementation of Type.
type rtype struct{ t abi.Type }

func typeOf(t *abi.Type) *rtype { return (*rtype)(unsafe.Pointer(t)) }

func (t *rtype) descriptor() *abi.Type { return &t.t }

// TypeOf returns the dynamic type of the value, or nil.
func TypeOf(value any) Type {
	if t := abi.TypeOf(value); t != nil {
		return typeOf(t)
	}
	return nil
}

// TypeFor returns the Type of T.
func TypeFor[T any]() Type { return typeOf(abi.TypeFor[T]()) }

// require returns the descriptor if its kind is in the set.
func (t *rtype) require(kinds kindSet, complaint string) *abi.Type {
	if !kinds.has(t.Kind()) {
		panic("reflect: " + complaint + " type " + t.String())
	}
	return &t.t
}

func (t *rtype) Align() int       { return int(t.t.Align()) }
func (t *rtype) FieldAlign() int  { return t.Align() }
func (t *rtype) Size() uintptr    { return t.t.Size_ }
func (t *rtype) Kind() Kind       { return Kind(t.t.Kind_) }
func (t *rtype) String() string   { return t.t.Text.String() }
func (t *rtype) Comparable() bool { return t.t.Comparable() }

func (t *rtype) Name() string {
	if !t.t.IsNamed() {
		return ""
	}
	// A package's name has no dot, but type arguments may have some.
	text := t.String()
	for i := 0; i < len(text) && text[i] != '['; i++ {
		if text[i] == '.' {
			return text[i+1:]
		}
	}
	return text
}

func (t *rtype) PkgPath() string {
	if !t.t.IsNamed() || t.t.Uncommon == nil {
		return ""
	}
	return t.t.Uncommon.PkgPath.String()
}

func (t *rtype) Implements(u Type) bool {
	if u == nil {
		panic("reflect: nil type passed to Type.Implements")
	}
	if u.Kind() != Interface {
		panic("reflect: non-interface type passed to Type.Implements")
	}
	return t.t.Implements(u.descriptor())
}

func (t *rtype) AssignableTo(u Type) bool {
	if u == nil {
		panic("reflect: nil type passed to Type.AssignableTo")
	}
	return t.t.AssignableTo(u.descriptor())
}

func (t *rtype) Bits() int {
	return 8 * int(t.require(integerKinds|floatKinds|complexKinds, "Bits of non-arithmetic").Size_)
}

func (t *rtype) OverflowInt(x int64) bool {
	spare := 64 - 8*t.require(signedKinds, "OverflowInt of non-int").Size_
	return x<<spare>>spare != x
}

func (t *rtype) OverflowUint(x uint64) bool {
	return x>>(8*t.require(unsignedKinds, "OverflowUint of non-uint").Size_) != 0
}

func (t *rtype) OverflowFloat(x float64) bool {
	return t.require(floatKinds, "OverflowFloat of non-float").Size_ == 4 && overflowsFloat32(x)
}

func (t *rtype) OverflowComplex(x complex128) bool {
	return t.require(complexKinds, "OverflowComplex of non-complex").Size_ == 8 &&
		(overflowsFloat32(real(x)) || overflowsFloat32(imag(x)))
}

func overflowsFloat32(x float64) bool {
	const largestFloat32, infinity = 0x47EFFFFFE0000000, 0x7FF << 52 // as float64 bits
	magnitude := *(*uint64)(unsafe.Pointer(&x)) &^ (1 << 63)
	return magnitude > largestFloat32 && magnitude < infinity
}

func (t *rtype) ChanDir() ChanDir { return ChanDir(t.require(1<<Chan, "ChanDir of non-chan").Dir()) }
func (t *rtype) Key() Type        { return typeOf(t.require(1<<Map, "Key of non-map").Key()) }
func (t *rtype) Len() int         { return t.require(1<<Array, "Len of non-array").Len() }

func (t *rtype) Elem() Type {
	return typeOf(t.require(1<<Array|1<<Chan|1<<Map|1<<Pointer|1<<Slice, "Elem of invalid").Elem())
}

func (t *rtype) NumIn() int  { return int(t.require(1<<Func, "NumIn of non-func").Func().NumIn) }
func (t *rtype) NumOut() int { return int(t.require(1<<Func, "NumOut of non-func").Func().NumOut) }
func (t *rtype) IsVariadic() bool {
	return t.require(1<<Func, "IsVariadic of non-func").Func().Variadic
}

func (t *rtype) In(i int) Type {
	checkIndex(i, t.NumIn(), "reflect: parameter index out of range")
	return typeOf(t.t.Func().Param(i))
}

func (t *rtype) Out(i int) Type {
	checkIndex(i, t.NumOut(), "reflect: result index out of range")
	return typeOf(t.t.Func().Param(t.NumIn() + i))
}

func checkIndex(i, length int, complaint string) {
	if uint(i) >= uint(length) {
		panic(complaint)
	}
}
