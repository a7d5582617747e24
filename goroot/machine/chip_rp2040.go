//go:build rp2040

package machine

import (
	"runtime/volatile"
	"unsafe"
)

const (
	deviceName     = "RP2040"
	cpuFrequency   = 125 * MHz
	pinCount       = 30
	i2cCount       = 2
	spiCount       = 2
	i2cCopiesWhole = false
	spiPads        = false
	flashWriteSize = 256
	deviceIDSize   = 8

	pinZeroOnlySends = true // and only for UART0

	// WatchdogMaxTimeout is in milliseconds.
	WatchdogMaxTimeout = 8388
)

const (
	GPIO0 Pin = iota
	GPIO1
	GPIO2
	GPIO3
	GPIO4
	GPIO5
	GPIO6
	GPIO7
	GPIO8
	GPIO9
	GPIO10
	GPIO11
	GPIO12
	GPIO13
	GPIO14
	GPIO15
	GPIO16
	GPIO17
	GPIO18
	GPIO19
	GPIO20
	GPIO21
	GPIO22
	GPIO23
	GPIO24
	GPIO25
	GPIO26
	GPIO27
	GPIO28
	GPIO29

	ADC0 = GPIO26
	ADC1 = GPIO27
	ADC2 = GPIO28
	ADC3 = GPIO29
)

// These modes connect a pin to a peripheral.
const (
	PinUART PinMode = PinAnalog + 1 + iota
	PinPWM
	PinI2C
	PinSPI
	PinPIO0
	PinPIO1
)

const (
	PinFalling PinChange = 4 << iota
	PinRising
	PinToggle = PinFalling | PinRising
)

var (
	I2C0, I2C1             = &I2C{0}, &I2C{1}
	SPI0, SPI1             = &SPI{0}, &SPI{1}
	PWM0, PWM1, PWM2, PWM3 = &PWM{0}, &PWM{1}, &PWM{2}, &PWM{3}
	PWM4, PWM5, PWM6, PWM7 = &PWM{4}, &PWM{5}, &PWM{6}, &PWM{7}
)

// Configure makes the pin an input or an output, or connects it to a peripheral.
func (p Pin) Configure(config PinConfig) {
	// The datasheet's function numbers, from PinUART on.
	const functions = "\x02\x04\x03\x01\x06\x07"
	if config.Mode <= PinAnalog {
		configurePin(p, config.Mode)
	} else if config.Mode <= PinPIO1 {
		connectPin(p, functions[config.Mode-PinUART])
	}
}

//export vole_pin_connect
func connectPin(pin Pin, function uint8)

// PortMaskSet returns a register, and the word to write there to drive the pin high.
func (p Pin) PortMaskSet() (*uint32, uint32) {
	return (*uint32)(unsafe.Pointer(uintptr(0xd0000014))), 1 << p
}

// PortMaskClear returns a register, and the word to write there to drive the pin low.
func (p Pin) PortMaskClear() (*uint32, uint32) {
	return (*uint32)(unsafe.Pointer(uintptr(0xd0000018))), 1 << p
}

// The names that errors have on this chip.
var (
	ErrInvalidI2CBaudrate = ErrInvalidSetting
	ErrInvalidTgtAddr     = ErrInvalidSetting
	ErrI2CGeneric         = ErrBusFault
	ErrRP2040I2CDisable   = ErrTimeout
	ErrLSBNotSupported    = ErrInvalidSetting
	ErrSPIBaud            = ErrInvalidSetting
	ErrSPITimeout         = ErrTimeout
)

// RESETS_RESET_Msk has a bit for each block that can be reset.
const RESETS_RESET_Msk = 0x01ffffff

func register(address uintptr) *volatile.Register32 {
	return (*volatile.Register32)(unsafe.Pointer(address))
}

// NumCores returns how many cores the chip has.
func NumCores() int { return 2 }

// CurrentCore returns the number of the core that calls it.
func CurrentCore() int { return int(register(0xd0000000).Get()) }

// ChipVersion returns the version of the boot ROM: 1 for B0, 2 for B1 and 3 for B2.
func ChipVersion() uint8 { return volatile.LoadUint8((*uint8)(unsafe.Pointer(uintptr(0x13)))) }

// The pins that the Pico's documents suggest, which serve other boards too.
const (
	UART0_TX_PIN = GPIO0
	UART0_RX_PIN = GPIO1
	UART1_TX_PIN = GPIO8
	UART1_RX_PIN = GPIO9
	UART_TX_PIN  = UART0_TX_PIN
	UART_RX_PIN  = UART0_RX_PIN

	I2C0_SDA_PIN = GPIO4
	I2C0_SCL_PIN = GPIO5
	I2C1_SDA_PIN = GPIO2
	I2C1_SCL_PIN = GPIO3

	SPI0_SCK_PIN = GPIO18
	SPI0_SDO_PIN = GPIO19
	SPI0_SDI_PIN = GPIO16
	SPI1_SCK_PIN = GPIO10
	SPI1_SDO_PIN = GPIO11
	SPI1_SDI_PIN = GPIO12
)

func defaultUARTPins(p port) (tx, rx Pin) {
	if p == 0 {
		return boardUARTPins()
	}
	return UART1_TX_PIN, UART1_RX_PIN
}

func defaultI2CPins(bus uint8) (sda, scl Pin) {
	if bus == 0 {
		return boardI2CPins()
	}
	return I2C1_SDA_PIN, I2C1_SCL_PIN
}

func defaultSPIPins(bus uint8) (sck, sdo, sdi Pin) {
	if bus == 0 {
		return boardSPIPins()
	}
	return SPI1_SCK_PIN, SPI1_SDO_PIN, SPI1_SDI_PIN
}
