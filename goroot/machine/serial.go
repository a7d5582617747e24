//go:build vole.drivers

package machine

import (
	"errors"
	"unsafe"
)

// UARTConfig holds the settings of a serial port. Zeros stand for 115200 baud, the board's pins and no flow
// control.
type UARTConfig struct {
	BaudRate uint32
	TX       Pin
	RX       Pin
	RTS      Pin
	CTS      Pin
}

// UARTParity is the kind of parity bit.
type UARTParity uint8

const (
	ParityNone UARTParity = iota
	ParityEven
	ParityOdd
)

// Serialer is what a console can be.
type Serialer interface {
	WriteByte(c byte) error
	Write(data []byte) (n int, err error)
	Configure(config UARTConfig) error
	Buffered() int
	ReadByte() (byte, error)
	DTR() bool
	RTS() bool
}

var errNoInput = errors.New("machine: no byte has arrived")

// port has what UARTs and USB share. It indexes the driver's ports.
type port uint8

// Write returns once the last byte is queued.
func (p port) Write(data []byte) (n int, err error) {
	if s := writeSerial(p, unsafe.SliceData(data), len(data)); s != succeeded {
		return 0, s.err()
	}
	return len(data), nil
}

// WriteByte returns once the byte is queued.
func (p port) WriteByte(c byte) error { return writeSerial(p, &c, 1).err() }

// Read takes the bytes that have arrived, which may be none. It never waits.
func (p port) Read(data []byte) (n int, err error) {
	return readSerial(p, unsafe.SliceData(data), len(data)), nil
}

// ReadByte takes a byte, or fails if none has arrived. It never waits.
func (p port) ReadByte() (byte, error) {
	var c byte
	if readSerial(p, &c, 1) == 0 {
		return 0, errNoInput
	}
	return c, nil
}

// Buffered returns how many bytes have arrived and are not read yet.
func (p port) Buffered() int { return bufferedInSerial(p) }

// WaitForInput parks the goroutine until there is a byte to read.
func (p port) WaitForInput() { waitForSerial(p) }

// Flush returns once the last bit has left.
func (p port) Flush() { flushSerial(p) }

// inputQueue shows a port's input with the methods of a RingBuffer.
type inputQueue port

func (q inputQueue) Used() uint8       { return uint8(bufferedInSerial(port(q))) }
func (q inputQueue) Put(val byte) bool { return receiveInSerial(port(q), val) }

func (q inputQueue) Get() (c byte, ok bool) {
	ok = readSerial(port(q), &c, 1) != 0
	return c, ok
}

func (q inputQueue) Clear() {
	for range q.Used() {
		q.Get()
	}
}

// UART is a serial port, with a queue of 128 bytes each way.
type UART struct {
	port
	Buffer inputQueue
}

var (
	UART0       = &UART{0, 0}
	UART1       = &UART{1, 1}
	DefaultUART = UART0
)

// uartSettings stand apart from the UARTs, so that those stay constants. Zeros are the console's at reset.
var uartSettings [2]struct {
	config          UARTConfig
	fewerDataBits   uint8
	furtherStopBits uint8
	parity          UARTParity
}

func (uart *UART) apply(config UARTConfig, dataBits, stopBits uint8, parity UARTParity) error {
	if config.BaudRate == 0 {
		config.BaudRate = 115200
	}
	if config.TX == 0 && config.RX == 0 {
		config.TX, config.RX = defaultUARTPins(uart.port)
	}
	// Where pin 0 cannot serve, it was only left out.
	if config.RX == 0 && pinZeroOnlySends {
		config.RX = NoPin
	}
	if config.TX == 0 && pinZeroOnlySends && uart.port != 0 {
		config.TX = NoPin
	}
	if config.RTS == 0 {
		config.RTS = NoPin
	}
	if config.CTS == 0 {
		config.CTS = NoPin
	}
	s := configureUART(uart.port, config.BaudRate, config.TX, config.RX, config.RTS, config.CTS, dataBits, stopBits, parity)
	if s == succeeded {
		settings := &uartSettings[uart.port%2]
		settings.config, settings.parity = config, parity
		settings.fewerDataBits, settings.furtherStopBits = 8-dataBits, stopBits-1
	}
	return s.err()
}

// Configure starts the UART, with 8 data bits, no parity and one stop bit.
func (uart *UART) Configure(config UARTConfig) error { return uart.apply(config, 8, 1, ParityNone) }

// SetBaudRate changes the speed. One that the chip cannot make changes nothing.
func (uart *UART) SetBaudRate(br uint32) {
	settings := uartSettings[uart.port%2]
	settings.config.BaudRate = br
	uart.apply(settings.config, 8-settings.fewerDataBits, 1+settings.furtherStopBits, settings.parity)
}

// SetFormat changes how each byte is framed.
func (uart *UART) SetFormat(databits, stopbits uint8, parity UARTParity) error {
	return uart.apply(uartSettings[uart.port%2].config, databits, stopbits, parity)
}

// Receive adds a byte to the input, as if it had arrived.
func (uart *UART) Receive(data byte) { uart.Buffer.Put(data) }

// DTR is always true: a UART cannot tell whether anyone listens.
func (uart *UART) DTR() bool { return true }

// RTS is always true.
func (uart *UART) RTS() bool { return true }

// NullSerial is a console that drops its output and has no input.
type NullSerial struct{}

func (NullSerial) Configure(config UARTConfig) error { return nil }
func (NullSerial) WriteByte(b byte) error            { return nil }
func (NullSerial) Write(p []byte) (n int, err error) { return len(p), nil }
func (NullSerial) ReadByte() (byte, error)           { return 0, errNoInput }
func (NullSerial) Buffered() int                     { return 0 }

// InitSerial does nothing: start-up has started the console.
func InitSerial() {}

//export vole_uart_configure
func configureUART(p port, baud uint32, tx, rx, rts, cts Pin, dataBits, stopBits uint8, parity UARTParity) status

//export vole_serial_write
//go:noescape
//vole:readonly data
func writeSerial(p port, data *byte, count int) status

//export vole_serial_read
//go:noescape
func readSerial(p port, data *byte, count int) int

//export vole_serial_buffered
func bufferedInSerial(p port) int

//export vole_serial_wait
func waitForSerial(p port)

//export vole_serial_flush
func flushSerial(p port)

//export vole_serial_receive
func receiveInSerial(p port, c byte) bool
