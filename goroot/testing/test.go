package testing

import (
	"fmt"
	"reflect"
	"time"
)

// T is the state of one test.
type T struct {
	common
	outer *T
	// yielded tells the outer test that this one has ended, or has paused to run in parallel.
	yielded    chan struct{}
	isParallel bool
	// Parallel subtests wait until resumed is closed, which is when this test's function has returned.
	paused  []*T
	resumed chan struct{}
}

// Run runs f as a subtest, and reports whether it succeeded.
func (t *T) Run(name string, f func(t *T)) bool {
	name = t.childName(name)
	if selected, _ := testFilter.selects(name); !selected || suite.FailFast && t.rootFailed() {
		return true
	}
	test := &T{common: common{parent: &t.common, name: name}, outer: t, yielded: make(chan struct{}, 1)}
	announce("RUN", name)
	go test.run(f)
	<-test.yielded
	return !test.failed
}

func (c *common) rootFailed() bool {
	for c.parent != nil {
		c = c.parent
	}
	return c.failed
}

func (t *T) run(f func(*T)) {
	t.started, position = time.Now(), ""
	defer t.finish()
	defer t.cleanUp()
	defer t.runPaused()
	if reason, listed := suite.Skipped[t.name]; listed {
		t.Skip(reason)
	}
	f(t)
	t.returned = true
}

func (t *T) runPaused() {
	if len(t.paused) == 0 || !t.returned {
		return
	}
	t.duration += time.Since(t.started)
	close(t.resumed)
	for _, test := range t.paused {
		<-test.yielded
	}
	t.started = time.Now()
}

func (t *T) finish() {
	t.duration += time.Since(t.started)
	fault := recover()
	if fault == nil && !t.returned {
		if t.outer.returned && !t.isParallel {
			t.logAt("", "subtest called FailNow or SkipNow on a parent test")
		} else {
			t.logAt("", "test executed runtime.Goexit")
		}
		t.Fail()
	}
	if fault != nil {
		t.Fail()
		for test := &t.common; test.parent != nil; test = test.parent {
			test.conclude()
		}
		panic(fault)
	}
	t.conclude()
	t.yielded <- struct{}{}
}

// Parallel pauses the test until its parent's function has returned. It then takes turns with its siblings.
func (t *T) Parallel() {
	if t.isParallel {
		panic("testing: t.Parallel called multiple times")
	}
	t.isParallel = true
	t.duration += time.Since(t.started)
	t.outer.mutex.Lock()
	if t.outer.resumed == nil {
		t.outer.resumed = make(chan struct{})
	}
	t.outer.paused = append(t.outer.paused, t)
	t.outer.mutex.Unlock()
	announce("PAUSE", t.name)
	t.yielded <- struct{}{}
	<-t.outer.resumed
	announce("CONT", t.name)
	t.started = time.Now()
}

// Deadline reports that there is none: the time limit is kept by the computer, on another clock.
func (t *T) Deadline() (deadline time.Time, ok bool) { return time.Time{}, false }

// F is the state of one fuzz target, which runs on its seeds only.
type F struct {
	*common
	test  *T
	seeds [][]any
}

func (f *F) Add(args ...any) { f.seeds = append(f.seeds, args) }

// Fuzz runs the function as a subtest for each seed.
func (f *F) Fuzz(function any) {
	target := reflect.ValueOf(function)
	if target.Kind() != reflect.Func || target.Type().NumIn() < 2 || target.Type().In(0) != reflect.TypeFor[*T]() {
		panic("testing: F.Fuzz must receive a function of a *testing.T and at least one more argument")
	}
	for i, seed := range f.seeds {
		f.test.Run(fmt.Sprint("seed#", i), func(t *T) {
			args := []reflect.Value{reflect.ValueOf(t)}
			for _, arg := range seed {
				args = append(args, reflect.ValueOf(arg))
			}
			target.Call(args)
		})
	}
}
