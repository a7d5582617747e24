//go:build handlers

package main

import (
	"runtime"
	"runtime/interrupt"
	"sync/atomic"
	"time"
	"unique"
	"unsafe"
	"weak"
)

// node is an object that a scenario follows. A weak pointer tells whether it has been freed.
type node struct {
	next  *node
	value message
}

//export malloc
func malloc(size uintptr) unsafe.Pointer

//export free
func free(memory unsafe.Pointer)

// Stores to these are not optimised away, and go through the write barrier.
var (
	roots   [3]*node
	garbage []byte
)

// watched is a chain of two nodes. The second is lost if the collector keeps the first without scanning it.
type watched struct{ first, second weak.Pointer[node] }

//go:noinline
func watch(place **node) watched {
	*place = &node{&node{nil, numbered(2)}, numbered(1)}
	return watched{weak.Make(*place), weak.Make((*place).next)}
}

func (w watched) expectKept() {
	first, second := w.first.Value(), w.second.Value()
	expect(first != nil && second != nil, "a reachable object was collected")
	expect(first.next == second && first.value.number() == 1 && second.value.number() == 2,
		"a reachable object was overwritten")
}

func (w watched) expectFreed() {
	expect(w.first.Value() == nil && w.second.Value() == nil, "an unreachable object was kept")
}

// claim allocates, requires zeros, and leaves a mark that another allocation of the same memory would spoil.
func claim(size int, mark byte) []byte {
	bytes := make([]byte, size)
	garbage = bytes
	expect(bytes[0] == 0 && bytes[size/2] == 0 && bytes[size-1] == 0, "new memory is not zero")
	bytes[0], bytes[size/2], bytes[size-1] = mark, mark, mark
	return bytes
}

func expectClaimed(claims [][]byte) {
	for mark, bytes := range claims {
		size := len(bytes)
		expect(bytes[0] == byte(mark+1) && bytes[size/2] == bytes[0] && bytes[size-1] == bytes[0],
			"two objects share memory")
	}
}

