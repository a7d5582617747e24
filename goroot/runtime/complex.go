package runtime

import "unsafe"

const (
	float64Sign     = 1 << 63
	float64Infinity = 0x7FF << 52
	float32Infinity = 0xFF << 23
)

func float64Bits(f float64) uint64     { return *(*uint64)(unsafe.Pointer(&f)) }
func float64FromBits(b uint64) float64 { return *(*float64)(unsafe.Pointer(&b)) }

// magnitude orders floats by absolute value, with NaNs above infinity.
func magnitude(f float64) uint64 { return float64Bits(f) &^ float64Sign }

func withSignOf(bits uint64, f float64) float64 {
	return float64FromBits(bits | float64Bits(f)&float64Sign)
}

// direction is ±1 for an infinity and ±0 for the rest.
func direction(f float64) float64 {
	if magnitude(f) == float64Infinity {
		return withSignOf(float64Bits(1), f)
	}
	return withSignOf(0, f)
}

// complexDivide uses Smith's method, which avoids needless overflow, and treats zeros and infinities as
// annex G of the C standard asks.
func complexDivide(x, y complex128) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	var re, im float64
	if magnitude(c) >= magnitude(d) {
		slope := d / c
		scale := c + slope*d
		re, im = (a+b*slope)/scale, (b-a*slope)/scale
	} else {
		slope := c / d
		scale := d + slope*c
		re, im = (a*slope+b)/scale, (b*slope-a)/scale
	}
	if re == re || im == im {
		return complex(re, im)
	}

	isInfinite := func(p, q float64) bool { return magnitude(p) == float64Infinity || magnitude(q) == float64Infinity }
	isFinite := func(p, q float64) bool { return max(magnitude(p), magnitude(q)) < float64Infinity }
	var size float64
	switch {
	case y == 0 && (a == a || b == b):
		size = withSignOf(float64Infinity, c)
		return complex(size*a, size*b)
	case isInfinite(a, b) && isFinite(c, d):
		a, b, size = direction(a), direction(b), float64FromBits(float64Infinity)
	case isInfinite(c, d) && isFinite(a, b):
		c, d = direction(c), direction(d)
	default:
		return complex(re, im)
	}
	return complex(size*(a*c+b*d), size*(b*c-a*d))
}
