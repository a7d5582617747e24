//go:build vole.drivers

package machine

import "unsafe"

const (
	TWI_FREQ_100KHZ = 100000
	TWI_FREQ_400KHZ = 400000
)

// I2CMode is the chip's role on the bus. Only I2CModeController is supported.
type I2CMode int

const (
	I2CModeController I2CMode = iota
	I2CModeTarget
)

// I2CConfig holds the settings of a bus. Zeros stand for 100 kHz and the board's pins.
type I2CConfig struct {
	Frequency uint32
	SDA, SCL  Pin
	Mode      I2CMode
}

// I2C is a bus of which the chip is the only controller.
type I2C struct{ index uint8 }

var i2cPins [i2cCount]struct{ sda, scl Pin }

// Configure starts the bus.
func (i2c *I2C) Configure(config I2CConfig) error {
	if config.Mode != I2CModeController {
		return ErrInvalidSetting
	}
	if config.Frequency == 0 {
		config.Frequency = 100 * KHz
	}
	if config.SDA == 0 && config.SCL == 0 {
		config.SDA, config.SCL = defaultI2CPins(i2c.index)
	}
	s := configureI2C(i2c.index, config.Frequency, config.SDA, config.SCL)
	if s == succeeded {
		pins := &i2cPins[i2c.index%i2cCount]
		pins.sda, pins.scl = config.SDA, config.SCL
	}
	return s.err()
}

// SetBaudRate changes the clock's frequency.
func (i2c *I2C) SetBaudRate(br uint32) error {
	pins := i2cPins[i2c.index%i2cCount]
	return i2c.Configure(I2CConfig{Frequency: br, SDA: pins.sda, SCL: pins.scl})
}

// Tx writes w, then fills r after a repeated start. With neither, it finds out whether the device is there.
func (i2c *I2C) Tx(addr uint16, w, r []byte) error {
	s := i2c.transfer(addr, w, r)
	if i2cCopiesWhole && s == tooLong {
		// DMA needs memory that is neither flash nor the stack.
		both := append(append([]byte(nil), w...), r...)
		s = i2c.transfer(addr, both[:len(w)], both[len(w):])
		copy(r, both[len(w):])
	}
	return s.err()
}

func (i2c *I2C) transfer(addr uint16, w, r []byte) status {
	return transferI2C(i2c.index, addr, unsafe.SliceData(w), len(w), unsafe.SliceData(r), len(r))
}

// ReadRegister fills data from a device's registers, from the given one on.
func (i2c *I2C) ReadRegister(address uint8, register uint8, data []byte) error {
	return i2c.Tx(uint16(address), unsafe.Slice(&register, 1), data)
}

// WriteRegister writes data to a device's registers, from the given one on. It allocates only for over 31 bytes.
func (i2c *I2C) WriteRegister(address uint8, register uint8, data []byte) error {
	short := [32]byte{register}
	return i2c.Tx(uint16(address), append(short[:1], data...), nil)
}

//export vole_i2c_configure
func configureI2C(bus uint8, frequency uint32, sda, scl Pin) status

//export vole_i2c_transfer
//go:noescape
//vole:readonly w
func transferI2C(bus uint8, address uint16, w *byte, wCount int, r *byte, rCount int) status
