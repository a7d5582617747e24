// Package unique gives equal values one shared copy, which is collected when no Handle refers to it.
package unique

import (
	"internal/abi"
	"internal/stringslite"
	"sync"
	"unsafe"
)

// Handle stands for a value. Two are equal exactly when their values are.
type Handle[T comparable] struct{ entry *entry[T] }

func (h Handle[T]) Value() T { return h.entry.value }

// member starts with the heap's Interned. firmware/heap/interned.cpp keeps the set that it belongs to.
type member struct {
	next      uintptr // not a pointer, so that one member does not keep another alive
	hash      uint32
	valueType *abi.Type
}

type entry[T comparable] struct {
	member
	value T
}

//export vole_find_interned
func findMember(hash uint32, previous *member) *member

//export vole_intern
func addMember(m *member)

//go:linkname hashValue runtime.hashValue
func hashValue(hash uint32, value unsafe.Pointer, size uintptr, plan *abi.Step) uint32

var mutex sync.Mutex

func Make[T comparable](value T) Handle[T] {
	valueType := abi.TypeFor[T]()
	hash := hashValue(0, unsafe.Pointer(&value), valueType.Size_, valueType.Compare)
	mutex.Lock()
	for m := findMember(hash, nil); m != nil; m = findMember(hash, m) {
		if known := (*entry[T])(unsafe.Pointer(m)); m.valueType == valueType && known.value == value {
			mutex.Unlock()
			return Handle[T]{known}
		}
	}
	made := &entry[T]{member{hash: hash, valueType: valueType}, value}
	// A short string must not keep the long one that it was cut from alive.
	if valueType.Kind_ == abi.String {
		text := (*string)(unsafe.Pointer(&made.value))
		*text = stringslite.Clone(*text)
	}
	addMember(&made.member)
	mutex.Unlock()
	return Handle[T]{made}
}
