// Package arm gives access to what all Cortex-M cores have.
package arm

import (
	"runtime/volatile"
	"unsafe"
)

// Asm runs assembly instructions, given as a constant string.
func Asm(asm string)

// AsmFull runs assembly instructions with operands. In the constant string, {name} stands for the register
// that holds regs[name], and {} for the one whose value is returned. regs must be a map literal or nil.
func AsmFull(asm string, regs map[string]interface{}) uintptr

// Where the core's own peripherals are.
const (
	SCS_BASE  = 0xE000E000
	SYST_BASE = SCS_BASE + 0x0010
	NVIC_BASE = SCS_BASE + 0x0100
	SCB_BASE  = SCS_BASE + 0x0D00
)

// NVIC_Type is the interrupt controller. Each array has a bit for each interrupt, but IPR has a byte.
type NVIC_Type struct {
	ISER [8]volatile.Register32 // set enabled
	_    [24]uint32
	ICER [8]volatile.Register32 // clear enabled
	_    [24]uint32
	ISPR [8]volatile.Register32 // set pending
	_    [24]uint32
	ICPR [8]volatile.Register32 // clear pending
	_    [24]uint32
	IABR [8]volatile.Register32 // active
	_    [56]uint32
	IPR  [60]volatile.Register32 // priority
}

var NVIC = (*NVIC_Type)(unsafe.Pointer(uintptr(NVIC_BASE)))

// EnableIRQ lets an interrupt reach this core.
func EnableIRQ(irq uint32) {
	expectInterrupts()
	enable(int(irq))
}

// DisableIRQ keeps an interrupt from this core.
func DisableIRQ(irq uint32) { disable(int(irq)) }

// SetPriority sets how urgent an interrupt is, from 0 (the most) to 255.
func SetPriority(irq uint32, priority uint32) { setPriority(int(irq), uint8(priority)) }

// DisableInterrupts masks all interrupts, and returns the former mask.
func DisableInterrupts() uintptr { return maskInterrupts() }

// EnableInterrupts restores the mask that DisableInterrupts returned.
func EnableInterrupts(mask uintptr) { restoreInterrupts(mask) }

//export vole_expect_interrupts
func expectInterrupts()

//export vole_enable_interrupt
func enable(number int)

//export vole_disable_interrupt
func disable(number int)

//export vole_set_interrupt_priority
func setPriority(number int, priority uint8)

//export vole_mask_interrupts
func maskInterrupts() uintptr

//export vole_restore_interrupts
func restoreInterrupts(state uintptr)
