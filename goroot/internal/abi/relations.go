package abi

import "unsafe"

// What reflect and internal/reflectlite both ask of descriptors.

// String returns the name's text, or "" for nil.
func (n *Name) String() string {
	if n == nil {
		return ""
	}
	var text struct {
		data   unsafe.Pointer
		length int
	}
	text.data = unsafe.Pointer(n)
	for shift := uint(0); ; shift += 7 {
		b := *(*byte)(text.data)
		text.data = unsafe.Add(text.data, 1)
		text.length |= int(b&0x7f) << shift
		if b < 0x80 {
			return *(*string)(unsafe.Pointer(&text))
		}
	}
}

// TypeOf returns the descriptor of the value's dynamic type, or nil.
func TypeOf(value any) *Type { return (*Iface)(unsafe.Pointer(&value)).Type }

func (t *Type) IsNamed() bool    { return t.Flags&FlagNamed != 0 }
func (t *Type) Comparable() bool { return t.Flags&FlagComparable != 0 }
func (t *Type) Align() uintptr   { return 1 << (t.Flags & FlagAlignMask) }

// IsInline reports whether an interface holds values of the type in its data word.
func (t *Type) IsInline() bool { return t.Size_ <= unsafe.Sizeof(Iface{}.Data) }

// The caller of each of these has checked the kind.

func (t *Type) Elem() *Type         { return (*ElemType)(unsafe.Pointer(t)).Elem }
func (t *Type) Key() *Type          { return (*MapType)(unsafe.Pointer(t)).Key }
func (t *Type) Len() int            { return int((*ArrayType)(unsafe.Pointer(t)).Len) }
func (t *Type) Dir() uintptr        { return (*ChanType)(unsafe.Pointer(t)).Dir }
func (t *Type) Struct() *StructType { return (*StructType)(unsafe.Pointer(t)) }
func (t *Type) Func() *FuncType     { return (*FuncType)(unsafe.Pointer(t)) }

// Field returns a field whose index the caller has checked.
func (t *StructType) Field(i int) *StructField {
	return (*StructField)(unsafe.Add(unsafe.Pointer(t.Fields), uintptr(i)*unsafe.Sizeof(StructField{})))
}

func (f *StructField) ByteOffset() uintptr {
	return uintptr(f.Offset &^ (FieldEmbedded | FieldExported))
}
func (f *StructField) IsEmbedded() bool { return f.Offset&FieldEmbedded != 0 }
func (f *StructField) IsExported() bool { return f.Offset&FieldExported != 0 }

// Param counts the parameters and then the results. The caller has checked the index.
func (t *FuncType) Param(i int) *Type {
	return *(**Type)(unsafe.Add(unsafe.Pointer(t.Params), uintptr(i)*unsafe.Sizeof(t.Params)))
}

func (t *Type) NumMethods() int {
	if t.Uncommon == nil {
		return 0
	}
	return int(t.Uncommon.NumMethods)
}

// Method returns a method whose index the caller has checked.
func (t *Type) Method(i int) *Method {
	return (*Method)(unsafe.Add(unsafe.Pointer(t.Uncommon.Methods), uintptr(i)*unsafe.Sizeof(Method{})))
}

// FindMethod returns the index of the method, or -1.
func (t *Type) FindMethod(selector *Selector) int {
	i := t.NumMethods() - 1
	for i >= 0 && t.Method(i).Selector != selector {
		i--
	}
	return i
}

// Implements reports whether u is an interface type whose methods t has.
func (t *Type) Implements(u *Type) bool {
	if u.Kind_ != Interface {
		return false
	}
	for i := range u.NumMethods() {
		if t.FindMethod(u.Method(i).Selector) < 0 {
			return false
		}
	}
	return true
}

const bothDirections = 3

// AssignableTo follows "Assignability" in the specification.
func (t *Type) AssignableTo(u *Type) bool {
	if t == u || t.Implements(u) {
		return true
	}
	if t.Kind_ != u.Kind_ || t.IsNamed() && u.IsNamed() {
		return false
	}
	if t.Kind_ == Chan && t.Dir() == bothDirections {
		return t.Elem() == u.Elem()
	}
	return SameUnderlying(t, u, true)
}

func identical(t, u *Type, withTags bool) bool {
	return t == u || !withTags && !t.IsNamed() && !u.IsNamed() && SameUnderlying(t, u, false)
}

// SameUnderlying reports whether the underlying types are identical, perhaps but for struct tags.
func SameUnderlying(t, u *Type, withTags bool) bool {
	if t.Kind_ != u.Kind_ {
		return false
	}
	switch t.Kind_ {
	case Array:
		return t.Len() == u.Len() && identical(t.Elem(), u.Elem(), withTags)
	case Chan:
		return t.Dir() == u.Dir() && identical(t.Elem(), u.Elem(), withTags)
	case Map:
		return identical(t.Key(), u.Key(), withTags) && identical(t.Elem(), u.Elem(), withTags)
	case Pointer, Slice:
		return identical(t.Elem(), u.Elem(), withTags)
	case Interface:
		return t.NumMethods() == u.NumMethods() && t.Implements(u)
	case Func:
		return sameSignature(t.Func(), u.Func(), withTags)
	case Struct:
		return sameFields(t.Struct(), u.Struct(), withTags)
	}
	return true
}

func sameSignature(t, u *FuncType, withTags bool) bool {
	if t.NumIn != u.NumIn || t.NumOut != u.NumOut || t.Variadic != u.Variadic {
		return false
	}
	for i := range int(t.NumIn) + int(t.NumOut) {
		if !identical(t.Param(i), u.Param(i), withTags) {
			return false
		}
	}
	return true
}

func sameFields(t, u *StructType, withTags bool) bool {
	if t.NumFields != u.NumFields {
		return false
	}
	for i := range int(t.NumFields) {
		f, g := t.Field(i), u.Field(i)
		if f.Offset != g.Offset || f.Name.String() != g.Name.String() || !identical(f.Type, g.Type, withTags) ||
			withTags && f.Tag.String() != g.Tag.String() ||
			!f.IsExported() && t.FieldPkg.String() != u.FieldPkg.String() {
			return false
		}
	}
	return true
}
