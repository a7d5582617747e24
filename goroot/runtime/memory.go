package runtime

import (
	"internal/abi"
	"unsafe"
)

// The compiler provides the next four.

func alloc(size uintptr, layout abi.Layout) unsafe.Pointer
func memmove(dst, src unsafe.Pointer, size uintptr)
func memzero(p unsafe.Pointer, size uintptr)

// KeepAlive keeps its argument reachable up to the point of the call.
func KeepAlive(value any)

// The runtime reads memory through these helpers, and not by indexing, so that a program does not pay for
// bounds checks that cannot fail.

func byteAt(p unsafe.Pointer, offset uintptr) byte { return *(*byte)(unsafe.Add(p, offset)) }

// wordAt needs no alignment. It is one load on cores that allow that.
func wordAt(p unsafe.Pointer, offset uintptr) uint32 {
	b := (*[4]byte)(unsafe.Add(p, offset))
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

func stringData(s string) unsafe.Pointer { return unsafe.Pointer(unsafe.StringData(s)) }

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func uncheckedSlice[T any](data unsafe.Pointer, length int) []T {
	header := sliceHeader{data, length, length}
	return *(*[]T)(unsafe.Pointer(&header))
}

const maxObjectSize = 1<<31 - 1

// arrayFits reports whether an object can hold count elements of the size.
func arrayFits(count, size uintptr) bool {
	return (count|size)>>15 == 0 || uint64(count)*uint64(size) <= maxObjectSize
}

// sliceGrow doubles small slices, and grows large ones by less, since both copies must fit in RAM at once.
func sliceGrow(data unsafe.Pointer, length, capacity, more int, elemSize uintptr, layout abi.Layout) (unsafe.Pointer, int) {
	const smallSlice = 256
	needed := uintptr(length) + uintptr(more)
	grown := 2 * uintptr(capacity)
	if capacity > smallSlice {
		grown = uintptr(capacity) + (uintptr(capacity)+3*smallSlice)/4
	}
	if grown < needed || grown > maxObjectSize {
		grown = needed
	}
	if grown > maxObjectSize || !arrayFits(grown, elemSize) {
		panicRuntime("growslice: len out of range")
	}
	// The heap hands out multiples of 8 bytes in any case.
	for elemSize != 0 && (grown+1)*elemSize <= (grown*elemSize+7)&^7 {
		grown++
	}
	moved := alloc(grown*elemSize, layout)
	memmove(moved, data, uintptr(length)*elemSize)
	return moved, int(grown)
}
