// Package riscv gives access to what all RISC-V cores have.
package riscv

// Asm runs assembly instructions, given as a constant string.
func Asm(asm string)

// AsmFull runs assembly instructions with operands. In the constant string, {name} stands for the register
// that holds regs[name], and {} for the one whose value is returned. regs must be a map literal or nil.
func AsmFull(asm string, regs map[string]interface{}) uintptr

// DisableInterrupts masks all interrupts, and returns the former state.
func DisableInterrupts() uintptr { return MSTATUS.ClearBits(MSTATUS_MIE) }

// EnableInterrupts restores the state that DisableInterrupts returned.
func EnableInterrupts(mask uintptr) { MSTATUS.SetBits(mask & MSTATUS_MIE) }
