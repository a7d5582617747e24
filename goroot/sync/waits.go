package sync

import isync "internal/sync"

// WaitGroup waits for a number of tasks to finish. The zero value counts none.
type WaitGroup struct {
	_       noCopy
	count   int
	waiters isync.Queue
}

// Add changes the count of tasks. At zero all waiters go on, and below zero it panics.
func (wg *WaitGroup) Add(delta int) {
	var released isync.Queue
	state := isync.Enter()
	wg.count += delta
	count := wg.count
	if count == 0 {
		released = wg.waiters.TakeAll()
	}
	isync.Leave(state)
	if count < 0 {
		panic("sync: negative WaitGroup counter")
	}
	released.WakeAll()
}

// Done counts one task as finished.
func (wg *WaitGroup) Done() { wg.Add(-1) }

// Wait waits until the count is zero.
func (wg *WaitGroup) Wait() {
	for {
		state := isync.Enter()
		if wg.count <= 0 {
			isync.Leave(state)
			return
		}
		if wg.waiters.Wait(state) {
			return
		}
	}
}

// Go runs f in a new goroutine, as a task of the group.
func (wg *WaitGroup) Go(f func()) {
	wg.Add(1)
	go func() {
		defer wg.Done()
		f()
	}()
}

// Cond lets goroutines wait for a condition that L guards.
type Cond struct {
	_ noCopy
	L Locker

	waiters isync.Queue
	// A waiter joins the queue only after unlocking L. One that finds this changed by then has been signalled.
	signals uint32
}

// NewCond returns a Cond for the lock l.
func NewCond(l Locker) *Cond { return &Cond{L: l} }

// Wait unlocks c.L, waits for Signal or Broadcast, and locks c.L again.
func (c *Cond) Wait() {
	state := isync.Enter()
	seen := c.signals
	isync.Leave(state)
	c.L.Unlock()
	for {
		state = isync.Enter()
		if c.signals != seen {
			isync.Leave(state)
			break
		}
		if c.waiters.Wait(state) {
			break
		}
	}
	c.L.Lock()
}

// Signal wakes the goroutine that has waited longest, if any.
func (c *Cond) Signal() {
	state := isync.Enter()
	if c.waiters.Empty() {
		c.signals++
	} else {
		c.waiters.WakeFirst()
	}
	isync.Leave(state)
}

// Broadcast wakes all the waiting goroutines.
func (c *Cond) Broadcast() {
	state := isync.Enter()
	c.signals++
	released := c.waiters.TakeAll()
	isync.Leave(state)
	released.WakeAll()
}
