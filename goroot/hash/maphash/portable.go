package maphash

import (
	"internal/abi"
	"internal/byteorder"
	"unsafe"
)

//go:linkname randUint64 runtime.rand
func randUint64() uint64

//go:linkname hashValue runtime.hashValue
func hashValue(hash uint32, value unsafe.Pointer, size uintptr, plan *abi.Step) uint32

// scramble lets each bit of its argument change half of the bits of its result.
func scramble(x uint64) uint64 {
	const odd = 0xD6E8FEB86659FD93
	x = (x ^ x>>32) * odd
	x = (x ^ x>>32) * odd
	return x ^ x>>32
}

func rthash(data []byte, seed uint64) uint64 {
	if len(data) == 0 {
		return seed
	}
	hash := scramble(seed + uint64(len(data)))
	for ; len(data) > 8; data = data[8:] {
		hash = scramble(hash^byteorder.LEUint64(data)) + seed
	}
	var last [8]byte
	copy(last[:], data)
	return scramble(hash ^ byteorder.LEUint64(last[:]))
}

func rthashString(s string, seed uint64) uint64 {
	return rthash(unsafe.Slice(unsafe.StringData(s), len(s)), seed)
}

func comparableHash[T comparable](v T, seed Seed) uint64 {
	t := abi.TypeFor[T]()
	low := hashValue(uint32(seed.s), unsafe.Pointer(&v), t.Size_, t.Compare)
	high := hashValue(uint32(seed.s>>32)^low, unsafe.Pointer(&v), t.Size_, t.Compare)
	return scramble(uint64(high)<<32 | uint64(low))
}

func writeComparable[T comparable](h *Hash, v T) { h.state.s = comparableHash(v, h.state) }
