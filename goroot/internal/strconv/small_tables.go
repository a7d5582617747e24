package strconv

import "math/bits"

// These give the results of Go's functions of the same names without its 13 KiB of tables.

const pow10Step = 26

// wide is a mantissa of 160 bits, lowest word first, with its top bit set.
type wide [5]uint32

// pow10Bases holds the mantissa of every pow10Step-th power of ten from pow10Min on, rounded down.
var pow10Bases = [...]wide{
	{0xb03a73cf, 0xcd60e453, 0x1732c869, 0x081c0288, 0xfa8fd5a0}, // 1e-348
	{0xbfc259fa, 0xc5f90bf8, 0x1014ebe6, 0x19491a1f, 0xa1ebfb42}, // 1e-322
	{0xfedbb320, 0x0db4aee1, 0x1af5af66, 0x07286faa, 0xd1476e2c}, // 1e-296
	{0xcc35eddf, 0xe804a291, 0x5a7744a6, 0xe2224e68, 0x873e4f75}, // 1e-270
	{0x82687709, 0x73886e18, 0x58fae9f7, 0x4078536d, 0xaecc4991}, // 1e-244
	{0x786b11a4, 0x12c62894, 0xd3e84959, 0xc7f16dfb, 0xe1ebce4d}, // 1e-218
	{0x1c5a4091, 0x4627ddcf, 0x7b6306a3, 0x5423cc06, 0x91ff8377}, // 1e-192
	{0x89cbe242, 0xf6b6f0e7, 0x7415d448, 0xdb11a5de, 0xbcb2b812}, // 1e-166
	{0xd8ecb586, 0xc3efccfa, 0x5a89dba3, 0xdec3f126, 0xf3e2f893}, // 1e-140
	{0xdd7699ac, 0x84aa4c0d, 0xd54b944b, 0x2936edc0, 0x9d9ba783}, // 1e-114
	{0xb6ed484b, 0x3ad2ffb9, 0x4f2b40a0, 0x79346bca, 0xcbb41ef9}, // 1e-88
	{0x40e8f222, 0x300424ac, 0x1953cf68, 0xf9153e89, 0x83a3eeee}, // 1e-62
	{0xeafe0986, 0xd5d0b9e9, 0xdde50bd1, 0x697392d2, 0xaa242499}, // 1e-36
	{0x2fbf06fc, 0x5a884d1b, 0xb573440e, 0xbdedd5be, 0xdbe6fece}, // 1e-10
	{0x00000000, 0x00000000, 0x00000000, 0x04000000, 0x8e1bc9bf}, // 1e16
	{0x00000000, 0x40000000, 0xf14a3d9e, 0x050305ad, 0xb7abc627}, // 1e42
	{0x4856c5c4, 0x63ee4bdd, 0x4ca7aaa8, 0xd4c4fb27, 0xed63a231}, // 1e68
	{0xa9506688, 0xcf4e1ecb, 0x7e998b13, 0xbbe85f20, 0x9968bf6a}, // 1e94
	{0xbfc0ba97, 0x541501b8, 0xb281e1fd, 0x01a1511d, 0xc646d635}, // 1e120
	{0xdd268b0e, 0xda2c9789, 0xc2494954, 0x6be55a64, 0x80222122}, // 1e146
	{0xc37af005, 0x7e699095, 0x43fab983, 0xdb398c25, 0xa59bc234}, // 1e172
	{0xcd9ad624, 0xd8d3b074, 0x8a71e223, 0x6a5586f1, 0xd60b3bd5}, // 1e198
	{0xbc10c5c5, 0xd99aaa6f, 0x82bd6b70, 0xe33cc92f, 0x8a5296ff}, // 1e224
	{0x1be0ec30, 0xef511012, 0x743e20e9, 0xca9023f8, 0xb2c71d5b}, // 1e250
	{0xfbf19b8d, 0x0a783ad4, 0x0cc51267, 0xa19c0c9d, 0xe7109bfb}, // 1e276
	{0x98503266, 0x0c43ebc8, 0x0f37801e, 0x02df0ccb, 0x95527a52}, // 1e302
	{0x79f08c0f, 0x53053ff2, 0x505f522e, 0x95cf3b44, 0xc0fe9088}, // 1e328
}

// multiply multiplies by a factor of at least 2, and drops the bits that no longer fit.
func (w *wide) multiply(factor uint32) {
	var product uint64
	for i := range w {
		product = product>>32 + uint64(w[i])*uint64(factor)
		w[i] = uint32(product)
	}
	above := uint32(product >> 32)
	excess := uint(bits.Len32(above))
	for i := len(w) - 1; i >= 0; i-- {
		w[i], above = above<<((32-excess)&31)|w[i]>>(excess&31), w[i]
	}
}

// pow10 multiplies a base by a power of five. The 32 extra bits make each of the 128 that it returns right.
func pow10(e int) (mant uint128, exp int, ok bool) {
	if e < pow10Min || e > pow10Max {
		return
	}
	base, fives := 0, e-pow10Min
	for ; fives >= pow10Step; fives -= pow10Step {
		base++
	}
	// A base that was rounded down would give just less than a power that has an exact mantissa.
	w := pow10Bases[base]
	if e >= 0 && fives > e {
		w, fives = wide{4: 1 << 31}, e
	}
	for fives > 0 {
		factor := uint32(1)
		for ; fives > 0 && factor < 1<<28; fives-- {
			factor *= 5
		}
		w.multiply(factor)
	}
	return uint128{uint64(w[4])<<32 | uint64(w[3]), uint64(w[2])<<32 | uint64(w[1])}, 1 + mulLog2_10(e), true
}

// leftShift multiplies by 2**k. It leaves room for as many new digits as there can be, which is one too many
// at worst.
func leftShift(a *decimal, k uint) {
	added := mulLog10_2(int(k)) + 1
	var carry uint
	for at := a.nd + added - 1; at >= 0; at-- {
		if at >= added {
			carry += uint(a.d[at-added]-'0') << k
		}
		if digit := byte(carry % 10); at < len(a.d) {
			a.d[at] = '0' + digit
		} else if digit != 0 {
			a.trunc = true
		}
		carry /= 10
	}
	a.nd, a.dp = min(a.nd+added, len(a.d)), a.dp+added
	if a.d[0] == '0' {
		a.nd, a.dp = copy(a.d[:], a.d[1:a.nd]), a.dp-1
	}
	trim(a)
}
