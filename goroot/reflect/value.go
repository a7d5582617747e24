package reflect

import (
	"internal/abi"
	"unsafe"
)

// Value is a Go value of any type. The zero Value is no value.
type Value struct {
	typ *abi.Type
	// With flagIndirect, the value's address: a variable if it is addressable, and otherwise memory that never
	// changes. Without, the value itself, as in an interface's data word.
	ptr  unsafe.Pointer
	flag flag
}

// flag holds the Kind in its low bits.
type flag uint32

const (
	flagKind     flag = 31
	flagIndirect flag = 16 << iota
	flagAddressable
	flagUnexported         // reached through an unexported field
	flagEmbeddedUnexported // is itself an unexported embedded field
	flagReadOnly           = flagUnexported | flagEmbeddedUnexported
)

// inherited is what a value that is taken from this one keeps of its flags.
func (f flag) inherited() flag {
	if f&flagReadOnly != 0 {
		return flagUnexported
	}
	return 0
}

// ValueError is what a method panics with when it is called on a Value of the wrong kind.
type ValueError struct {
	Method string
	Kind   Kind
}

func (e *ValueError) Error() string {
	kind := "zero"
	if e.Kind != Invalid {
		kind = e.Kind.String()
	}
	return "reflect: call of " + e.Method + " on " + kind + " Value"
}

const validKinds = ^kindSet(1 << Invalid)

func (v Value) require(kinds kindSet, method string) {
	if !kinds.has(v.Kind()) {
		panicWrongKind(method, v.Kind())
	}
}

//go:noinline
func panicWrongKind(method string, kind Kind) { panic(&ValueError{"reflect.Value." + method, kind}) }

func (v Value) requireExported(method string) {
	v.require(validKinds, method)
	if v.flag&flagReadOnly != 0 {
		panic("reflect: reflect.Value." + method + " using value obtained using unexported field")
	}
}

// variable returns the address to store at, after checking that the value may be set and has one of the kinds.
func (v Value) variable(kinds kindSet, method string) unsafe.Pointer {
	if !v.CanSet() {
		v.requireExported(method)
		panic("reflect: reflect.Value." + method + " using unaddressable value")
	}
	v.require(kinds, method)
	return v.ptr
}

// data returns the address of the value, which may be inside v.
func (v *Value) data() unsafe.Pointer {
	if v.flag&flagIndirect != 0 {
		return v.ptr
	}
	return unsafe.Pointer(&v.ptr)
}

// word returns a value that is a pointer, map, channel or function.
func (v Value) word() unsafe.Pointer { return *(*unsafe.Pointer)(v.data()) }

func inlineValue(t *abi.Type, word unsafe.Pointer, flags flag) Value {
	return Value{t, word, flags | flag(t.Kind_)}
}

func valueAt(t *abi.Type, address unsafe.Pointer, flags flag) Value {
	return Value{t, address, flags | flagIndirect | flag(t.Kind_)}
}

// dataWord returns what an interface holds for a copy of the value at the address.
func dataWord(t *abi.Type, address unsafe.Pointer) (word unsafe.Pointer) {
	if t.IsInline() {
		move(unsafe.Pointer(&word), address, t.Size_)
		return word
	}
	copied := newValue(t)
	move(copied, address, t.Size_)
	return copied
}

// copyOf returns a Value that later changes at the address do not affect.
func copyOf(t *abi.Type, address unsafe.Pointer, flags flag) Value {
	return unbox(abi.Iface{Type: t, Data: dataWord(t, address)}, flags)
}

func unbox(box abi.Iface, flags flag) Value {
	if box.Type == nil {
		return Value{}
	}
	if !box.Type.IsInline() {
		flags |= flagIndirect
	}
	return Value{box.Type, box.Data, flags | flag(box.Type.Kind_)}
}

// box returns the value as an interface. A value that is one already gives what it holds.
func (v Value) box() abi.Iface {
	switch {
	case v.Kind() == Interface:
		return *(*abi.Iface)(v.ptr)
	case v.flag&flagAddressable != 0 || v.flag&flagIndirect != 0 && v.typ.IsInline():
		return abi.Iface{Type: v.typ, Data: dataWord(v.typ, v.ptr)}
	}
	return abi.Iface{Type: v.typ, Data: v.ptr}
}

// part returns a field or an array element.
func (v Value) part(t *abi.Type, offset uintptr) Value {
	flags := v.flag&flagAddressable | v.flag.inherited()
	if v.flag&flagIndirect != 0 {
		return valueAt(t, unsafe.Add(v.ptr, offset), flags)
	}
	word := v.ptr
	return copyOf(t, unsafe.Add(unsafe.Pointer(&word), offset), flags)
}

// ValueOf returns the value that the interface holds.
func ValueOf(value any) Value { return unbox(*(*abi.Iface)(unsafe.Pointer(&value)), 0) }

// Zero returns the type's zero value, which cannot be set.
func Zero(t Type) Value {
	if t == nil {
		panic("reflect: Zero(nil)")
	}
	return zeroValue(t.descriptor())
}

