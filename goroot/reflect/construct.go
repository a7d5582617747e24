package reflect

import (
	"internal/abi"
	"strconv"
	"sync"
	"unsafe"
)

// Each type has one descriptor, so a constructor first looks among those of the program and those made earlier.
// It copies the kind from a descriptor of the program: the compiler drops the code for kinds that none has.

// made keeps every descriptor that was made at run time, for good.
var made struct {
	sync.Mutex
	types    []*abi.Type
	pointers map[*abi.Type]*abi.Type // by element type
}

// search returns the unnamed type of the kind that matches, or nil. The caller holds the lock.
func search(kind Kind, matches func(*abi.Type) bool) *abi.Type {
	for _, known := range [...][]*abi.Type{made.types, abi.AllTypes()} {
		for _, t := range known {
			if Kind(t.Kind_) == kind && !t.IsNamed() && matches(t) {
				return t
			}
		}
	}
	return nil
}

func findType(kind Kind, matches func(*abi.Type) bool) *abi.Type {
	made.Lock()
	t := search(kind, matches)
	made.Unlock()
	return t
}

// findOrMake returns the unnamed type of the kind that matches, or else the one that build makes.
func findOrMake(kind Kind, matches func(*abi.Type) bool, build func() *abi.Type) *abi.Type {
	made.Lock()
	t := search(kind, matches)
	if t == nil {
		t = build()
		made.types = append(made.types, t)
	}
	made.Unlock()
	return t
}

// canonical returns the descriptor of the type that the candidate describes.
func canonical(candidate *abi.Type) *abi.Type {
	return findOrMake(Kind(candidate.Kind_),
		func(t *abi.Type) bool { return abi.SameUnderlying(t, candidate, true) },
		func() *abi.Type { return candidate })
}

func newName(text string) *abi.Name {
	encoded := make([]byte, 0, len(text)+5)
	length := uint(len(text))
	for ; length >= 0x80; length >>= 7 {
		encoded = append(encoded, byte(length)|0x80)
	}
	encoded = append(append(encoded, byte(length)), text...)
	return (*abi.Name)(unsafe.Pointer(&encoded[0]))
}

// shapedLike returns the common part of a descriptor whose values are laid out as those of T.
func shapedLike[T any](text string) abi.Type {
	model := abi.TypeFor[T]()
	return abi.Type{Kind_: model.Kind_, Flags: model.Flags, Size_: model.Size_, Layout: model.Layout, Text: newName(text)}
}

func elemTypeLike[T any](prefix string, elem *abi.Type) *abi.Type {
	return findOrMake(Kind(abi.TypeFor[T]().Kind_),
		func(t *abi.Type) bool { return t.Elem() == elem },
		func() *abi.Type {
			return &(&abi.ElemType{Type: shapedLike[T](prefix + elem.Text.String()), Elem: elem}).Type
		})
}

func pointerTo(elem *abi.Type) *abi.Type {
	if elem.Uncommon != nil && elem.Uncommon.PointerTo != nil {
		return elem.Uncommon.PointerTo
	}
	made.Lock()
	t := made.pointers[elem]
	made.Unlock()
	if t == nil {
		t = elemTypeLike[*struct{}]("*", elem)
		made.Lock()
		if made.pointers == nil {
			made.pointers = map[*abi.Type]*abi.Type{}
		}
		made.pointers[elem] = t
		made.Unlock()
	}
	return t
}

func sliceOf(elem *abi.Type) *abi.Type { return elemTypeLike[[]byte]("[]", elem) }

func PointerTo(t Type) Type { return typeOf(pointerTo(t.descriptor())) }
func SliceOf(t Type) Type   { return typeOf(sliceOf(t.descriptor())) }

// PtrTo is the old name of PointerTo.
//
// Deprecated: use PointerTo.
func PtrTo(t Type) Type { return PointerTo(t) }

func ChanOf(dir ChanDir, elem Type) Type {
	if dir < RecvDir || dir > BothDir {
		panic("reflect.ChanOf: invalid dir")
	}
	text := elem.String()
	if dir == BothDir && text[0] == '<' {
		text = "(" + text + ")"
	}
	t := &abi.ChanType{Dir: uintptr(dir)}
	t.Type, t.Elem = shapedLike[chan struct{}](dir.String()+" "+text), elem.descriptor()
	return typeOf(canonical(&t.Type))
}

func MapOf(key, elem Type) Type {
	if !key.Comparable() {
		panic("reflect.MapOf: invalid key type " + key.String())
	}
	t := &abi.MapType{Key: key.descriptor()}
	t.Type, t.Elem = shapedLike[map[bool]bool]("map["+key.String()+"]"+elem.String()), elem.descriptor()
	return typeOf(canonical(&t.Type))
}

func FuncOf(in, out []Type, variadic bool) Type {
	const mostParams = 128
	if variadic && (len(in) == 0 || in[len(in)-1].Kind() != Slice) {
		panic("reflect.FuncOf: last arg of variadic func must be slice")
	}
	if len(in)+len(out) > mostParams {
		panic("reflect.FuncOf: too many arguments")
	}
	text := "func(" + listText(in, variadic) + ")"
	if len(out) == 1 {
		text += " " + out[0].String()
	} else if len(out) > 1 {
		text += " (" + listText(out, false) + ")"
	}
	var params []*abi.Type
	for _, param := range append(in[:len(in):len(in)], out...) {
		params = append(params, param.descriptor())
	}
	t := &abi.FuncType{
		Type: shapedLike[func()](text), NumIn: uint8(len(in)), NumOut: uint8(len(out)), Variadic: variadic,
		Params: unsafe.SliceData(params),
	}
	// Compiled functions of a named type with this signature can be converted to this type, and back.
	for _, known := range abi.AllTypes() {
		if abi.SameUnderlying(known, &t.Type, false) {
			t.Call, t.Stub = known.Func().Call, known.Func().Stub
		}
	}
	return typeOf(canonical(&t.Type))
}

func listText(types []Type, variadic bool) (text string) {
	for i, t := range types {
		if i > 0 {
			text += ", "
		}
		if variadic && i == len(types)-1 {
			return text + "..." + t.Elem().String()
		}
		text += t.String()
	}
	return text
}

func ArrayOf(length int, elemType Type) Type {
	elem := elemType.descriptor()
	if length < 0 {
		panic("reflect: negative length passed to ArrayOf")
	}
	if uint64(length)*uint64(elem.Size_) > largestType {
		panic("reflect.ArrayOf: array size would exceed virtual address space")
	}
	t := &abi.ArrayType{Len: uintptr(length)}
	t.Elem = elem
	t.Type = abi.Type{
		Kind_: abi.TypeFor[[1]byte]().Kind_, Flags: elem.Flags &^ (abi.FlagNamed | abi.FlagPromotes), Size_: uintptr(length) * elem.Size_,
		Text: newName("[" + strconv.Itoa(length) + "]" + elemType.String()),
	}
	if length > 0 {
		t.Layout = elem.Layout
		if elem.Compare != nil {
			t.Compare = plan(nil).with(elem, 0, length).finish()
		}
	}
	return typeOf(canonical(&t.Type))
}
