// Package abi describes the data that the compiler lays out for the runtime and for reflect.
package abi

import "unsafe"

// Kind has the values of reflect.Kind.
type Kind uint8

const (
	Invalid Kind = iota
	Bool
	Int
	Int8
	Int16
	Int32
	Int64
	Uint
	Uint8
	Uint16
	Uint32
	Uint64
	Uintptr
	Float32
	Float64
	Complex64
	Complex128
	Array
	Chan
	Func
	Interface
	Map
	Pointer
	Slice
	String
	Struct
	UnsafePointer
)

// Bits of Type.Flags.
const (
	FlagAlignMask  = 3      // log2 of the alignment
	FlagNamed      = 1 << 2 // a defined or predeclared type
	FlagComparable = 1 << 3
	FlagPromotes   = 1 << 4 // the descriptor is a PromotingType with an embedded field
)

// Type describes a Go type. There is one for each type, so equal pointers mean identical types.
// A type of a composite kind is the first field of the larger struct for that kind.
//
// The compiler fills a field of these structs only if reachable code selects it; otherwise the field is
// zero and what it would point to stays out of flash. So read fields one by one, never copy a whole struct,
// and keep the use of costly fields out of functions that every program reaches.
type Type struct {
	Kind_    Kind
	Flags    uint8
	ID       uint16 // indexes the tables behind assertions to interfaces; 0 satisfies none
	Size_    uintptr
	Layout   Layout
	Compare  *Step // nil if the bytes alone decide equality
	Text     *Name // as reflect prints it, such as "[]main.T"
	Uncommon *Uncommon
}

// Uncommon is what defined types and types with methods have besides. Others have none.
type Uncommon struct {
	PkgPath     *Name   // nil for predeclared and unnamed types
	PointerTo   *Type   // nil if *T has no methods and the program has no other use for it
	NumExported uint16  // how many of the methods are exported; they come first
	NumMethods  uint16  // for interfaces too
	Methods     *Method // the first of NumMethods, sorted by name
}

// Method is one method of a concrete type or of an interface.
type Method struct {
	Selector *Selector
	FuncType *FuncType      // with the receiver as first parameter; exported concrete methods only
	Func     unsafe.Pointer // a func value of that type
}

// Selector is a method's name and signature. There is one for each, so they compare by pointer.
type Selector struct {
	Name    *Name
	PkgPath *Name     // nil if exported
	Type    *FuncType // without the receiver
}

// ElemType is the descriptor of a pointer or slice, and starts those of arrays, channels and maps.
type ElemType struct {
	Type
	Elem *Type
}

type ArrayType struct {
	ElemType
	Len uintptr
}

type ChanType struct {
	ElemType
	Dir uintptr // 1 receives, 2 sends, 3 does both
}

type MapType struct {
	ElemType
	Key *Type
}

type StructType struct {
	Type
	NumFields uintptr
	Fields    *StructField // the first of NumFields
	FieldPkg  *Name        // the package path of the unexported fields
}

// PromotingType is the descriptor of a struct that reflect made. It may have the methods of one embedded field.
type PromotingType struct {
	StructType
	Embedded *Type
	Offset   uintptr
}

type StructField struct {
	Name   *Name
	Type   *Type
	Tag    *Name  // nil if empty
	Offset uint32 // in bytes, with FieldEmbedded and FieldExported on top
}

const (
	FieldEmbedded = 1 << 31
	FieldExported = 1 << 30
)

type FuncType struct {
	Type
	NumIn    uint8
	NumOut   uint8
	Variadic bool
	Params   **Type // the first of NumIn parameters and NumOut results
	// Call calls the func value fn. slots is the first of NumIn+NumOut pointers, to arguments and results.
	Call func(fn unsafe.Pointer, slots *unsafe.Pointer)
	// Stub is the code of a MadeFunc of this type.
	Stub unsafe.Pointer
}

// MadeFunc is what a func value made by reflect points to. Its stub gathers slots as for FuncType.Call,
// in its own frame and with the results zeroed, and calls Handle.
type MadeFunc struct {
	Stub   unsafe.Pointer
	Handle func(slots *unsafe.Pointer)
}

// Name is a length, as a little-endian base-128 varint, followed by that many bytes.
type Name struct{ first byte }

// Layout tells the collector which words of an object are pointers. The pattern repeats to the object's end.
//
//	0     none are
//	odd   bits 1 to 5 hold the pattern's length in words, at most 26; bit 6+i is set if word i is a pointer
//	even  the address of the length in words (32 bits) followed by one bit for each word, lowest first
type Layout unsafe.Pointer

// Step is part of a plan for comparing or hashing values. A plan is a list of steps that ends in StepEnd.
// Padding and blank fields have no step.
type Step struct {
	Op     uint32 // the StepKind in the low 8 bits, and a count in the rest
	Offset uint32
}

// The kinds of Step.
const (
	StepEnd       = iota
	StepBytes     // count bytes at Offset
	StepFloat32   // count of them in a row, as for the next three
	StepFloat64   //
	StepString    //
	StepInterface //
	// StepRepeat applies a nested plan count times, starting at Offset. The next step holds the nested plan's
	// number of steps, with its StepEnd, in Op, and the stride in Offset. The nested plan follows that.
	StepRepeat
)

// Iface is the layout of every interface value. A value of at most 4 bytes is stored in Data itself, in the
// low bytes with the rest zero. For a larger one Data points to a copy that never changes.
type Iface struct {
	Type *Type
	Data unsafe.Pointer
}

// AllTypes returns every descriptor in the program. The compiler provides it.
func AllTypes() []*Type

// TypeFor returns the descriptor of T. The compiler provides it.
func TypeFor[T any]() *Type { return TypeFor[T]() }

// NoEscape hides a pointer from escape analysis. The compiler provides it.
func NoEscape(p unsafe.Pointer) unsafe.Pointer
