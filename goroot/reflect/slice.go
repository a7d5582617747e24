package reflect

import (
	"internal/abi"
	"internal/reflectlite"
	"unsafe"
)

// StringHeader is the layout of a string.
//
// Deprecated: use unsafe.String or unsafe.StringData.
type StringHeader struct {
	Data uintptr
	Len  int
}

// SliceHeader is the layout of a slice.
//
// Deprecated: use unsafe.Slice or unsafe.SliceData.
type SliceHeader struct {
	Data uintptr
	Len  int
	Cap  int
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func (v Value) header() *sliceHeader { return (*sliceHeader)(v.ptr) }

func sliceValue(t *abi.Type, header sliceHeader, flags flag) Value {
	return valueAt(t, unsafe.Pointer(&header), flags)
}

func (v Value) Len() int {
	switch v.Kind() {
	case Slice:
		return v.header().len
	case String:
		return len(*(*string)(v.ptr))
	case Map:
		return mapLen(v.word())
	case Chan:
		return chanLen(v.word())
	}
	return v.arrayLen("Len")
}

func (v Value) Cap() int {
	switch v.Kind() {
	case Slice:
		return v.header().cap
	case Chan:
		return chanCap(v.word())
	}
	return v.arrayLen("Cap")
}

func (v Value) arrayLen(method string) int {
	if v.Kind() == Pointer && Kind(v.typ.Elem().Kind_) == Array {
		return v.typ.Elem().Len()
	}
	v.require(1<<Array, method)
	return v.typ.Len()
}

func (v Value) Index(i int) Value {
	v.require(1<<Array|1<<Slice|1<<String, "Index")
	if v.Kind() == String {
		text := *(*string)(v.ptr)
		checkIndex(i, len(text), "reflect: string index out of range")
		return valueAt(abi.TypeFor[byte](), unsafe.Add(v.word(), i), v.flag.inherited())
	}
	elem := v.typ.Elem()
	offset := uintptr(i) * elem.Size_
	if v.Kind() == Array {
		checkIndex(i, v.typ.Len(), "reflect: array index out of range")
		return v.part(elem, offset)
	}
	checkIndex(i, v.header().len, "reflect: slice index out of range")
	return valueAt(elem, unsafe.Add(v.header().data, offset), v.flag.inherited()|flagAddressable)
}

// elements returns the memory of a slice or an addressable array.
func (v Value) elements(method string) sliceHeader {
	v.require(1<<Array|1<<Slice, method)
	if v.Kind() == Slice {
		return *v.header()
	}
	if !v.CanAddr() {
		panic("reflect.Value." + method + ": slice of unaddressable array")
	}
	return sliceHeader{v.ptr, v.typ.Len(), v.typ.Len()}
}

func (v Value) Bytes() []byte {
	header := v.elements("Bytes")
	if Kind(v.typ.Elem().Kind_) != Uint8 {
		panic("reflect.Value.Bytes of non-byte slice")
	}
	return *(*[]byte)(unsafe.Pointer(&header))
}

func (v Value) SetBytes(x []byte) {
	address := v.variable(1<<Slice, "SetBytes")
	if Kind(v.typ.Elem().Kind_) != Uint8 {
		panic("reflect.Value.SetBytes of non-byte slice")
	}
	*(*[]byte)(address) = x
}

func (v Value) Slice(i, j int) Value {
	if v.Kind() != String {
		return v.slice("Slice", i, j, v.elements("Slice").cap)
	}
	text := *(*string)(v.ptr)
	if i < 0 || j < i || j > len(text) {
		panic("reflect.Value.Slice: string slice index out of bounds")
	}
	part := text[i:j]
	return valueAt(v.typ, unsafe.Pointer(&part), v.flag.inherited())
}

func (v Value) Slice3(i, j, k int) Value { return v.slice("Slice3", i, j, k) }

func (v Value) slice(method string, i, j, k int) Value {
	whole, t := v.elements(method), v.typ
	if i < 0 || j < i || k < j || k > whole.cap {
		panic("reflect.Value." + method + ": slice index out of bounds")
	}
	if v.Kind() == Array {
		t = sliceOf(t.Elem())
	}
	if k > i { // An empty slice must not point past its array.
		whole.data = unsafe.Add(whole.data, uintptr(i)*t.Elem().Size_)
	}
	return sliceValue(t, sliceHeader{whole.data, j - i, k - i}, v.flag.inherited())
}

func (v Value) SetLen(n int) {
	header := (*sliceHeader)(v.variable(1<<Slice, "SetLen"))
	if n < 0 || n > header.cap {
		panic("reflect: slice length out of range in SetLen")
	}
	header.len = n
}

func (v Value) SetCap(n int) {
	header := (*sliceHeader)(v.variable(1<<Slice, "SetCap"))
	if n < header.len || n > header.cap {
		panic("reflect: slice capacity out of range in SetCap")
	}
	header.cap = n
}

func (h *sliceHeader) grow(elem *abi.Type, more int) {
	if more > h.cap-h.len {
		// The elements past the length move too, as they do for slices.Grow.
		h.data, h.cap = growSlice(h.data, h.cap, h.cap, more-(h.cap-h.len), elem.Size_, elem.Layout)
	}
}

func (v Value) Grow(n int) {
	header := (*sliceHeader)(v.variable(1<<Slice, "Grow"))
	if n < 0 {
		panic("reflect.Value.Grow: negative len")
	}
	header.grow(v.typ.Elem(), n)
}

// Clear empties a map, or zeroes the elements of a slice.
func (v Value) Clear() {
	v.require(1<<Map|1<<Slice, "Clear")
	if v.Kind() == Map {
		mapClear(v.word())
	} else {
		zero(v.header().data, uintptr(v.header().len)*v.typ.Elem().Size_)
	}
}

func (v Value) extended(more int) Value {
	header := *v.header()
	header.grow(v.typ.Elem(), more)
	header.len += more
	return sliceValue(v.typ, header, 0)
}

// Append is the built-in append.
func Append(s Value, values ...Value) Value {
	s.require(1<<Slice, "Append")
	s.requireExported("Append")
	result := s.extended(len(values))
	for i, x := range values {
		result.Index(s.header().len + i).Set(x)
	}
	return result
}

// AppendSlice is append(s, t...).
func AppendSlice(s, t Value) Value {
	s.require(1<<Slice, "AppendSlice")
	t.require(1<<Slice, "AppendSlice")
	s.requireExported("AppendSlice")
	requireSameElem("reflect.AppendSlice", s.typ.Elem(), t.typ.Elem())
	result := s.extended(t.header().len)
	Copy(result.Slice(s.header().len, result.header().len), t)
	return result
}

func requireSameElem(function string, t, u *abi.Type) {
	if t != u {
		panic(function + ": " + t.Text.String() + " != " + u.Text.String())
	}
}

// Copy is the built-in copy, for arrays too.
func Copy(dst, src Value) int {
	dst.require(1<<Array|1<<Slice, "Copy")
	if dst.Kind() == Array {
		dst.variable(1<<Array, "Copy")
	}
	dst.requireExported("Copy")
	elem := dst.typ.Elem()
	if src.Kind() != String || Kind(elem.Kind_) != Uint8 {
		src.require(1<<Array|1<<Slice, "Copy")
		requireSameElem("reflect.Copy", elem, src.typ.Elem())
	}
	src.requireExported("Copy")

	to, from := dst.elements("Copy"), src.data()
	if src.Kind() != Array {
		from = src.word()
	}
	count := min(to.len, src.Len())
	move(to.data, from, uintptr(count)*elem.Size_)
	return count
}

// MakeSlice is the built-in make for slices.
func MakeSlice(t Type, length, capacity int) Value {
	switch {
	case t.Kind() != Slice:
		panic("reflect.MakeSlice of non-slice type")
	case length < 0:
		panic("reflect.MakeSlice: negative len")
	case capacity < 0:
		panic("reflect.MakeSlice: negative cap")
	case length > capacity:
		panic("reflect.MakeSlice: len > cap")
	}
	return sliceValue(t.descriptor(), sliceHeader{newArray(t.descriptor().Elem(), capacity), length, capacity}, 0)
}

// SliceAt is unsafe.Slice for elements of the type.
func SliceAt(elem Type, data unsafe.Pointer, n int) Value {
	if n < 0 || data == nil && n != 0 {
		panic("reflect.SliceAt: len out of range")
	}
	return sliceValue(sliceOf(elem.descriptor()), sliceHeader{data, n, n}, 0)
}

// Swapper returns a function that swaps two elements of the slice.
func Swapper(slice any) func(i, j int) {
	if kind := ValueOf(slice).Kind(); kind != Slice {
		panic(&ValueError{"Swapper", kind})
	}
	return reflectlite.Swapper(slice)
}
