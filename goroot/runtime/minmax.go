package runtime

import "unsafe"

// The built-in min and max, where one comparison is not enough: a NaN wins, and -0 is less than +0.

func minFloat32(a, b float32) float32 { return lesser[float32, uint32](a, b) }
func minFloat64(a, b float64) float64 { return lesser[float64, uint64](a, b) }
func maxFloat32(a, b float32) float32 { return -lesser[float32, uint32](-a, -b) }
func maxFloat64(a, b float64) float64 { return -lesser[float64, uint64](-a, -b) }

func lesser[Float float32 | float64, Bits uint32 | uint64](a, b Float) Float {
	switch {
	case a < b || a != a:
		return a
	case a != b:
		return b
	}
	*(*Bits)(unsafe.Pointer(&a)) |= *(*Bits)(unsafe.Pointer(&b))
	return a
}

func minString(a, b string) string {
	if b < a {
		return b
	}
	return a
}

func maxString(a, b string) string {
	if a < b {
		return b
	}
	return a
}
