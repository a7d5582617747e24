//go:build tinygo.riscv

package main

import (
	"device/riscv"
	"runtime/volatile"
	"unsafe"
)

const number = riscv.MachineSoftwareInterrupt

var pending = (*volatile.Register32)(unsafe.Pointer(uintptr(0x2000000)))

func raise()       { pending.Set(1) }
func acknowledge() { pending.Set(0) }

func registersAgree() bool {
	state := riscv.DisableInterrupts()
	masked := riscv.MSTATUS.Get()&riscv.MSTATUS_MIE == 0
	riscv.EnableInterrupts(state)
	return masked && riscv.MSTATUS.Get()&riscv.MSTATUS_MIE != 0 && riscv.MIP.Get()&riscv.MIP_MSIP != 0
}
