package main

import (
	"runtime/interrupt"
	"runtime/volatile"
)

var runs volatile.Register32

func handle(irq interrupt.Interrupt) {
	acknowledge()
	if interrupt.In() && irq.GetNumber() == number {
		runs.Set(runs.Get() + 1)
	}
}

func main() {
	irq := interrupt.New(number, handle)
	irq.SetPriority(0xC0)
	raise()
	println("not enabled", runs.Get(), interrupt.In()) // CHECK: not enabled 0 false
	irq.Enable()
	for runs.Get() == 0 {
	}

	outer := interrupt.Disable()
	interrupt.Restore(interrupt.Disable())
	raise()
	println("masked", runs.Get()) // CHECK-NEXT: masked 1
	interrupt.Restore(outer)
	for runs.Get() == 1 {
	}

	irq.Disable()
	raise()
	println("disabled", runs.Get(), registersAgree()) // CHECK-NEXT: disabled 2 true

	var bits volatile.Register16
	bits.Set(0xF0F0)
	bits.SetBits(3)
	bits.ClearBits(0x8001)
	bits.ReplaceBits(5, 0xF, 4)
	println(bits.Get() == 0x7052, bits.HasBits(3), bits.HasBits(1)) // CHECK-NEXT: true true false
}
