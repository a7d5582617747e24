package sync

import (
	isync "internal/sync"
	"sync/atomic"
)

// RWMutex is a lock for one writer or any number of readers. The zero value is unlocked. Once a writer waits,
// later readers wait behind it.
type RWMutex struct {
	turn    Mutex  // held by the writer, and for a moment by each reader that has had to wait
	state   uint32 // the number of readers, and the flag below
	drained isync.Semaphore
}

const writerWants = 1 << 31

// TryRLock locks rw for reading if no writer holds it or waits for it, and reports whether it did.
func (rw *RWMutex) TryRLock() bool {
	for {
		seen := atomic.LoadUint32(&rw.state)
		if seen&writerWants != 0 {
			return false
		}
		if atomic.CompareAndSwapUint32(&rw.state, seen, seen+1) {
			return true
		}
	}
}

// RLock locks rw for reading.
func (rw *RWMutex) RLock() {
	if rw.TryRLock() {
		return
	}
	rw.turn.Lock()
	atomic.AddUint32(&rw.state, 1)
	rw.turn.Unlock()
}

// RUnlock undoes one RLock.
func (rw *RWMutex) RUnlock() {
	left := atomic.AddUint32(&rw.state, ^uint32(0))
	if (left+1)&^writerWants == 0 {
		isync.Fatal("sync: RUnlock of unlocked RWMutex")
	}
	if left == writerWants {
		rw.drained.Release()
	}
}

// Lock locks rw for writing.
func (rw *RWMutex) Lock() {
	rw.turn.Lock()
	if atomic.AddUint32(&rw.state, writerWants) != writerWants {
		rw.drained.Acquire()
	}
}

// TryLock locks rw for writing if nobody holds it, and reports whether it did.
func (rw *RWMutex) TryLock() bool {
	if !rw.turn.TryLock() {
		return false
	}
	if atomic.CompareAndSwapUint32(&rw.state, 0, writerWants) {
		return true
	}
	rw.turn.Unlock()
	return false
}

// Unlock undoes Lock.
func (rw *RWMutex) Unlock() {
	if !atomic.CompareAndSwapUint32(&rw.state, writerWants, 0) {
		isync.Fatal("sync: Unlock of unlocked RWMutex")
	}
	rw.turn.Unlock()
}

// RLocker returns a Locker that locks rw for reading.
func (rw *RWMutex) RLocker() Locker { return (*readLocker)(rw) }

type readLocker RWMutex

func (r *readLocker) Lock()   { (*RWMutex)(r).RLock() }
func (r *readLocker) Unlock() { (*RWMutex)(r).RUnlock() }
