package sync

import (
	"sync/atomic"
	"unsafe"
)

//go:linkname fatal runtime.fatal
func fatal(message string)

// Fatal stops the program, for a misuse of a lock.
func Fatal(message string) { fatal(message) }

// Mutex passes straight to the goroutine that has waited longest, so none starves. While one on a more urgent
// thread waits, the owner's thread runs with that urgency.
type Mutex struct {
	state   uint32
	waiters Queue
}

// The state's low byte is the owner's thread, so that it changes in one step with the rest.
const (
	locked    = 1 << 8
	contended = 1 << 9
)

func heldByThisThread() uint32 {
	if Threaded {
		return locked | uint32(threadIndex())
	}
	return locked
}

// TryLock locks the mutex if it is free.
func (m *Mutex) TryLock() bool { return atomic.CompareAndSwapUint32(&m.state, 0, heldByThisThread()) }

// Lock waits until the mutex is free, and locks it.
func (m *Mutex) Lock() {
	for !m.TryLock() {
		state := Enter()
		seen := atomic.LoadUint32(&m.state)
		if seen == 0 || !atomic.CompareAndSwapUint32(&m.state, seen, seen|contended) {
			Leave(state)
		} else if waitIn(&m.waiters, state, m.owner()) {
			return
		}
	}
}

// Unlock frees the mutex. Any goroutine may do that.
func (m *Mutex) Unlock() {
	seen := atomic.LoadUint32(&m.state)
	if seen == 0 {
		fatal("sync: unlock of unlocked mutex")
	}
	if seen&contended == 0 && atomic.CompareAndSwapUint32(&m.state, seen, 0) {
		return
	}
	state := Enter()
	next := uint32(0)
	if !m.waiters.Empty() {
		next = locked | contended | uint32(wakeFirst(&m.waiters, m.owner()))
	}
	m.state = next // While the mutex is contended, the state changes only under the kernel's lock.
	Leave(state)
}

func (m *Mutex) owner() *uint8 { return (*uint8)(unsafe.Pointer(&m.state)) }
