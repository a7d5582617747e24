package atomic

import "unsafe"

// Value holds values of one type, which any thread or handler may load and store. The zero value is empty.
//
// Nobody may wait for a first store that it has interrupted, and masking interrupts throughout one takes too
// long. So a store first settles the type for good, and then takes effect with the one word of its data.
// That word holds a small value itself, so no pattern of its bits can mean "empty". A flag says so instead,
// and only the first store takes the kernel's lock, to set both at once.
type Value struct {
	valueType unsafe.Pointer
	data      unsafe.Pointer
	filled    uint32
}

type interfaceWords struct{ valueType, data unsafe.Pointer }

//export vole_go_lock
func enterKernelLock() uint32

//export vole_go_unlock
func leaveKernelLock(state uint32)

func wordsOf(value any) interfaceWords { return *(*interfaceWords)(unsafe.Pointer(&value)) }

func (v *Value) unpack(data unsafe.Pointer) (value any) {
	words := (*interfaceWords)(unsafe.Pointer(&value))
	words.valueType, words.data = LoadPointer(&v.valueType), data
	return value
}

// pack returns the word that stands for the value, whose type it makes the Value's.
func (v *Value) pack(value any, mismatch string) unsafe.Pointer {
	words := wordsOf(value)
	if LoadPointer(&v.valueType) == nil {
		CompareAndSwapPointer(&v.valueType, nil, words.valueType)
	}
	if LoadPointer(&v.valueType) != words.valueType {
		panic(mismatch)
	}
	return words.data
}

func (v *Value) isEmpty() bool { return LoadUint32(&v.filled) == 0 }

// fill stores the word if the Value is empty, and reports whether it did.
func (v *Value) fill(data unsafe.Pointer) bool {
	if !v.isEmpty() {
		return false
	}
	state := enterKernelLock()
	isFirst := v.filled == 0
	if isFirst {
		v.data = data
		StoreUint32(&v.filled, 1)
	}
	leaveKernelLock(state)
	return isFirst
}

// Load returns the value that was stored last, or nil if there is none.
func (v *Value) Load() (val any) {
	if v.isEmpty() {
		return nil
	}
	return v.unpack(LoadPointer(&v.data))
}

// Store sets the value. It panics if val is nil, or of another type than earlier values.
func (v *Value) Store(val any) {
	if val == nil {
		panic("sync/atomic: store of nil value into Value")
	}
	packed := v.pack(val, "sync/atomic: store of inconsistently typed value into Value")
	if !v.fill(packed) {
		StorePointer(&v.data, packed)
	}
}

// Swap is a Store that returns what Load would have.
func (v *Value) Swap(new any) (old any) {
	if new == nil {
		panic("sync/atomic: swap of nil value into Value")
	}
	packed := v.pack(new, "sync/atomic: swap of inconsistently typed value into Value")
	if v.fill(packed) {
		return nil
	}
	return v.unpack(SwapPointer(&v.data, packed))
}

// CompareAndSwap stores new if the value equals old, and reports whether it did. An empty Value equals nil.
func (v *Value) CompareAndSwap(old, new any) (swapped bool) {
	if new == nil {
		panic("sync/atomic: compare and swap of nil value into Value")
	}
	if old != nil && wordsOf(old).valueType != wordsOf(new).valueType {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	if old != nil && v.isEmpty() {
		return false
	}
	packed := v.pack(new, "sync/atomic: compare and swap of inconsistently typed value into Value")
	if old == nil {
		return v.fill(packed)
	}
	for {
		data := LoadPointer(&v.data)
		if v.unpack(data) != old {
			return false
		}
		if CompareAndSwapPointer(&v.data, data, packed) {
			return true
		}
	}
}
