//go:build !cortexm && !fpu

package runtime

// resumeWords is the room for the stack pointer and the registers that a call preserves.
const resumeWords = 14
