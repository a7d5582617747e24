package riscv

// CSR is the number of a control and status register. Using one that is not listed here is a fault.
type CSR int16

const (
	FFLAGS    CSR = 0x001
	FRM       CSR = 0x002
	FCSR      CSR = 0x003
	MSTATUS   CSR = 0x300
	MISA      CSR = 0x301
	MIE       CSR = 0x304
	MTVEC     CSR = 0x305
	MSCRATCH  CSR = 0x340
	MEPC      CSR = 0x341
	MCAUSE    CSR = 0x342
	MTVAL     CSR = 0x343
	MIP       CSR = 0x344
	MCYCLE    CSR = 0xB00
	MINSTRET  CSR = 0xB02
	MCYCLEH   CSR = 0xB80
	MINSTRETH CSR = 0xB82
	CYCLE     CSR = 0xC00
	TIME      CSR = 0xC01
	INSTRET   CSR = 0xC02
	CYCLEH    CSR = 0xC80
	TIMEH     CSR = 0xC81
	INSTRETH  CSR = 0xC82
	MVENDORID CSR = 0xF11
	MARCHID   CSR = 0xF12
	MIMPID    CSR = 0xF13
	MHARTID   CSR = 0xF14
)

// Bits of MSTATUS, MIE and MIP.
const (
	MSTATUS_MIE  = 1 << 3
	MSTATUS_MPIE = 1 << 7

	MIE_MSIE = 1 << 3
	MIE_MTIE = 1 << 7
	MIE_MEIE = 1 << 11

	MIP_MSIP = 1 << 3
	MIP_MTIP = 1 << 7
	MIP_MEIP = 1 << 11
)

// The core's own interrupts, for interrupt.New.
const (
	MachineSoftwareInterrupt = 3
	MachineTimerInterrupt    = 7
	MachineExternalInterrupt = 11
)

// Get reads the register.
//
//go:inline
func (csr CSR) Get() uintptr { return access(uint32(csr), read, 0) }

// Set writes the register.
//
//go:inline
func (csr CSR) Set(value uintptr) { access(uint32(csr), write, value) }

// SetBits sets bits in one step, and returns the former value.
//
//go:inline
func (csr CSR) SetBits(bitmask uintptr) uintptr { return access(uint32(csr), set, bitmask) }

// ClearBits clears bits in one step, and returns the former value.
//
//go:inline
func (csr CSR) ClearBits(bitmask uintptr) uintptr { return access(uint32(csr), unset, bitmask) }

const (
	read = iota
	write
	set
	unset
)

//export vole_access_csr
func access(number uint32, operation uint8, value uintptr) uintptr
