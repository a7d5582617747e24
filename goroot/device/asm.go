// Package device has what all CPUs share. The packages below it describe one CPU or chip each.
package device

// Asm runs assembly instructions, given as a constant string.
func Asm(asm string)

// AsmFull runs assembly instructions with operands. In the constant string, {name} stands for the register
// that holds regs[name], and {} for the one whose value is returned. regs must be a map literal or nil.
func AsmFull(asm string, regs map[string]interface{}) uintptr
