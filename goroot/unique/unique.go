// Package unique gives equal values one shared copy. Unlike Go's, it keeps each copy for good.
package unique

import (
	"internal/abi"
	"internal/stringslite"
	"sync"
	"unsafe"
)

// Handle stands for a value. Two are equal exactly when their values are.
type Handle[T comparable] struct{ value *T }

func (h Handle[T]) Value() T { return *h.value }

var (
	mutex  sync.Mutex
	copies map[any]unsafe.Pointer
)

// key sets equal values of different static types apart.
type key[T comparable] struct{ value T }

func Make[T comparable](value T) Handle[T] {
	mutex.Lock()
	defer mutex.Unlock()
	if known, ok := copies[key[T]{value}]; ok {
		return Handle[T]{(*T)(known)}
	}
	// A short string must not keep the long one that it was cut from alive.
	if abi.TypeFor[T]().Kind_ == abi.String {
		text := (*string)(unsafe.Pointer(&value))
		*text = stringslite.Clone(*text)
	}
	if copies == nil {
		copies = map[any]unsafe.Pointer{}
	}
	copies[key[T]{value}] = unsafe.Pointer(&value)
	return Handle[T]{&value}
}