// In the scenarios of the group "collection" the body collects, and so is cut into in every phase. In those of
// "mutator" the body works with pointers, and a whole collection cuts into that.
var heapScenarios = []scenario{
	{"allocation/among-threads", 4, func() {
		size := [...]int{8, 200}[variant%2]
		if variant >= 2 {
			shareHeapMutex()
		}
		var claims [6][]byte
		allocate := func(i int) func() {
			return func() { claims[i], claims[i+1] = claim(size, byte(i+1)), claim(24, byte(i+2)) }
		}
		race(allocate(0), threaded(allocate(2)), threaded(allocate(4)))
		expectClaimed(claims[:])
	}},
	{"allocation/past-the-reserve", 1, func() {
		var claims [3][]byte
		race(func() { claims[0] = claim(40, 1) },
			threaded(func() { claims[1] = claim(9000, 2) }),
			threaded(func() { claims[2] = claim(4000, 3) }))
		expectClaimed(claims[:])
	}},
	{"allocation/unique", 1, func() {
		var handles [2]unique.Handle[message]
		intern := func(i int) func() { return func() { handles[i] = unique.Make(numbered(1)) } }
		race(intern(0), threaded(intern(1)))
		expect(handles[0] == handles[1] && handles[0].Value().number() == 1, "equal values got two handles")
	}},
	{"collection/pointers-move", 1, func() {
		holders := [2]*node{new(node), new(node)}
		roots[2] = &node{next: holders[0]}
		outward, inward := watch(&holders[0].next), watch(&roots[1])
		race(runtime.GC,
			anywhere(func() { roots[0], holders[0].next = holders[0].next, nil }),
			anywhere(func() { holders[1].next, roots[1] = roots[1], nil }))
		outward.expectKept()
		inward.expectKept()
		runtime.KeepAlive(holders)
	}},
	{"collection/pointer-through-channel", 1, func() {
		c := make(chan *node, 1)
		w := watch(&roots[0])
		c <- roots[0]
		roots[0] = nil
		race(runtime.GC, anywhere(func() { receive(c, &roots[1]) }))
		w.expectKept()
	}},
	{"collection/pointer-from-waiting-goroutine", 1, func() {
		from, to := make(chan *node), make(chan *node)
		w := watch(&roots[0])
		park(func() { roots[1] = <-to })
		park(func() { n := roots[0]; roots[0] = nil; from <- n })
		race(runtime.GC, anywhere(func() {
			var n *node
			expect(tryReceive(from, &n) && trySend(to, n), "a waiting goroutine was not found")
		}))
		settle()
		w.expectKept()
	}},
	{"collection/pointers-onto-thread-stacks", 1, func() {
		first, second := watch(&roots[0]), watch(&roots[1])
		collected := make(chan bool)
		hold := func(root **node) func() {
			return func() {
				n := *root
				*root = nil
				<-collected
				*root = n
			}
		}
		race(func() { runtime.GC(); close(collected) }, threaded(hold(&roots[0])), threaded(hold(&roots[1])))
		first.expectKept()
		second.expectKept()
	}},
	{"collection/allocation", 2, func() {
		if variant == 1 {
			shareHeapMutex()
		}
		garbage = make([]byte, 100)
		garbage = nil
		race(runtime.GC, threaded(func() { roots[0] = &node{&node{nil, numbered(2)}, numbered(1)} }))
		w := watched{weak.Make(roots[0]), weak.Make(roots[0].next)}
		runtime.GC()
		w.expectKept()
	}},
	// The new object is born marked, and the only other pointer is on a stack that may not have been scanned yet.
	{"collection/pointer-into-new-object", 1, func() {
		w := watch(&roots[0])
		taken, release, done := make(chan bool), make(chan bool, 1), make(chan bool, 1)
		startOnThread(func() {
			n := roots[0]
			roots[0] = nil
			taken <- true
			<-release
			roots[1] = &node{next: n}
			done <- true
		})
		<-taken
		race(runtime.GC, anywhere(func() { trySend(release, true) }))
		<-done
		w.expectKept()
	}},
	{"collection/critical-section-allocates", 1, func() {
		shareHeapMutex()
		var collected atomic.Bool
		race(func() { runtime.GC(); collected.Store(true) }, threaded(func() {
			state := interrupt.Disable()
			before := collected.Load()
			roots[0] = &node{&node{nil, numbered(2)}, numbered(1)}
			expect(coreCount() > 1 || collected.Load() == before, "another thread ran in a critical section")
			interrupt.Restore(state)
		}))
		w := watched{weak.Make(roots[0]), weak.Make(roots[0].next)}
		runtime.GC()
		w.expectKept()
	}},
	{"collection/malloc-and-free", 1, func() {
		old := malloc(unsafe.Sizeof(message{}))
		var fresh *message
		race(runtime.GC, threaded(func() { free(old) }), threaded(func() {
			fresh = (*message)(malloc(unsafe.Sizeof(message{})))
			*fresh = numbered(1)
		}))
		reuseHoles()
		expect(fresh.number() == 1, "C's memory was overwritten")
	}},
	{"collection/goroutine-starts", 1, func() {
		w := watch(&roots[0])
		collected, done := make(chan bool), make(chan bool)
		race(func() { runtime.GC(); close(collected) }, threaded(func() {
			n := roots[0]
			roots[0] = nil
			startOnThread(func() { <-collected; roots[1] = n; close(done) })
		}))
		<-done
		w.expectKept()
	}},
	// A pending timer is a root. A mark that outlasts one collection would keep the next from scanning it.
	{"collection/timers-start-and-stop", 1, func() {
		first, second := watch(&roots[0]), watch(&roots[1])
		running, stopped := timerFor(roots[0]), timerFor(roots[1])
		roots[0], roots[1] = nil, nil
		stopped.Stop()
		race(runtime.GC, anywhere(func() { running.Stop() }), anywhere(func() { stopped.Reset(time.Hour) }))
		runtime.GC()
		first.expectKept()
		second.expectKept()
		expect(!running.Stop() && stopped.Stop(), "a timer forgot its setting")
	}},
	{"collection/weak-pointer-is-read", 1, func() {
		w := watch(&roots[0])
		roots[0] = nil
		race(runtime.GC, threaded(func() { roots[1] = w.first.Value() }))
		if roots[1] != nil {
			expect(w.first.Value() == roots[1], "a weak pointer gave an object that was then collected")
			expect(roots[1].next.value.number() == 2, "a weak pointer gave an object that was then overwritten")
		} else {
			w.expectFreed()
		}
	}},
	{"collection/finalizer-is-set", 1, func() {
		var calls atomic.Int32
		watch(&roots[0])
		race(runtime.GC, threaded(func() {
			runtime.SetFinalizer(roots[0], func(n *node) { calls.Add(int32(n.next.value.number())) })
			roots[0] = nil
		}))
		for attempt := 0; calls.Load() == 0 && attempt < 3; attempt++ {
			runtime.GC()
			time.Sleep(time.Millisecond)
		}
		expect(calls.Load() == 2, "a finalizer did not run once")
	}},
	{"collection/cleanup-is-stopped", 1, func() {
		var calls atomic.Int32
		watch(&roots[0])
		due := runtime.AddCleanup(roots[0], func(int) { calls.Add(1) }, 0)
		stopped := runtime.AddCleanup(roots[0].next, func(int) { calls.Add(10) }, 0)
		roots[0], roots[1] = nil, roots[0].next
		race(runtime.GC, threaded(func() { stopped.Stop(); roots[1] = nil }))
		runtime.GC()
		time.Sleep(time.Millisecond)
		expect(calls.Load() == 1, "not exactly the cleanup that was left ran")
		due.Stop()
	}},
	{"collection/another-collection", 1, func() {
		kept, dropped := watch(&roots[0]), watch(&roots[1])
		roots[1] = nil
		race(runtime.GC, threaded(runtime.GC))
		kept.expectKept()
		dropped.expectFreed()
	}},
	{"mutator/pointer-in-registers", 1, func() {
		w := watch(&roots[0])
		race(func() {
			for range 2 {
				n := roots[0]
				roots[0] = nil
				scribble()
				roots[0] = n
			}
		}, threaded(runtime.GC))
		w.expectKept()
	}},
	{"mutator/new-objects", 1, func() {
		var list []*node
		race(func() {
			for n := range uint32(3) {
				list = append(list, &node{&node{nil, numbered(n + 10)}, numbered(n)})
			}
		}, threaded(func() { runtime.GC(); reuseHoles() }))
		for n, each := range list {
			expect(each.value.number() == uint32(n) && each.next.value.number() == uint32(n+10),
				"a new object was collected")
		}
	}},
	{"mutator/map-grows", 1, func() {
		w := watch(&roots[0])
		m := map[int]*node{0: roots[0]}
		roots[0] = nil
		for key := range 7 {
			m[1+key] = nil
		}
		race(func() { m[8] = nil }, threaded(func() { runtime.GC(); reuseHoles() }))
		w.expectKept()
		expect(len(m) == 9 && m[0] == w.first.Value(), "a map lost an entry")
	}},
	{"mutator/pointer-crosses-channel", 2, func() {
		c := make(chan *node, variant)
		w := watch(&roots[0])
		go func() { n := roots[0]; roots[0] = nil; c <- n }()
		race(func() { n := <-c; runtime.Gosched(); roots[1] = n }, threaded(runtime.GC))
		w.expectKept()
	}},
	{"mutator/timer-starts", 1, func() {
		w := watch(&roots[0])
		raceTimed(func() { n := roots[0]; roots[0] = nil; time.AfterFunc(beat, func() { roots[1] = n }) },
			threaded(func() { runtime.GC(); reuseHoles() }))
		time.Sleep(2 * beat)
		w.expectKept()
		expect(roots[1] == w.first.Value(), "a timer's function was not called")
	}},
}

//go:noinline
func timerFor(n *node) *time.Timer { return time.AfterFunc(time.Hour, func() { roots[1] = n }) }

// reuseHoles overwrites what a collection has just freed. It runs below the ceiling, which is what reuses holes.
func reuseHoles() {
	shareHeapMutex()
	for _, size := range [...]int{8, 16, 24, 24, 32, 32, 64} {
		garbage = make([]byte, size)
		for i := 0; i < size; i += 4 {
			garbage[i] = 0xDB
		}
	}
}