func zeroValue(t *abi.Type) Value {
	if t.IsInline() {
		return inlineValue(t, nil, 0)
	}
	return valueAt(t, newValue(t), 0)
}

// New returns a pointer to a new variable of the type.
func New(t Type) Value {
	if t == nil {
		panic("reflect: New(nil)")
	}
	return NewAt(t, newValue(t.descriptor()))
}

// NewAt returns the address as a pointer to the type.
func NewAt(t Type, address unsafe.Pointer) Value {
	return inlineValue(pointerTo(t.descriptor()), address, 0)
}

// Indirect returns what a pointer points to, and any other value as it is.
func Indirect(v Value) Value {
	if v.Kind() == Pointer {
		return v.Elem()
	}
	return v
}

func (v Value) Kind() Kind    { return Kind(v.flag & flagKind) }
func (v Value) IsValid() bool { return v.flag != 0 }
func (v Value) CanAddr() bool { return v.flag&flagAddressable != 0 }
func (v Value) CanSet() bool  { return v.flag&(flagAddressable|flagReadOnly) == flagAddressable }

func (v Value) Type() Type {
	v.require(validKinds, "Type")
	return typeOf(v.typ)
}

func (v Value) CanInterface() bool {
	v.require(validKinds, "CanInterface")
	return v.flag&flagReadOnly == 0
}

func (v Value) Interface() any {
	v.require(validKinds, "Interface")
	if v.flag&flagReadOnly != 0 {
		panic("reflect.Value.Interface: cannot return value obtained from unexported field or method")
	}
	box := v.box()
	return *(*any)(unsafe.Pointer(&box))
}

// TypeAssert is v.Interface().(T).
func TypeAssert[T any](v Value) (T, bool) {
	if v.typ == abi.TypeFor[T]() && v.flag&flagReadOnly == 0 && v.Kind() != Interface {
		return *(*T)(v.data()), true
	}
	value, ok := v.Interface().(T)
	return value, ok
}

// InterfaceData returns the two words of an interface.
//
// Deprecated: their meaning is not defined.
func (v Value) InterfaceData() [2]uintptr {
	v.require(1<<Interface, "InterfaceData")
	return *(*[2]uintptr)(v.ptr)
}

func (v Value) Elem() Value {
	v.require(1<<Pointer|1<<Interface, "Elem")
	if v.Kind() == Interface {
		return unbox(*(*abi.Iface)(v.ptr), v.flag.inherited())
	}
	address := v.word()
	if address == nil {
		return Value{}
	}
	return valueAt(v.typ.Elem(), address, v.flag&flagReadOnly|flagAddressable)
}

func (v Value) Addr() Value {
	if !v.CanAddr() {
		panic("reflect.Value.Addr of unaddressable value")
	}
	return inlineValue(pointerTo(v.typ), v.ptr, v.flag&flagReadOnly)
}

func (v Value) UnsafeAddr() uintptr {
	v.require(validKinds, "UnsafeAddr")
	if !v.CanAddr() {
		panic("reflect.Value.UnsafeAddr of unaddressable value")
	}
	return uintptr(v.ptr)
}

// IsNil looks at the first word, which is nil in a nil interface or slice too.
func (v Value) IsNil() bool {
	v.require(pointerKinds|1<<Interface|1<<Slice, "IsNil")
	return v.word() == nil
}

func (v Value) Pointer() uintptr {
	v.require(pointerKinds|1<<Slice|1<<String, "Pointer")
	return uintptr(v.UnsafePointer())
}

func (v Value) UnsafePointer() unsafe.Pointer {
	v.require(pointerKinds|1<<Slice|1<<String, "UnsafePointer")
	address := v.word()
	if v.Kind() == Func && address != nil {
		return *(*unsafe.Pointer)(address) // the code, not the closure
	}
	return address
}

// store writes the value to a variable of type t, as an assignment does.
func (v Value) store(address unsafe.Pointer, t *abi.Type, context string) {
	if v.typ != t && !v.typ.AssignableTo(t) {
		panic(context + ": value of type " + v.typ.Text.String() + " is not assignable to type " + t.Text.String())
	}
	if Kind(t.Kind_) == Interface {
		*(*abi.Iface)(address) = v.box()
	} else {
		move(address, v.data(), t.Size_)
	}
}

// stored returns the address of the value as type t, for reading at once.
func (v *Value) stored(t *abi.Type, context string) unsafe.Pointer {
	if v.typ == t {
		return v.data()
	}
	address := newValue(t)
	v.store(address, t, context)
	return address
}

func (v Value) Set(x Value) { v.set(x, "Set") }

func (v Value) set(x Value, method string) {
	address := v.variable(validKinds, method)
	x.requireExported(method)
	x.store(address, v.typ, "reflect.Set")
}

func (v Value) SetZero() { zero(v.variable(validKinds, "SetZero"), v.typ.Size_) }

func (v Value) SetPointer(x unsafe.Pointer) {
	*(*unsafe.Pointer)(v.variable(1<<UnsafePointer, "SetPointer")) = x
}
