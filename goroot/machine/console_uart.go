//go:build serial.uart && vole.drivers

package machine

// Serial is the console, where printing goes too.
var Serial = DefaultUART
