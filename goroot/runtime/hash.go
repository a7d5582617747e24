package runtime

import (
	"internal/abi"
	"unsafe"
)

// Hashes are multiplicative: one multiplication for each word. Their high bits are the well-mixed ones.

// goldenRatio is 2³² divided by the golden ratio, which spreads consecutive keys evenly.
const goldenRatio = 0x9E3779B1

func hashWord(hash, word uint32) uint32 { return ((hash<<5 | hash>>27) ^ word) * goldenRatio }

func hashBytes(hash uint32, p unsafe.Pointer, size uintptr) uint32 {
	for ; size >= 4; size -= 4 {
		hash = hashWord(hash, wordAt(p, size-4))
	}
	for ; size > 0; size-- {
		hash = hashWord(hash, uint32(byteAt(p, size-1)))
	}
	return hash
}

func hashString(hash uint32, s string) uint32 {
	return hashBytes(hash+uint32(len(s)), stringData(s), uintptr(len(s)))
}

// nansHashed keeps NaN keys, which never equal each other, from piling up in one chain.
var nansHashed uint32

// hashFloat takes the bits of a float in the top of a double word.
func hashFloat(hash uint32, bits, infinity uint64) uint32 {
	if bits<<1 == 0 {
		bits = 0
	} else if bits<<1 > infinity<<1 {
		nansHashed++
		bits = uint64(nansHashed)
	}
	return hashWord(hashWord(hash, uint32(bits>>32)), uint32(bits))
}

// hashValue gives equal hashes for values that valuesEqual finds equal. From a hash of zero, it agrees with
// hashWord for a word and with hashString for a string.
func hashValue(hash uint32, value unsafe.Pointer, size uintptr, plan *abi.Step) uint32 {
	if plan == nil {
		return hashBytes(hash, value, size)
	}
	for plan.Op != abi.StepEnd {
		item := decodeStep(plan)
		for i := range item.count {
			p := unsafe.Add(value, item.offset+i*item.stride)
			switch item.kind {
			case abi.StepFloat32:
				hash = hashFloat(hash, uint64(*(*uint32)(p))<<32, float32Infinity<<32)
			case abi.StepFloat64:
				hash = hashFloat(hash, *(*uint64)(p), float64Infinity)
			case abi.StepString:
				hash = hashString(hash, *(*string)(p))
			case abi.StepInterface:
				hash = hashInterface(hash, (*abi.Iface)(p))
			default:
				hash = hashValue(hash, p, item.stride, item.nested)
			}
		}
		plan = item.next
	}
	return hash
}

// hashInterface leaves out the descriptor's address, which is not known while a map is filled at build time.
func hashInterface(hash uint32, box *abi.Iface) uint32 {
	t := box.Type
	if t == nil {
		return hashWord(hash, 1)
	}
	if t.Flags&abi.FlagComparable == 0 {
		panicAboutType(faultPrefix+"hash of unhashable type ", t)
	}
	return hashValue(hashWord(hash, uint32(t.Kind_)), valueIn(box), t.Size_, t.Compare)
}
