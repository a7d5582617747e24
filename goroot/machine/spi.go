//go:build vole.drivers

package machine

import (
	"errors"
	"unsafe"
)

// The clock's polarity is bit 1 of a mode, and its phase bit 0.
const (
	Mode0 = 0
	Mode1 = 1
	Mode2 = 2
	Mode3 = 3
)

var ErrTxInvalidSliceSize = errors.New("SPI write and read slices must be same size")

// SPIConfig holds the settings of a bus. Zeros stand for 4 MHz and the board's pins.
type SPIConfig struct {
	Frequency uint32 // at most
	SCK       Pin
	SDO       Pin
	SDI       Pin
	LSBFirst  bool
	Mode      uint8
}

// SPI is a bus of which the chip is the controller. Goroutines that share one among devices need a mutex around
// each stretch for which a chip select is low.
type SPI struct{ index uint8 }

var spiConfigs [spiCount]SPIConfig

// Configure starts the bus.
func (spi SPI) Configure(config SPIConfig) error {
	if config.Frequency == 0 {
		config.Frequency = 4 * MHz
	}
	if config.SCK == 0 && config.SDO == 0 && config.SDI == 0 {
		config.SCK, config.SDO, config.SDI = defaultSPIPins(spi.index)
	}
	s := configureSPI(spi.index, config.Frequency, config.SCK, config.SDO, config.SDI, config.Mode, config.LSBFirst)
	if s == succeeded {
		spiConfigs[spi.index%spiCount] = config
	}
	return s.err()
}

// SetBaudRate changes the clock's frequency.
func (spi SPI) SetBaudRate(br uint32) error {
	config := spiConfigs[spi.index%spiCount]
	config.Frequency = br
	return spi.Configure(config)
}

// GetBaudRate returns the frequency that the clock really has.
func (spi SPI) GetBaudRate() uint32 { return spiFrequency(spi.index) }

// Transfer sends one byte and returns the one that came meanwhile.
func (spi SPI) Transfer(w byte) (byte, error) {
	s := transferSPIByte(spi.index, &w)
	return w, s.err()
}

// Tx sends w while it fills r. Either may be nil: then zeros are sent, or what comes is dropped.
//
// On the nRF52840 their lengths may differ, and zeros follow a short w. On other chips a w of one byte is sent
// over and over, and other differences are an error.
func (spi SPI) Tx(w, r []byte) error {
	if !spiPads && len(w) != len(r) && len(w) != 0 && len(r) != 0 {
		if len(w) != 1 {
			return ErrTxInvalidSliceSize
		}
		for i := range r {
			r[i] = w[0]
		}
		w = r
	}
	return transferSPI(spi.index, unsafe.SliceData(w), len(w), unsafe.SliceData(r), len(r)).err()
}

//export vole_spi_configure
func configureSPI(bus uint8, frequency uint32, sck, sdo, sdi Pin, mode uint8, lsbFirst bool) status

//export vole_spi_frequency
func spiFrequency(bus uint8) uint32

//export vole_spi_transfer
//go:noescape
//vole:readonly w
func transferSPI(bus uint8, w *byte, wCount int, r *byte, rCount int) status

//export vole_spi_transfer_byte
//go:noescape
func transferSPIByte(bus uint8, c *byte) status
