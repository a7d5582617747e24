// Each case leaves a dead pointer in another kind of place, and then allocates until the collector has run.
//
// RUN: for target in cortex-m0-qemu cortex-m4-qemu riscv-qemu; do for opt in 0 2 z; do \
// RUN:   %run -target=$target -opt=$opt %s | FileCheck %s --match-full-lines --implicit-check-not=kept \
// RUN:   || exit 1; done; done
// CHECK: done
package main

import (
	"runtime"
	"time"
	"weak"
)

type object struct{ words [8]int }

var (
	watched weak.Pointer[object]
	litter  []byte
	total   int
	stats   runtime.MemStats
)

//go:noinline
func fresh() *object {
	o := &object{[8]int{1}}
	watched = weak.Make(o)
	return o
}

//go:noinline
func collect() {
	runtime.ReadMemStats(&stats)
	for before := stats.NumGC; stats.NumGC == before; runtime.ReadMemStats(&stats) {
		litter = make([]byte, 2048)
	}
}

//go:noinline
func expectDead(name string) {
	collect()
	if watched.Value() != nil {
		println("kept:", name)
	}
}

//go:noinline
func use(o *object) { total += o.words[0] }

func inRegister() {
	o := fresh()
	collect()
	use(o)
	expectDead("register")
}

// There are more values than any CPU has registers to preserve.
func inSpillSlot() {
	a, b, c, d, e, f, g := fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh()
	h, i, j, k, l, m, n := fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh()
	collect()
	link(a, b)
	link(c, d)
	link(e, f)
	link(g, h)
	link(i, j)
	link(k, l)
	link(m, n)
	collect()
	for _, each := range all {
		if each.Value() != nil {
			println("kept: spill slot")
		}
	}
}

var all []weak.Pointer[object]

//go:noinline
func link(a, b *object) { all = append(all, weak.Make(a), weak.Make(b)) }

//go:noinline
func takeMany(a, b, c, d, e, f, g, h, i int, o *object, check bool) {
	total += a + b + c + d + e + f + g + h + i
	collect()
	use(o)
	if check {
		expectDead("incoming argument")
	}
	total++
}

func inArguments() {
	t := total
	takeMany(t, t+1, t+2, t+3, t+4, t+5, t+6, t+7, t+8, fresh(), true)
	takeMany(t+1, t, t+3, t+2, t+5, t+4, t+7, t+6, t+9, fresh(), false)
	expectDead("outgoing argument")
}

//go:noinline
func useAll(list []*object) {
	for _, o := range list {
		if o != nil {
			use(o)
		}
	}
}

func inArrays() {
	few := [4]*object{2: fresh()}
	useAll(few[:])
	expectDead("small array")
	many := [40]*object{35: fresh()}
	useAll(many[:])
	expectDead("large array")
}

//go:noinline
func call(f func()) { f() }

func inClosure() {
	o := fresh()
	call(func() { use(o) })
	expectDead("closure")
}

//go:noinline
func spread(o *object, depth int) {
	list := [6]*object{o, o, o, o, o, o}
	if depth > 0 {
		spread(o, depth-1)
	}
	useAll(list[:])
}

//go:noinline
func sum(words []int) {
	for _, word := range words {
		total += word
	}
}

//go:noinline
func writesLate() {
	expectDead("unwritten part of a frame")
	var few [5]int
	var many [50]int
	sum(few[:])
	sum(many[:])
}

func inNewFrame() {
	spread(fresh(), 10)
	writesLate()
}

func inReceivedValue() {
	c := make(chan *object, 1)
	c <- fresh()
	use(<-c)
	expectDead("received value")
	never := make(chan int)
	go func() { c <- fresh() }()
	select {
	case o := <-c:
		use(o)
	case <-never:
	}
	expectDead("selected value")
}

//go:noinline
func deferUse(o *object) {
	defer use(o)
	collect()
}

//go:noinline
func recovers(o *object) {
	defer func() {
		expectDead("parameter of a function that recovers")
		_ = recover()
	}()
	collect()
	use(o)
	panic("stop")
}

func inDeferredCalls() {
	deferUse(fresh())
	expectDead("deferred call")
	recovers(fresh())
}

//go:noinline
func waitBelow(o *object, depth int) {
	if depth == 0 {
		time.Sleep(time.Millisecond)
	} else {
		waitBelow(o, depth-1)
	}
	use(o)
}

func inParkedGoroutine() {
	ready, stop := make(chan bool), make(chan bool)
	go func(o *object) {
		waitBelow(o, 6)
		ready <- true
		<-stop
	}(fresh())
	<-ready
	runtime.Gosched()
	expectDead("parked goroutine")
	close(stop)
}

func belowParkedMain() {
	done := make(chan bool)
	spread(fresh(), 10)
	go func() {
		expectDead("below the parked main goroutine")
		done <- true
	}()
	<-done
}

func inKernelRecords() {
	buffered := make(chan *object, 2)
	buffered <- fresh()
	<-buffered
	expectDead("emptied cell of a channel")

	timer := time.AfterFunc(time.Hour, user(fresh()))
	timer.Stop()
	expectDead("function of a stopped timer")
	time.AfterFunc(time.Microsecond, user(fresh()))
	time.Sleep(5 * time.Millisecond)
	expectDead("function of a timer that has fired")

	go user(fresh())()
	runtime.Gosched()
	expectDead("function of a goroutine that has ended")

	never := make(chan *object)
	select {
	case never <- fresh():
	case <-time.After(time.Millisecond):
	}
	expectDead("value that a select did not send")
	runtime.KeepAlive(buffered)
}

//go:noinline
func user(o *object) func() { return func() { use(o) } }

//go:noinline
func panicsWith(o *object) {
	defer func() { _ = recover() }()
	panic(o)
}

func inRecoveredPanic() {
	panicsWith(fresh())
	expectDead("value of a recovered panic")
}

//go:noinline
func manyResults() ([]int, *object, error) { return make([]int, total%2), fresh(), failure }

var failure error

// Results that do not fit the registers come back through the caller's frame.
func inResults() {
	for range 2 + total%2 {
		words, o, err := manyResults()
		use(o)
		total += len(words) + cap(words)
		failure = err
		expectDead("result")
	}
	manyResults()
	expectDead("result that is not used")
}

var cases = []func(){
	inRegister, inSpillSlot, inArguments, inArrays, inClosure, inNewFrame, inReceivedValue, inDeferredCalls,
	inParkedGoroutine, belowParkedMain, inKernelRecords, inRecoveredPanic, inResults,
}

func main() {
	for _, each := range cases {
		each()
	}
	println("done")
}
