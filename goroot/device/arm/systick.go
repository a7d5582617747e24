package arm

import (
	"errors"
	"runtime/volatile"
	"unsafe"
)

// SYST_Type is the SysTick timer, which counts down.
type SYST_Type struct {
	SYST_CSR   volatile.Register32 // control and status
	SYST_RVR   volatile.Register32 // reload value
	SYST_CVR   volatile.Register32 // current value
	SYST_CALIB volatile.Register32
}

var SYST = (*SYST_Type)(unsafe.Pointer(uintptr(SYST_BASE)))

const (
	SYST_CSR_ENABLE_Pos    = 0
	SYST_CSR_ENABLE_Msk    = 0x1
	SYST_CSR_ENABLE        = 0x1
	SYST_CSR_TICKINT_Pos   = 1
	SYST_CSR_TICKINT_Msk   = 0x2
	SYST_CSR_TICKINT       = 0x2
	SYST_CSR_CLKSOURCE_Pos = 2
	SYST_CSR_CLKSOURCE_Msk = 0x4
	SYST_CSR_CLKSOURCE     = 0x4
	SYST_CSR_COUNTFLAG_Pos = 16
	SYST_CSR_COUNTFLAG_Msk = 0x10000
	SYST_CSR_COUNTFLAG     = 0x10000

	SYST_RVR_RELOAD_Pos = 0
	SYST_RVR_RELOAD_Msk = 0xffffff

	SYST_CVR_CURRENT_Pos = 0
	SYST_CVR_CURRENT_Msk = 0xffffff

	SYST_CALIB_TENMS_Pos = 0
	SYST_CALIB_TENMS_Msk = 0xffffff
	SYST_CALIB_SKEW_Pos  = 30
	SYST_CALIB_SKEW_Msk  = 0x40000000
	SYST_CALIB_SKEW      = 0x40000000
	SYST_CALIB_NOREF_Pos = 31
	SYST_CALIB_NOREF_Msk = 0x80000000
	SYST_CALIB_NOREF     = 0x80000000
)

var errCycleCountTooLarge = errors.New("requested cycle count is too large, overflows 24 bit counter")

// SetupSystemTimer makes the function exported as SysTick_Handler run each time that the timer has counted
// down from cyclecount. Zero stops the timer.
func SetupSystemTimer(cyclecount uint32) error {
	SYST.SYST_CSR.ClearBits(SYST_CSR_TICKINT | SYST_CSR_ENABLE)
	if cyclecount == 0 {
		return nil
	}
	if cyclecount > SYST_RVR_RELOAD_Msk {
		return errCycleCountTooLarge
	}
	expectInterrupts()
	SYST.SYST_RVR.Set(cyclecount)
	SYST.SYST_CVR.Set(0)
	SYST.SYST_CSR.SetBits(SYST_CSR_TICKINT | SYST_CSR_ENABLE | SYST_CSR_CLKSOURCE)
	return nil
}
