package reflect

import (
	"internal/abi"
	"strconv"
	"unicode"
	"unsafe"
)

// largestType keeps offsets and counts within the bits that descriptors have for them.
const largestType = 1<<24 - 1

const wordSize = unsafe.Sizeof(uintptr(0))

// plan is a comparison plan under construction.
type plan []abi.Step

// with adds steps for count values of the type, starting at the offset.
func (p plan) with(t *abi.Type, offset uintptr, count int) plan {
	if t.Compare == nil {
		return append(p, abi.Step{Op: abi.StepBytes | uint32(count)*uint32(t.Size_)<<8, Offset: uint32(offset)})
	}
	nested := unsafe.Slice(t.Compare, 1)
	for last := 0; nested[last].Op != abi.StepEnd; nested = unsafe.Slice(t.Compare, last+1) {
		if uint8(nested[last].Op) == abi.StepRepeat {
			last += 1 + int(unsafe.Slice(t.Compare, last+2)[last+1].Op)
		}
		last++
	}
	p = append(p, abi.Step{Op: abi.StepRepeat | uint32(count)<<8, Offset: uint32(offset)},
		abi.Step{Op: uint32(len(nested)), Offset: uint32(t.Size_)})
	return append(p, nested...)
}

func (p plan) finish() *abi.Step { return &append(p, abi.Step{Op: abi.StepEnd})[0] }

// isPointerWord reads a layout, in either of its forms.
func isPointerWord(layout abi.Layout, word uintptr) bool {
	if bits := uintptr(layout); bits&1 != 0 {
		return bits>>(6+word%(bits>>1&31))&1 != 0
	}
	word %= uintptr(*(*uint32)(layout))
	return *(*byte)(unsafe.Add(unsafe.Pointer(layout), 4+word/8))>>(word%8)&1 != 0
}

func structLayout(fields []abi.StructField, size uintptr) abi.Layout {
	words := size / wordSize
	var table []uint32
	for i := range fields {
		field := &fields[i]
		for word := uintptr(0); field.Type.Layout != nil && word < field.Type.Size_/wordSize; word++ {
			if isPointerWord(field.Type.Layout, word) {
				if table == nil {
					table = make([]uint32, 1+(words+31)/32)
					table[0] = uint32(words)
				}
				at := field.ByteOffset()/wordSize + word
				table[1+at/32] |= 1 << (at % 32)
			}
		}
	}
	return abi.Layout(unsafe.SliceData(table))
}

// structPlan returns nil if the bytes alone decide equality.
func structPlan(fields []abi.StructField, size uintptr) *abi.Step {
	var steps plan
	plainBytes, isPlain := uintptr(0), true
	for i := range fields {
		if field := &fields[i]; field.Name.String() != "_" {
			steps = steps.with(field.Type, field.ByteOffset(), 1)
			plainBytes += field.Type.Size_
			isPlain = isPlain && field.Type.Compare == nil
		}
	}
	if isPlain && plainBytes == size {
		return nil
	}
	return steps.finish()
}

func checkField(field StructField, earlier []StructField) {
	refuse := func(fault string) { panic("reflect.StructOf: field " + strconv.Itoa(len(earlier)) + " " + fault) }
	if field.Name == "" {
		refuse("has no name")
	}
	for i, r := range field.Name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			refuse("has invalid name")
		}
		if i == 0 && !unicode.IsUpper(r) && field.IsExported() {
			refuse("is unexported but missing PkgPath")
		}
	}
	if field.Type == nil {
		refuse("has no type")
	}
	if field.Anonymous && !field.IsExported() {
		refuse("is anonymous but has PkgPath set")
	}
	for _, other := range earlier {
		if other.Name == field.Name && field.Name != "_" {
			panic("reflect.StructOf: duplicate field " + field.Name)
		}
		if !other.IsExported() && !field.IsExported() && other.PkgPath != field.PkgPath {
			refuse("has a different PkgPath from an earlier one")
		}
	}
}

func structText(fields []StructField) string {
	if len(fields) == 0 {
		return "struct {}"
	}
	text, separator := "struct {", " "
	for _, field := range fields {
		text, separator = text+separator, "; "
		if !field.Anonymous {
			text += field.Name + " "
		}
		text += field.Type.String()
		if field.Tag != "" {
			text += " " + strconv.Quote(string(field.Tag))
		}
	}
	return text + " }"
}

func alignUp(n, alignment uintptr) uintptr { return (n + alignment - 1) &^ (alignment - 1) }

// StructOf returns the struct type with the fields. One embedded field may have methods, which it promotes.
func StructOf(fields []StructField) Type {
	laidOut := make([]abi.StructField, len(fields))
	t := new(abi.PromotingType)
	t.NumFields, t.Fields = uintptr(len(fields)), unsafe.SliceData(laidOut)
	size, alignBits, comparable := uintptr(0), uint8(0), uint8(abi.FlagComparable)
	for i, field := range fields {
		checkField(field, fields[:i])
		fieldType := field.Type.descriptor()
		size = alignUp(size, fieldType.Align())
		laidOut[i] = abi.StructField{Name: newName(field.Name), Type: fieldType, Offset: uint32(size)}
		if size += fieldType.Size_; size > largestType {
			panic("reflect.StructOf: struct size would exceed virtual address space")
		}
		alignBits, comparable = max(alignBits, fieldType.Flags&abi.FlagAlignMask), comparable&fieldType.Flags
		if field.Tag != "" {
			laidOut[i].Tag = newName(string(field.Tag))
		}
		if field.Anonymous {
			laidOut[i].Offset |= abi.FieldEmbedded
		}
		if field.IsExported() {
			laidOut[i].Offset |= abi.FieldExported
		} else {
			t.FieldPkg = newName(field.PkgPath)
		}
	}
	// The address of an empty last field must not be that of the next object.
	if size > 0 && laidOut[len(fields)-1].Type.Size_ == 0 {
		size++
	}
	size = alignUp(size, 1<<alignBits)
	t.Type = abi.Type{
		Kind_: abi.TypeFor[struct{}]().Kind_, Flags: alignBits | comparable, Size_: size, Layout: structLayout(laidOut, size),
		Compare: structPlan(laidOut, size), Text: newName(structText(fields)),
	}
	// The types of the promoted methods mention the struct, so a type that is already there must be found first.
	if known := findType(Struct, func(other *abi.Type) bool { return abi.SameUnderlying(other, &t.Type, true) }); known != nil {
		return typeOf(known)
	}
	promote(t, laidOut)
	return typeOf(canonical(&t.Type))
}
