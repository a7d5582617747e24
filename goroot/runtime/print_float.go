package runtime

import "unsafe"

// print shows the fewest digits that identify a float, as strconv's 'g' format does. strconv needs 11 KiB of
// tables to find them quickly; this finds them with exact integers, and uses no floating-point operation.

func printfloat32(f float32) { printFloat32(f, false) }
func printfloat64(f float64) { printFloat64(f, false) }

func printcomplex64(c complex64) {
	printbyte('(')
	printFloat32(real(c), false)
	printFloat32(imag(c), true)
	printstring("i)")
}

func printcomplex128(c complex128) {
	printbyte('(')
	printFloat64(real(c), false)
	printFloat64(imag(c), true)
	printstring("i)")
}

func printFloat32(f float32, withSign bool) {
	var room [13]limb
	bits := *(*uint32)(unsafe.Pointer(&f))
	const fractionBits = 23
	printBinaryFloat(binaryFloat{
		negative: bits>>31 != 0, withSign: withSign,
		exponent: int(bits >> fractionBits & 0xFF), infinite: 0xFF, bias: 127 + fractionBits,
		fraction: uint64(bits & (1<<fractionBits - 1)), leadingBit: 1 << fractionBits,
	}, room[:])
}

func printFloat64(f float64, withSign bool) {
	var room [71]limb
	bits := *(*uint64)(unsafe.Pointer(&f))
	const fractionBits = 52
	printBinaryFloat(binaryFloat{
		negative: bits>>63 != 0, withSign: withSign,
		exponent: int(bits >> fractionBits & 0x7FF), infinite: 0x7FF, bias: 1023 + fractionBits,
		fraction: bits & (1<<fractionBits - 1), leadingBit: 1 << fractionBits,
	}, room[:])
}

// binaryFloat is the fields of a float, with the constants of its format.
type binaryFloat struct {
	negative, withSign       bool
	exponent, infinite, bias int
	fraction, leadingBit     uint64
}

func printBinaryFloat(f binaryFloat, room []limb) {
	isNaN := f.exponent == f.infinite && f.fraction != 0
	if f.negative && !isNaN {
		printbyte('-')
	} else if f.withSign || f.exponent == f.infinite && !isNaN {
		printbyte('+')
	}
	switch {
	case isNaN:
		printstring("NaN")
	case f.exponent == f.infinite:
		printstring("Inf")
	case f.exponent == 0 && f.fraction == 0:
		printbyte('0')
	default:
		printShortest(f, room)
	}
}

// ratio is three long integers, 16 bits to a limb. What is left to print is value/scale, and step/scale is a
// quarter of the distance to the next float.
type ratio []limb

type limb struct{ value, scale, step uint16 }

// multiply multiplies each of the three by a small factor.
func (r ratio) multiply(byValue, byScale uint32) {
	var value, scale, step uint32
	for i := range r {
		l := &r[i]
		value = value>>16 + uint32(l.value)*byValue
		scale = scale>>16 + uint32(l.scale)*byScale
		step = step>>16 + uint32(l.step)*byValue
		*l = limb{uint16(value), uint16(scale), uint16(step)}
	}
}

// sign is the sign of a weighted sum of the three.
func (r ratio) sign(values, scales, steps int32) int32 {
	var sum, nonzero int32
	for _, l := range r {
		sum = sum>>16 + int32(l.value)*values + int32(l.scale)*scales + int32(l.step)*steps
		nonzero |= sum & 0xFFFF
	}
	if sum < 0 {
		return -1
	}
	if nonzero|sum != 0 {
		return 1
	}
	return 0
}

func (r ratio) nextDigit() (digit byte) {
	r.multiply(10, 1)
	for ; r.sign(1, -1, 0) >= 0; digit++ {
		var difference int32
		for i := range r {
			difference = difference>>16 + int32(r[i].value) - int32(r[i].scale)
			r[i].value = uint16(difference)
		}
	}
	return digit
}

func newRatio(mantissa uint64, power int, room []limb) ratio {
	const spareLimbs = 6 // for the mantissa, and for factors of ten
	limbs := min(max(power, -power)>>4+spareLimbs, len(room))
	r := ratio(uncheckedSlice[limb](unsafe.Pointer(unsafe.SliceData(room)), limbs))
	next := limb{scale: 4, step: 1}
	mantissa *= 4
	for i := range r {
		next.value = uint16(mantissa)
		r[i], next = next, limb{}
		mantissa >>= 16
	}
	for ; power > 0; power-- {
		r.multiply(2, 1)
	}
	for ; power < 0; power++ {
		r.multiply(1, 2)
	}
	return r
}

// printShortest emits digits until they can only be read back as this float, which is the method of Steele and
// White.
func printShortest(f binaryFloat, room []limb) {
	// Numbers up to half way to each neighbour read back as this float; the ends only if it is even.
	const stepsUp = 2
	stepsDown, openEnds := int32(2), int32(f.fraction&1)
	if f.fraction == 0 && f.exponent > 1 {
		stepsDown = 1
	}
	if f.exponent != 0 {
		f.fraction |= f.leadingBit
	}
	r := newRatio(f.fraction, max(f.exponent, 1)-f.bias, room)

	exponent := -1 // of the first digit
	for ; r.sign(1, -1, stepsUp) >= openEnds; exponent++ {
		r.multiply(1, 10)
	}
	for ; r.sign(10, -1, 10*stepsUp) < openEnds; exponent-- {
		r.multiply(10, 1)
	}

	scientific := exponent < -4 || exponent >= 6
	place := 0 // the power of ten of the next digit to print
	if !scientific {
		place = max(exponent, 0)
	}
	for done := false; !done || place >= 0; place-- {
		if place == -1 {
			printbyte('.')
		}
		digit := byte(0)
		if !done && (scientific || place <= exponent) {
			digit = r.nextDigit()
			canRoundDown := r.sign(-1, 0, stepsDown) >= openEnds
			canRoundUp := r.sign(1, -1, stepsUp) >= openEnds
			if canRoundUp && (!canRoundDown || r.sign(2, -1, 0)+int32(digit&1) > 0) {
				digit++
			}
			done = canRoundDown || canRoundUp
		}
		printbyte('0' + digit)
	}
	if scientific {
		printExponent(exponent)
	}
}

func printExponent(exponent int) {
	if exponent < 0 {
		printstring("e-")
		exponent = -exponent
	} else {
		printstring("e+")
	}
	if exponent < 10 {
		printbyte('0')
	}
	printuint32(uint32(exponent))
}
