//go:build handlers

package main

import (
	"math/rand/v2"
	"runtime"
	"runtime/rt"
	"runtime/volatile"
	"sync"
	"sync/atomic"
)

// guarded counts in a way that loses an update unless its callers exclude each other.
type guarded struct{ n volatile.Register32 }

func (g *guarded) add() {
	n := g.n.Get()
	if variant == 1 {
		runtime.Gosched()
	}
	g.n.Set(n + 1)
}

var syncScenarios = []scenario{
	{"sync/mutex", 2, func() {
		var m sync.Mutex
		var g guarded
		add := func() { m.Lock(); g.add(); m.Unlock() }
		race(func() { go add(); add(); add() }, threaded(add), threaded(add))
		settle()
		m.Lock()
		expect(g.n.Get() == 5, "a mutex did not exclude")
	}},
	{"sync/try-lock", 1, func() {
		var m sync.Mutex
		var g guarded
		var entered [2]bool
		attempt := func(i int) func() {
			return func() {
				if entered[i] = m.TryLock(); entered[i] {
					g.add()
					m.Unlock()
				}
			}
		}
		race(func() { m.Lock(); g.add(); m.Unlock() }, anywhere(attempt(0)), anywhere(attempt(1)))
		expect(int(g.n.Get()) == 1+count(entered[:]...) && m.TryLock(), "a mutex did not exclude")
	}},
	{"sync/unlock-by-another", 1, func() {
		var m sync.Mutex
		m.Lock()
		race(func() { m.Lock(); m.Unlock() }, anywhere(m.Unlock), threaded(func() { m.Lock(); m.Unlock() }))
		expect(m.TryLock(), "a mutex stayed locked")
	}},
	{"sync/chain-of-mutexes", 1, func() {
		var outer, inner sync.Mutex
		var g guarded
		race(func() { inner.Lock(); g.add(); inner.Unlock() },
			threaded(func() { outer.Lock(); inner.Lock(); g.add(); inner.Unlock(); outer.Unlock() }),
			threaded(func() { outer.Lock(); outer.Unlock() }))
		expect(g.n.Get() == 2 && outer.TryLock() && inner.TryLock(), "a mutex did not exclude")
	}},
	{"sync/readers-and-writers", 2, func() {
		var m sync.RWMutex
		var a, b volatile.Register32
		write := func() { m.Lock(); a.Set(a.Get() + 1); b.Set(b.Get() + 1); m.Unlock() }
		read := func() { m.RLock(); expect(a.Get() == b.Get(), "a reader met a writer"); m.RUnlock() }
		actions := [2]func(){read, write}
		race(func() { actions[variant](); actions[1-variant]() }, threaded(actions[variant]), threaded(actions[1-variant]))
		expect(a.Get() == 2 && m.TryRLock() && !m.TryLock(), "a lock is out of balance")
	}},
	{"sync/wait-group", 1, func() {
		var group sync.WaitGroup
		var done atomic.Int32
		wait := func() { group.Wait(); expect(done.Load() == 4, "Wait ended early") }
		finish := func() { done.Add(1); group.Done() }
		group.Add(3)
		park(wait)
		race(func() { group.Go(func() { done.Add(1) }); finish(); wait() }, anywhere(finish), anywhere(finish))
	}},
	{"sync/cond", 2, func() {
		var m sync.Mutex
		c := sync.NewCond(&m)
		tokens := 0
		take := func() {
			m.Lock()
			for tokens == 0 {
				c.Wait()
			}
			tokens--
			m.Unlock()
		}
		give := func() {
			m.Lock()
			tokens++
			m.Unlock()
			if variant == 0 {
				c.Signal()
			} else {
				c.Broadcast()
			}
		}
		park(take)
		race(take, threaded(give), threaded(give))
	}},
	{"sync/once", 2, func() {
		var once sync.Once
		var g guarded
		do := func() { once.Do(g.add); expect(g.n.Get() == 1, "Do returned before one whole call") }
		race(do, threaded(do), threaded(do))
	}},
	{"sync/pool", 1, func() {
		pool := sync.Pool{New: func() any { return new(guarded) }}
		pool.Put(new(guarded))
		use := func() {
			g := pool.Get().(*guarded)
			g.add()
			expect(g.n.Get() == 1, "a pool gave one value to two")
			g.n.Set(0)
			pool.Put(g)
		}
		race(use, threaded(use), threaded(use))
	}},
	{"sync/map", 1, func() {
		var m sync.Map
		var loaded [3]bool
		store := func(i int) func() {
			return func() { _, loaded[i] = m.LoadOrStore("key", i); m.Store(i, i); m.Delete(i) }
		}
		race(store(0), threaded(store(1)), threaded(store(2)))
		first, _ := m.Load("key")
		expect(count(loaded[:]...) == 2 && !loaded[first.(int)], "not exactly one store won")
	}},
	{"sync/atomics", 1, func() {
		var narrow, bits atomic.Uint32
		var wide atomic.Uint64
		var value atomic.Value
		var won [3]bool
		var owner atomic.Pointer[bool]
		boxed := [3]any{numbered(1), numbered(2), numbered(3)}
		value.Store(boxed[0])
		update := func(i int) func() {
			return func() {
				narrow.Add(1)
				bits.Or(1 << i)
				wide.Add(1<<32 + 1)
				seen := wide.Load()
				expect(seen>>32 == seen&0xFFFFFFFF, "a load was torn")
				won[i] = owner.CompareAndSwap(nil, &won[i])
				value.Swap(boxed[i]).(message).number()
			}
		}
		race(update(0), anywhere(update(1)), anywhere(update(2)))
		expect(narrow.Load() == 3 && bits.Load() == 7 && wide.Load() == 3<<32+3, "an update was lost")
		expect(count(won[:]...) == 1 && *owner.Load(), "not exactly one swap won")
	}},
	{"sync/random-numbers", 1, func() {
		var got [3]uint64
		draw := func(i int) func() { return func() { got[i] = rand.Uint64() } }
		rand.Uint64()
		race(draw(0), threaded(draw(1)), threaded(draw(2)))
		expect(got[0] != got[1] && got[0] != got[2] && got[1] != got[2], "two threads drew the same number")
	}},
	{"signal/wake", 1, func() {
		var s rt.Signal
		var wakes atomic.Int32
		wake := func() { wakes.Add(1); s.Wake() }
		race(func() {
			for s.Wait(); wakes.Load() < 2; s.Wait() {
			}
		}, anywhere(wake), anywhere(wake))
	}},
	{"signal/oldest-waiter-first", 1, func() {
		var s rt.Signal
		var woken [4]bool
		for i := range woken {
			park(func() { s.Wait(); woken[i] = true })
		}
		race(func() { s.Wake(); settle() }, anywhere(s.Wake), anywhere(s.Wake))
		settle()
		expect(woken == [4]bool{true, true, true}, "three wakes did not end the three oldest waits")
		s.Wake()
	}},
	{"signal/between-threads", 1, func() {
		var there, back rt.Signal
		race(func() { there.Wake(); back.Wait(); there.Wake(); back.Wait() },
			threaded(func() { there.Wait(); back.Wake(); there.Wait(); back.Wake() }))
	}},
}
