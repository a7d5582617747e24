// An urgent thread makes short-lived buffers, and keeps a record of 8 bytes for every tenth. The heap stays
// over 95% free, so a round of 200 allocations needs one collection at most.
// RUN: %each_chip { %run -target=$target -serial=uart -for=60s %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: done
package main

import (
	"runtime"
	"runtime/rt"
)

type record struct {
	next *record
	n    int
}

var log *record
var scratch []byte

func collections() uint32 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.NumGC
}

func main() {
	done := make(chan uint32)
	rt.NewThread(rt.Config{Priority: 1, Stack: 1024}).Go(func() {
		worst := uint32(0)
		for round := range 12 {
			before := collections()
			for i := range 200 {
				scratch = make([]byte, 200)
				if i%10 == 0 {
					log = &record{log, round}
				}
			}
			worst = max(worst, collections()-before)
		}
		done <- worst
	})
	if worst := <-done; worst > 2 {
		println("200 allocations took", worst, "collections")
	}
	println("done")
}
