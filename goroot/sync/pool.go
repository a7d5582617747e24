package sync

import "sync/atomic"

// Pool keeps values that are not in use, to be used again. The zero value is empty.
type Pool struct {
	_     noCopy
	busy  uint32
	count int
	idle  [poolSize]any

	// New, if not nil, makes a value when the pool is empty.
	New func() any
}

// The collector never empties a pool, so it holds few values.
const poolSize = 4

// Get takes a value out of the pool, or else returns the result of New, or nil.
func (p *Pool) Get() any {
	var value any
	// A pool may drop values and be empty at will, so nobody need wait for it.
	if atomic.CompareAndSwapUint32(&p.busy, 0, 1) {
		if p.count > 0 {
			p.count--
			slot := &p.idle[uint(p.count)%poolSize]
			value, *slot = *slot, nil
		}
		atomic.StoreUint32(&p.busy, 0)
	}
	if value == nil && p.New != nil {
		return p.New()
	}
	return value
}

// Put offers a value to the pool.
func (p *Pool) Put(value any) {
	if value == nil || !atomic.CompareAndSwapUint32(&p.busy, 0, 1) {
		return
	}
	if uint(p.count) < poolSize {
		p.idle[uint(p.count)] = value
		p.count++
	}
	atomic.StoreUint32(&p.busy, 0)
}
