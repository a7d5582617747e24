//go:build serial.usb && vole.drivers

package machine

// Serial is the console, where printing goes too.
var Serial Serialer = usbConsole
