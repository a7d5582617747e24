package atomic

import "unsafe"

// Value holds values of one type, which any thread or handler may load and store. The zero value is empty.
//
// Nobody may wait for a first store that it has interrupted, and masking interrupts throughout one takes too
// long. So a store first settles the type for good, and then takes effect with the one word of its data.
type Value struct {
	valueType unsafe.Pointer
	data      unsafe.Pointer // nil while the Value is empty
}

type interfaceWords struct{ valueType, data unsafe.Pointer }

// The address of this stands for a value whose data word is nil, such as a nil pointer.
var nilData byte

func wordsOf(value any) interfaceWords { return *(*interfaceWords)(unsafe.Pointer(&value)) }

func (v *Value) unpack(data unsafe.Pointer) (value any) {
	if data == nil {
		return nil
	}
	if data == unsafe.Pointer(&nilData) {
		data = nil
	}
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
	if words.data == nil {
		return unsafe.Pointer(&nilData)
	}
	return words.data
}

// Load returns the value that was stored last, or nil if there is none.
func (v *Value) Load() (val any) { return v.unpack(LoadPointer(&v.data)) }

// Store sets the value. It panics if val is nil, or of another type than earlier values.
func (v *Value) Store(val any) {
	if val == nil {
		panic("sync/atomic: store of nil value into Value")
	}
	StorePointer(&v.data, v.pack(val, "sync/atomic: store of inconsistently typed value into Value"))
}

// Swap is a Store that returns what Load would have.
func (v *Value) Swap(new any) (old any) {
	if new == nil {
		panic("sync/atomic: swap of nil value into Value")
	}
	return v.unpack(SwapPointer(&v.data, v.pack(new, "sync/atomic: swap of inconsistently typed value into Value")))
}

// CompareAndSwap stores new if the value equals old, and reports whether it did. An empty Value equals nil.
func (v *Value) CompareAndSwap(old, new any) (swapped bool) {
	if new == nil {
		panic("sync/atomic: compare and swap of nil value into Value")
	}
	if old != nil && wordsOf(old).valueType != wordsOf(new).valueType {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	if old != nil && LoadPointer(&v.valueType) == nil {
		return false
	}
	packed := v.pack(new, "sync/atomic: compare and swap of inconsistently typed value into Value")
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
