// Package sync has Go's locks and waits. They work across threads and cores.
package sync

import isync "internal/sync"

// Locker can be locked and unlocked.
type Locker interface {
	Lock()
	Unlock()
}

// noCopy makes go vet report copies of what holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// Mutex is a lock that one goroutine holds at a time. The zero value is unlocked. Waiters get it in the order
// that they came, and the thread of the one that holds it inherits their threads' priority.
type Mutex struct {
	_     noCopy
	inner isync.Mutex
}

// Lock waits until m is free, and locks it.
func (m *Mutex) Lock() { m.inner.Lock() }

// TryLock locks m if it is free, and reports whether it did.
func (m *Mutex) TryLock() bool { return m.inner.TryLock() }

// Unlock frees m, which must be locked. Any goroutine may do that.
func (m *Mutex) Unlock() { m.inner.Unlock() }
