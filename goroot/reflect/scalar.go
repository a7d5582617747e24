package reflect

import "unsafe"

func (v Value) CanInt() bool     { return signedKinds.has(v.Kind()) }
func (v Value) CanUint() bool    { return unsignedKinds.has(v.Kind()) }
func (v Value) CanFloat() bool   { return floatKinds.has(v.Kind()) }
func (v Value) CanComplex() bool { return complexKinds.has(v.Kind()) }

func (v Value) Bool() bool {
	v.require(1<<Bool, "Bool")
	return *(*bool)(v.data())
}

func (v Value) Int() int64 {
	v.require(signedKinds, "Int")
	switch p := v.data(); v.typ.Size_ {
	case 1:
		return int64(*(*int8)(p))
	case 2:
		return int64(*(*int16)(p))
	case 4:
		return int64(*(*int32)(p))
	default:
		return *(*int64)(p)
	}
}

func (v Value) Uint() uint64 {
	v.require(unsignedKinds, "Uint")
	switch p := v.data(); v.typ.Size_ {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	default:
		return *(*uint64)(p)
	}
}

func (v Value) Float() float64 {
	v.require(floatKinds, "Float")
	if v.Kind() == Float32 {
		return float64(*(*float32)(v.data()))
	}
	return *(*float64)(v.ptr)
}

func (v Value) Complex() complex128 {
	v.require(complexKinds, "Complex")
	if v.Kind() == Complex64 {
		return complex128(*(*complex64)(v.ptr))
	}
	return *(*complex128)(v.ptr)
}

// String returns a string's text, and "<T Value>" for other kinds.
func (v Value) String() string {
	switch v.Kind() {
	case String:
		return *(*string)(v.ptr)
	case Invalid:
		return "<invalid Value>"
	}
	return "<" + v.typ.Text.String() + " Value>"
}

func (v Value) SetBool(x bool)     { *(*bool)(v.variable(1<<Bool, "SetBool")) = x }
func (v Value) SetString(x string) { *(*string)(v.variable(1<<String, "SetString")) = x }

// On these little-endian chips, the first bytes of an integer are its truncation.

func (v Value) SetInt(x int64) {
	move(v.variable(signedKinds, "SetInt"), unsafe.Pointer(&x), v.typ.Size_)
}

func (v Value) SetUint(x uint64) {
	move(v.variable(unsignedKinds, "SetUint"), unsafe.Pointer(&x), v.typ.Size_)
}

func (v Value) SetFloat(x float64) {
	if address := v.variable(floatKinds, "SetFloat"); v.Kind() == Float32 {
		*(*float32)(address) = float32(x)
	} else {
		*(*float64)(address) = x
	}
}

func (v Value) SetComplex(x complex128) {
	if address := v.variable(complexKinds, "SetComplex"); v.Kind() == Complex64 {
		*(*complex64)(address) = complex64(x)
	} else {
		*(*complex128)(address) = x
	}
}

func (v Value) OverflowInt(x int64) bool {
	v.require(signedKinds, "OverflowInt")
	return typeOf(v.typ).OverflowInt(x)
}

func (v Value) OverflowUint(x uint64) bool {
	v.require(unsignedKinds, "OverflowUint")
	return typeOf(v.typ).OverflowUint(x)
}

func (v Value) OverflowFloat(x float64) bool {
	v.require(floatKinds, "OverflowFloat")
	return typeOf(v.typ).OverflowFloat(x)
}

func (v Value) OverflowComplex(x complex128) bool {
	v.require(complexKinds, "OverflowComplex")
	return typeOf(v.typ).OverflowComplex(x)
}
