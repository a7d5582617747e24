package reflect

import (
	"internal/abi"
	"strconv"
)

// conversion is one of the cases of "Conversions" in the specification.
type conversion uint8

const (
	impossible conversion = iota
	sameBits
	betweenNumbers
	toString
	fromString
	sliceToArray
	sliceToArrayPointer
	toInterface
)

func isTextSlice(t *abi.Type) bool {
	return Kind(t.Kind_) == Slice && kindSet(1<<Uint8|1<<Int32).has(Kind(t.Elem().Kind_)) &&
		typeOf(t.Elem()).PkgPath() == ""
}

func conversionBetween(from, to *abi.Type) conversion {
	const realKinds = integerKinds | floatKinds
	source, target := Kind(from.Kind_), Kind(to.Kind_)
	switch {
	case abi.SameUnderlying(from, to, false),
		source == Chan && target == Chan && from.AssignableTo(to),
		source == Pointer && target == Pointer && !from.IsNamed() && !to.IsNamed() &&
			abi.SameUnderlying(from.Elem(), to.Elem(), false):
		return sameBits
	case from.Implements(to):
		return toInterface
	case realKinds.has(source) && realKinds.has(target), complexKinds.has(source) && complexKinds.has(target):
		return betweenNumbers
	case target == String && (integerKinds.has(source) || isTextSlice(from)):
		return toString
	case source == String && isTextSlice(to):
		return fromString
	case source == Slice && target == Array && from.Elem() == to.Elem():
		return sliceToArray
	case source == Slice && target == Pointer && Kind(to.Elem().Kind_) == Array && from.Elem() == to.Elem().Elem():
		return sliceToArrayPointer
	}
	return impossible
}

func (t *rtype) ConvertibleTo(u Type) bool {
	if u == nil {
		panic("reflect: nil type passed to Type.ConvertibleTo")
	}
	return conversionBetween(&t.t, u.descriptor()) != impossible
}

// CanConvert reports whether Convert would succeed.
func (v Value) CanConvert(t Type) bool {
	switch to := t.descriptor(); conversionBetween(v.Type().descriptor(), to) {
	case impossible:
		return false
	case sliceToArray:
		return v.header().len >= to.Len()
	case sliceToArrayPointer:
		return v.header().len >= to.Elem().Len()
	}
	return true
}

func (v Value) Convert(t Type) Value {
	to := t.descriptor()
	how := conversionBetween(v.Type().descriptor(), to)
	if how == impossible {
		panic("reflect.Value.Convert: value of type " + v.typ.Text.String() + " cannot be converted to type " + t.String())
	}
	if !v.CanConvert(t) {
		target := "array"
		if how == sliceToArrayPointer {
			target, to = "pointer to array", to.Elem()
		}
		panic("reflect: cannot convert slice with length " + strconv.Itoa(v.Len()) + " to " + target +
			" with length " + strconv.Itoa(to.Len()))
	}
	result := valueAt(to, newValue(to), flagAddressable)
	switch how {
	case sameBits, sliceToArrayPointer: // A slice starts with its pointer.
		move(result.ptr, v.data(), to.Size_)
	case sliceToArray:
		move(result.ptr, v.header().data, to.Size_)
	case toInterface:
		*(*abi.Iface)(result.ptr) = v.box()
	case betweenNumbers:
		result.setNumber(v)
	case toString:
		result.SetString(v.asText())
	case fromString:
		if Kind(to.Elem().Kind_) == Uint8 {
			*(*[]byte)(result.ptr) = []byte(v.String())
		} else {
			*(*[]rune)(result.ptr) = []rune(v.String())
		}
	}
	return valueAt(to, result.ptr, v.flag.inherited())
}

func (v Value) setNumber(x Value) {
	switch {
	case x.CanInt():
		setReal(v, x.Int())
	case x.CanUint():
		setReal(v, x.Uint())
	case x.CanFloat():
		setReal(v, x.Float())
	default:
		v.SetComplex(x.Complex())
	}
}

func setReal[T int64 | uint64 | float64](v Value, x T) {
	switch {
	case v.CanInt():
		v.SetInt(int64(x))
	case v.CanUint():
		v.SetUint(uint64(x))
	default:
		v.SetFloat(float64(x))
	}
}

func (v Value) asText() string {
	if v.Kind() == Slice {
		if Kind(v.typ.Elem().Kind_) == Uint8 {
			return string(v.Bytes())
		}
		return string(*(*[]rune)(v.ptr))
	}
	var code uint64
	ValueOf(&code).Elem().setNumber(v)
	const pastUnicode = 0x110000
	return string(rune(min(code, pastUnicode)))
}
