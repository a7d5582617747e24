//go:build rp2040

package machine

// usbSerial is the serial port that a USB host sees. What is written while no host listens is dropped, except
// for the first 128 bytes.
type usbSerial struct{ port }

var usbConsole = usbSerial{2}

// USBCDC is the USB serial port. Unless it is the console, Configure starts it.
var USBCDC Serialer = usbConsole

func (usbSerial) Configure(UARTConfig) error {
	startUSB()
	return nil
}

func (usbSerial) DTR() bool { return usbControlLines()&1 != 0 }
func (usbSerial) RTS() bool { return usbControlLines()&2 != 0 }

//export vole_usb_start
func startUSB()

//export vole_usb_control_lines
func usbControlLines() uint8
