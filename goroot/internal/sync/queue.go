// Package sync is what Go's locks and waits are made of.
package sync

// Queue holds waiting goroutines, oldest first. Use it between Enter and Leave.
//
// It may lie on a goroutine's stack, since then only that goroutine can ever join it.
type Queue struct{ last uintptr }

// Enter takes the kernel's lock, which keeps handlers, other threads and the other core out. Until Leave, do
// only a few steps, and none that allocates or panics.
//
//export vole_go_lock
func Enter() (state uint32)

//export vole_go_unlock
func Leave(state uint32)

//export vole_go_wait_in
//go:noescape
func waitIn(q *Queue, state uint32, owner *uint8) bool

//export vole_go_wake_first
//go:noescape
func wakeFirst(q *Queue, owner *uint8) (thread uint8)

//export vole_go_thread_index
func threadIndex() uint8

// Threaded is set once the program has a second thread.
var Threaded bool

// Empty reports whether no goroutine waits.
func (q *Queue) Empty() bool { return q.last == 0 }

// Wait leaves the lock and waits for WakeFirst. If it returns false it has not waited, and the caller must
// look again.
func (q *Queue) Wait(state uint32) bool { return waitIn(q, state, nil) }

// WakeFirst readies the oldest goroutine. The queue must not be empty.
func (q *Queue) WakeFirst() { wakeFirst(q, nil) }

// TakeAll moves the waiting goroutines to a queue of the caller's own.
func (q *Queue) TakeAll() Queue {
	taken := *q
	q.last = 0
	return taken
}

// WakeAll readies the goroutines of a queue from TakeAll. Call it without the lock.
func (q *Queue) WakeAll() {
	for !q.Empty() {
		state := Enter()
		q.WakeFirst()
		Leave(state)
	}
}

// Semaphore counts permits. The zero value has none.
type Semaphore struct {
	waiters Queue
	permits int
}

// Acquire waits for a permit.
func (s *Semaphore) Acquire() {
	for {
		state := Enter()
		if s.permits > 0 {
			s.permits--
			Leave(state)
			return
		}
		if s.waiters.Wait(state) {
			return
		}
	}
}

// Release adds a permit, or hands it to the goroutine that has waited longest.
func (s *Semaphore) Release() {
	state := Enter()
	if s.waiters.Empty() {
		s.permits++
	} else {
		s.waiters.WakeFirst()
	}
	Leave(state)
}
