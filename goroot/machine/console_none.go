//go:build serial.none && vole.drivers

package machine

// Serial is the console, where printing goes too.
var Serial = NullSerial{}
