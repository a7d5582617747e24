//go:build bl602

package machine

import (
	"runtime/volatile"
	"unsafe"
)

const (
	deviceName     = "BL602"
	cpuFrequency   = 160 * MHz
	pinCount       = 23
	i2cCount       = 1
	spiCount       = 1
	i2cCopiesWhole = false
	spiPads        = false
	flashWriteSize = 256
	deviceIDSize   = 6

	pinZeroOnlySends = false

	// WatchdogMaxTimeout is in milliseconds.
	WatchdogMaxTimeout = 500_000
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
)

// The console's pins are those of the vendor's board and of the ROM. The LED is a PineCone's blue one, which
// lights at the low level.
const (
	LED = GPIO11

	UART_TX_PIN = GPIO16
	UART_RX_PIN = GPIO7

	SDA_PIN = GPIO5
	SCL_PIN = GPIO4

	SPI0_SCK_PIN = GPIO15
	SPI0_SDO_PIN = GPIO1
	SPI0_SDI_PIN = GPIO0

	ADC0 = GPIO12
	ADC1 = GPIO4
	ADC2 = GPIO14
	ADC3 = GPIO13
	ADC4 = GPIO5
	ADC5 = GPIO6
)

const (
	PinRising PinChange = 1 + iota
	PinFalling
	PinToggle
)

// A PWM drives the pins whose number, divided by 5, leaves its own.
var (
	I2C0                         = &I2C{0}
	SPI0                         = &SPI{0}
	PWM0, PWM1, PWM2, PWM3, PWM4 = &PWM{0}, &PWM{1}, &PWM{2}, &PWM{3}, &PWM{4}
)

// Configure makes the pin an input or an output.
func (p Pin) Configure(config PinConfig) { configurePin(p, config.Mode) }

var outputs = (*uint32)(unsafe.Pointer(uintptr(0x40000188)))

// PortMaskSet returns a register, and the word to write there to drive the pin high. The word has all the other
// outputs as they are now, so none may change while it is in use.
func (p Pin) PortMaskSet() (*uint32, uint32) { return outputs, volatile.LoadUint32(outputs) | 1<<p }

// PortMaskClear is like PortMaskSet, but drives the pin low.
func (p Pin) PortMaskClear() (*uint32, uint32) {
	return outputs, volatile.LoadUint32(outputs) &^ (1 << p)
}

func defaultUARTPins(p port) (tx, rx Pin) {
	if p == 0 {
		return boardUARTPins()
	}
	return GPIO2, GPIO3
}

func defaultI2CPins(uint8) (sda, scl Pin)      { return boardI2CPins() }
func defaultSPIPins(uint8) (sck, sdo, sdi Pin) { return boardSPIPins() }

// Partition is a part of the flash, by the table of the vendor's boot2.
type Partition struct {
	Type    uint8
	Address uint32 // of the active slot, from the start of flash
	Size    uint32
}

// FindPartition looks up a partition. A program that the ROM has started directly has none.
func FindPartition(name string) (Partition, bool) {
	for index := 0; partitionAt(index) != nil; index++ {
		entry := partitionAt(index)
		if len(name) < len(entry.name) && string(entry.name[:len(name)]) == name && entry.name[len(name)] == 0 {
			slot := entry.activeSlot % 2
			return Partition{entry.kind, entry.addresses[slot], entry.sizes[slot]}, true
		}
	}
	return Partition{}, false
}

// partitionEntry is the start of vole::bl602::Partition.
type partitionEntry struct {
	kind, device, activeSlot uint8
	name                     [9]byte
	addresses, sizes         [2]uint32
}

//export vole_partition_at
func partitionAt(index int) *partitionEntry
