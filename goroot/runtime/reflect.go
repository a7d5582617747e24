package runtime

import (
	"internal/abi"
	"unsafe"
)

// What package reflect, and the few others that handle values of any type, need from the runtime.

func reflectNew(t *abi.Type) unsafe.Pointer { return alloc(t.Size_, t.Layout) }

func reflectNewArray(elem *abi.Type, count int) unsafe.Pointer {
	if !arrayFits(uintptr(count), elem.Size_) {
		panicPlain("runtime: allocation size out of range")
	}
	return alloc(uintptr(count)*elem.Size_, elem.Layout)
}

func reflectMove(dst, src unsafe.Pointer, size uintptr) { memmove(dst, src, size) }
func reflectZero(p unsafe.Pointer, size uintptr)        { memzero(p, size) }

func reflectMakeMap(key, elem *abi.Type, hint int) unsafe.Pointer {
	return unsafe.Pointer(mapMake(key.Size_, elem.Size_, key.Compare, key.Layout, elem.Layout, hint))
}

func reflectMapLen(m unsafe.Pointer) int                    { return mapLen((*hashMap)(m)) }
func reflectMapClear(m unsafe.Pointer)                      { mapClear((*hashMap)(m)) }
func reflectMapFind(m, key unsafe.Pointer) unsafe.Pointer   { return mapFind((*hashMap)(m), key) }
func reflectMapInsert(m, key unsafe.Pointer) unsafe.Pointer { return mapInsert((*hashMap)(m), key) }
func reflectMapDelete(m, key unsafe.Pointer)                { mapDelete((*hashMap)(m), key) }

func reflectMapNext(m unsafe.Pointer, position *[2]uint32) (key, elem unsafe.Pointer) {
	return mapNext((*hashMap)(m), (*mapIterator)(unsafe.Pointer(position)))
}

func reflectMakeChan(elem *abi.Type, capacity int) unsafe.Pointer {
	return unsafe.Pointer(chanMake(elem.Size_, elem.Layout, capacity))
}

func reflectChanLen(c unsafe.Pointer) int { return chanLen((*channel)(c)) }
func reflectChanCap(c unsafe.Pointer) int { return chanCap((*channel)(c)) }
func reflectChanClose(c unsafe.Pointer)   { chanClose((*channel)(c)) }

func reflectSelect(channels, values []unsafe.Pointer, sends []bool, block bool) (chosen int, received bool) {
	cases := make([]selectCase, len(channels))
	for i := range cases {
		cases[i] = selectCase{channel: (*channel)(channels[i]), value: values[i], send: sends[i]}
	}
	return chanSelect(cases, block)
}
