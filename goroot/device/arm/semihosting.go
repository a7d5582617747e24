package arm

// The operations of Arm's semihosting specification.
const (
	SemihostingOpen            = 0x01
	SemihostingClose           = 0x02
	SemihostingWriteByte       = 0x03
	SemihostingWrite0          = 0x04
	SemihostingWrite           = 0x05
	SemihostingRead            = 0x06
	SemihostingReadByte        = 0x07
	SemihostingIsError         = 0x08
	SemihostingIsTTY           = 0x09
	SemihostingSeek            = 0x0A
	SemihostingFileLen         = 0x0C
	SemihostingTmpName         = 0x0D
	SemihostingRemove          = 0x0E
	SemihostingRename          = 0x0F
	SemihostingClock           = 0x10
	SemihostingTime            = 0x11
	SemihostingErrno           = 0x13
	SemihostingGetCmdline      = 0x15
	SemihostingHeapInfo        = 0x16
	SemihostingEnterSVC        = 0x17
	SemihostingReportException = 0x18
	SemihostingElapsed         = 0x30
	SemihostingTickFreq        = 0x31
)

// Reasons to give SemihostingReportException.
const (
	SemihostingRunTimeErrorUnknown = 0x20023
	SemihostingApplicationExit     = 0x20026
)

// SemihostingCall asks the debugger or emulator for an operation. With neither attached, the core faults.
//
//export vole_semihosting_call
func SemihostingCall(num int, arg uintptr) int
