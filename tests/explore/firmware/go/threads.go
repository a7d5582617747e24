//go:build threads

package main

import "runtime/rt"

//export vole_go_cores
func coreCount() int

//export explore_wait_on_other_core
func waitOnOtherCore() uint32

const threadStack = 4096

var (
	wakes   [2]rt.Signal
	threads [2]*rt.Thread
	never   rt.Signal
)

// Each intrusion has a thread, and the second is more urgent than the first.
func startThreads() {
	available |= inThread
	for index := range threads {
		threads[index] = rt.NewThread(rt.Config{Priority: 1 + index, Stack: threadStack})
		threads[index].Go(func() {
			wakes[index].Wait()
			runIntrusion(uint32(index))
		})
	}
	if coreCount() > 1 {
		available |= onOtherCore
		rt.NewThread(rt.Config{Core: 1, Stack: threadStack}).Go(func() { runIntrusion(waitOnOtherCore()) })
	}
}

func wakeThread(index uint32) { wakes[index].Wake() }

// The goroutine stays, so that the count of goroutines does not depend on where intrusions ran.
func runIntrusion(index uint32) {
	intrusions[index].action()
	endIntrusion()
	never.Wait()
}

func startOnThread(f func()) { threads[0].Go(f) }

// shareHeapMutex has the intrusions' threads allocate as main does, and not from the reserve.
func shareHeapMutex() { rt.SetCeiling(len(threads)) }
