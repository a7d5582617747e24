//go:build handlers

package main

import "runtime/interrupt"

//export explore_enable_cuts
func enableCuts()

// Whether the handler's action has asked to be run again later.
var retrying bool

func startHandler() {
	available |= inHandler
	enableCuts()
}

//export explore_intrude
func intrude(index uint32, where contexts) {
	if where == inThread {
		wakeThread(index)
		return
	}
	retrying = false
	intrusions[index].action()
	if retrying {
		writeProbe(probeRetry, index)
	} else {
		endIntrusion()
	}
}

// send stands for c <- v in an intrusion. A handler that would have to wait tries again once all is quiet.
func send[T any](c chan T, v T) {
	if !interrupt.In() {
		c <- v
	} else if !trySend(c, v) {
		retrying = true
	}
}

// receive does the same for *v = <-c.
func receive[T any](c chan T, v *T) {
	if !interrupt.In() {
		*v = <-c
	} else if !tryReceive(c, v) {
		retrying = true
	}
}
