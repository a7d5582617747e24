//go:build nrf52840

package machine

import (
	"runtime/volatile"
	"unsafe"
)

const (
	deviceName     = "nrf52840"
	cpuFrequency   = 64 * MHz
	pinCount       = 48
	i2cCount       = 2
	spiCount       = 3
	i2cCopiesWhole = true
	spiPads        = true
	flashWriteSize = 4
	deviceIDSize   = 8

	pinZeroOnlySends = false

	// WatchdogMaxTimeout is in milliseconds.
	WatchdogMaxTimeout = 131_071_999

	HasLowFrequencyCrystal = true
)

const (
	P0_00 Pin = iota
	P0_01
	P0_02
	P0_03
	P0_04
	P0_05
	P0_06
	P0_07
	P0_08
	P0_09
	P0_10
	P0_11
	P0_12
	P0_13
	P0_14
	P0_15
	P0_16
	P0_17
	P0_18
	P0_19
	P0_20
	P0_21
	P0_22
	P0_23
	P0_24
	P0_25
	P0_26
	P0_27
	P0_28
	P0_29
	P0_30
	P0_31
	P1_00
	P1_01
	P1_02
	P1_03
	P1_04
	P1_05
	P1_06
	P1_07
	P1_08
	P1_09
	P1_10
	P1_11
	P1_12
	P1_13
	P1_14
	P1_15
)

const (
	PinRising PinChange = 1 + iota
	PinFalling
	PinToggle
)

// An I2C and an SPI of the same number are the same hardware, so only one of them can be in use.
var (
	I2C0, I2C1             = &I2C{0}, &I2C{1}
	SPI0, SPI1, SPI2       = &SPI{0}, &SPI{1}, &SPI{2}
	PWM0, PWM1, PWM2, PWM3 = &PWM{0}, &PWM{1}, &PWM{2}, &PWM{3}
)

// Configure makes the pin an input or an output.
func (p Pin) Configure(config PinConfig) { configurePin(p, config.Mode) }

func (p Pin) portRegister(offset uintptr) (*uint32, uint32) {
	return (*uint32)(unsafe.Pointer(0x50000000 + uintptr(p/32%2)*0x300 + offset)), 1 << (p % 32)
}

// PortMaskSet returns a register, and the word to write there to drive the pin high.
func (p Pin) PortMaskSet() (*uint32, uint32) { return p.portRegister(0x508) }

// PortMaskClear returns a register, and the word to write there to drive the pin low.
func (p Pin) PortMaskClear() (*uint32, uint32) { return p.portRegister(0x50c) }

// restartWith leaves a request in GPREGRET, where Adafruit's bootloader looks. A board without it just restarts.
func restartWith(request uint32) {
	volatile.StoreUint32((*uint32)(unsafe.Pointer(uintptr(0x4000051c))), request)
	resetChip()
}

// EnterSerialBootloader restarts the chip to take firmware over its serial port.
func EnterSerialBootloader() { restartWith(0x4e) }

// EnterOTABootloader restarts the chip to take firmware over Bluetooth.
func EnterOTABootloader() { restartWith(0xa8) }

// EnterUF2Bootloader restarts the chip as a drive that takes a UF2 file.
func EnterUF2Bootloader() { enterBootloader() }

// The pins that Nordic's kit uses, which serve other boards too.
const (
	UART_TX_PIN = P0_06
	UART_RX_PIN = P0_08

	SDA_PIN = P0_26
	SCL_PIN = P0_27

	SPI0_SCK_PIN = P1_15
	SPI0_SDO_PIN = P1_13
	SPI0_SDI_PIN = P1_14
)

func defaultUARTPins(p port) (tx, rx Pin) {
	if p == 0 {
		return boardUARTPins()
	}
	return P1_02, P1_01
}

func defaultI2CPins(uint8) (sda, scl Pin)      { return boardI2CPins() }
func defaultSPIPins(uint8) (sck, sdo, sdi Pin) { return boardSPIPins() }
