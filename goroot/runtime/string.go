package runtime

import "unsafe"

const (
	runeError = '\uFFFD'
	maxRune   = '\U0010FFFF'
)

// scratch is room in the caller's frame. The compiler passes nil where the result outlives that frame.
type scratch [32]byte

func take(room unsafe.Pointer, size int) unsafe.Pointer {
	if room != nil && uint(size) <= uint(len(scratch{})) {
		return room
	}
	return alloc(uintptr(size), nil)
}

func stringEqual(a, b string) bool {
	return len(a) == len(b) && bytesEqual(stringData(a), stringData(b), uintptr(len(a)))
}

func stringLess(a, b string) bool {
	for i := range uintptr(min(len(a), len(b))) {
		if x, y := byteAt(stringData(a), i), byteAt(stringData(b), i); x != y {
			return x < y
		}
	}
	return len(a) < len(b)
}

func stringConcat(room unsafe.Pointer, a, b string) string {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	data := take(room, len(a)+len(b))
	memmove(data, stringData(a), uintptr(len(a)))
	memmove(unsafe.Add(data, len(a)), stringData(b), uintptr(len(b)))
	return uncheckedString(data, len(a)+len(b))
}

func stringJoin(room unsafe.Pointer, parts []string) string {
	total := 0
	for _, part := range parts {
		if total += len(part); total < 0 {
			fatal("string concatenation too long")
		}
	}
	data, at := take(room, total), 0
	for _, part := range parts {
		memmove(unsafe.Add(data, at), stringData(part), uintptr(len(part)))
		at += len(part)
	}
	return uncheckedString(data, total)
}

func copyOfBytes(room unsafe.Pointer, data unsafe.Pointer, length int) unsafe.Pointer {
	copied := take(room, length)
	memmove(copied, data, uintptr(length))
	return copied
}

func stringFromBytes(room unsafe.Pointer, b []byte) string {
	if len(b) == 0 {
		return ""
	}
	return uncheckedString(copyOfBytes(room, unsafe.Pointer(unsafe.SliceData(b)), len(b)), len(b))
}

func stringToBytes(room unsafe.Pointer, s string) []byte {
	return uncheckedSlice[byte](copyOfBytes(room, stringData(s), len(s)), len(s))
}

func stringFromRune(room unsafe.Pointer, r rune) string {
	data := take(room, 4)
	return uncheckedString(data, encodeRune(data, r))
}

func stringFromRunes(runes []rune) string {
	total := 0
	for _, r := range runes {
		_, size := encodable(r)
		total += size
	}
	data, at := alloc(uintptr(total), nil), 0
	for _, r := range runes {
		if _, size := encodable(r); at+size > total { // Another thread changed the slice.
			break
		}
		at += encodeRune(unsafe.Add(data, at), r)
	}
	return uncheckedString(data, at)
}

func stringToRunes(s string) []rune {
	count := 0
	for range s {
		count++
	}
	data, at := alloc(4*uintptr(count), nil), 0
	for _, r := range s {
		*(*rune)(unsafe.Add(data, at)) = r
		at += 4
	}
	return uncheckedSlice[rune](data, count)
}

// encodable returns the rune, or U+FFFD if it is no Unicode scalar value, and its size in UTF-8.
func encodable(r rune) (rune, int) {
	switch code := uint32(r); {
	case code < 0x80:
		return r, 1
	case code < 0x800:
		return r, 2
	case code > maxRune || code-0xD800 < 0x800:
		return runeError, 3
	case code < 0x10000:
		return r, 3
	}
	return r, 4
}

func encodeRune(dst unsafe.Pointer, r rune) int {
	r, size := encodable(r)
	for i := size - 1; i > 0; i-- {
		*(*byte)(unsafe.Add(dst, i)) = 0x80 | byte(r)&0x3F
		r >>= 6
	}
	if size > 1 {
		r |= 0xF00 >> uint(size) // As many leading ones as there are bytes.
	}
	*(*byte)(dst) = byte(r)
	return size
}

// stringNext decodes the rune at an index that is inside the string.
func stringNext(s string, index int) (r rune, next int) {
	if first := byteAt(stringData(s), uintptr(index)); first < 0x80 {
		return rune(first), index + 1
	}
	return decodeSequence(s, index)
}

func decodeSequence(s string, index int) (r rune, next int) {
	first := byteAt(stringData(s), uintptr(index))
	size := 0
	for ; first&0x80 != 0; first <<= 1 {
		size++
	}
	if size < 2 || size > 4 || size > len(s)-index {
		return runeError, index + 1
	}
	r = rune(first >> uint(size))
	for i := 1; i < size; i++ {
		b := byteAt(stringData(s), uintptr(index+i))
		if b&0xC0 != 0x80 {
			return runeError, index + 1
		}
		r = r<<6 | rune(b&0x3F)
	}
	// Only the shortest form of a scalar value is valid.
	if valid, shortest := encodable(r); valid != r || shortest != size {
		return runeError, index + 1
	}
	return r, index + size
}
