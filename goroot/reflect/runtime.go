package reflect

import (
	"internal/abi"
	"unsafe"
)

//go:linkname newValue runtime.reflectNew
func newValue(t *abi.Type) unsafe.Pointer

//go:linkname newArray runtime.reflectNewArray
func newArray(elem *abi.Type, count int) unsafe.Pointer

//go:linkname move runtime.reflectMove
func move(dst, src unsafe.Pointer, size uintptr)

//go:linkname zero runtime.reflectZero
func zero(p unsafe.Pointer, size uintptr)

//go:linkname forwardPanic runtime.reflectForwardPanic
func forwardPanic(stub, function unsafe.Pointer)

//go:linkname usePromotion runtime.reflectUsePromotion
func usePromotion()

//go:linkname growSlice runtime.sliceGrow
func growSlice(data unsafe.Pointer, length, capacity, more int, elemSize uintptr, layout abi.Layout) (unsafe.Pointer, int)

//go:linkname makeMap runtime.reflectMakeMap
func makeMap(key, elem *abi.Type, hint int) unsafe.Pointer

//go:linkname mapLen runtime.reflectMapLen
func mapLen(m unsafe.Pointer) int

//go:linkname mapClear runtime.reflectMapClear
func mapClear(m unsafe.Pointer)

//go:linkname mapFind runtime.reflectMapFind
func mapFind(m, key unsafe.Pointer) unsafe.Pointer

//go:linkname mapInsert runtime.reflectMapInsert
func mapInsert(m, key unsafe.Pointer) unsafe.Pointer

//go:linkname mapDelete runtime.reflectMapDelete
func mapDelete(m, key unsafe.Pointer)

//go:linkname mapCheckKey runtime.mapCheckKey
func mapCheckKey(key unsafe.Pointer, plan *abi.Step)

//go:linkname mapNext runtime.reflectMapNext
func mapNext(m unsafe.Pointer, position *[2]uint32) (key, elem unsafe.Pointer)

//go:linkname makeChan runtime.reflectMakeChan
func makeChan(elem *abi.Type, capacity int) unsafe.Pointer

//go:linkname chanLen runtime.reflectChanLen
func chanLen(c unsafe.Pointer) int

//go:linkname chanCap runtime.reflectChanCap
func chanCap(c unsafe.Pointer) int

//go:linkname chanClose runtime.reflectChanClose
func chanClose(c unsafe.Pointer)

//go:linkname chanSelect runtime.reflectSelect
func chanSelect(channels, values []unsafe.Pointer, sends []bool, block bool) (chosen int, received bool)
