// Package interrupt attaches handlers to hardware interrupts, and masks them.
package interrupt

// Interrupt is one source of interrupts.
type Interrupt struct {
	num int
}

// New makes handler run for interrupt id, once that is enabled. The build puts it into the vector table, so
// id must be a constant. Several handlers may share an interrupt, and all of them run.
//
// A handler must not wait or allocate.
func New(id int, handler func(Interrupt)) Interrupt

// Enable lets the interrupt reach this core.
func (irq Interrupt) Enable() {
	expectInterrupts()
	enable(irq.num)
}

// Disable keeps the interrupt from this core. If it comes meanwhile, it stays pending.
func (irq Interrupt) Disable() { disable(irq.num) }

// SetPriority sets how urgent the interrupt is: 0 is the most. Chips keep only the top two or three bits.
func (irq Interrupt) SetPriority(priority uint8) { setPriority(irq.num, priority) }

// GetNumber returns the id that was given to New.
func (irq Interrupt) GetNumber() int { return irq.num }

// State is what Disable found, for Restore.
type State uintptr

// Disable masks all interrupts on this core. Calls nest, if each is paired with a Restore.
func Disable() (state State) { return mask() }

// Restore undoes the Disable that returned state.
func Restore(state State) { restore(state) }

// In reports whether the caller is, or was called by, an interrupt handler.
func In() bool { return inInterrupt() }

//export vole_expect_interrupts
func expectInterrupts()

//export vole_enable_interrupt
func enable(number int)

//export vole_disable_interrupt
func disable(number int)

//export vole_set_interrupt_priority
func setPriority(number int, priority uint8)

//export vole_mask_interrupts
func mask() State

//export vole_restore_interrupts
func restore(state State)

//export vole_in_interrupt
func inInterrupt() bool
