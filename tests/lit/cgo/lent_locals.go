// C's locals stay valid for other goroutines while a callback under them waits.
// RUN: %run -target=cortex-m0-qemu -gc=always %s | FileCheck %s
// RUN: %run -target=riscv-qemu -opt=0 %s | FileCheck %s
// CHECK: 1111 0
package main

/*
#include <stdint.h>

typedef struct { int cells[20]; } block;
void add_elsewhere(int *cell, int amount);
void wait_for_other(void);

int *published;
static void (*volatile add)(int *, int) = add_elsewhere;

static int by_value(block copy) {
  add(&copy.cells[19], 1000);
  return copy.cells[19];
}

static int lend(int length) {
  _Alignas(32) int plain = 0;
  int variable[length], global = 0;
  variable[length - 1] = 0;
  add_elsewhere(&plain, 1);
  add(&variable[length - 1], 10);
  published = &global;
  wait_for_other();
  volatile uintptr_t address = (uintptr_t)&plain;
  return plain + variable[length - 1] + global + by_value((block){0}) + address % 32;
}

static void publish(int *cell) { published = cell; }
static int never_waits(void) { int local = 0; publish(&local); return local; }
*/
import "C"

import "runtime"

func elsewhere(work func()) {
	done := make(chan bool)
	go func() {
		runtime.GC()
		work()
		done <- true
	}()
	<-done
}

//export add_elsewhere
func addElsewhere(cell *C.int, amount C.int) { elsewhere(func() { *cell += amount }) }

//export wait_for_other
func waitForOther() { elsewhere(func() { *C.published += 100 }) }

func main() {
	sum := C.lend(3)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	C.never_waits()
	runtime.ReadMemStats(&after)
	println(sum, after.Mallocs-before.Mallocs)
}
