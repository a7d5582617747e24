// A recursion that waits at each level keeps its locals, and does not get a new copy of its frames each time.
// RUN: %run -target=cortex-m-qemu -stack-size=24kb %s | FileCheck %s
// RUN: %run -target=riscv-qemu -opt=0 %s | FileCheck %s
// CHECK: 20100 true
package main

import "runtime"

const levels = 200

var turns = make(chan int)

//go:noinline
func descend(level int) int {
	if level == 0 {
		return 0
	}
	turns <- level
	mine := <-turns
	return descend(level-1) + mine
}

func main() {
	var before, after runtime.MemStats
	sum := make(chan int)
	go func() {
		for {
			turns <- <-turns
		}
	}()
	runtime.ReadMemStats(&before)
	go func() { sum <- descend(levels) }()
	total := <-sum
	runtime.ReadMemStats(&after)
	println(total, after.Mallocs-before.Mallocs < levels/2)
}
