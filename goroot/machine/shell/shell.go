//go:build vole.drivers

// Package shell serves a command line on a serial port.
//
// A command is a function with a comment that names it. The build finds it in any package:
//
//	//vole:command led Turn the LED on or off
//	func led(args []string) { ... }
//
// args leaves out the command's name.
package shell

import (
	"time"
	"unsafe"
)

// Port is what a shell needs of machine.Serial or a UART.
type Port interface {
	Write(data []byte) (n int, err error)
	ReadByte() (byte, error)
}

// Run serves the shell for ever. Commands run in the calling goroutine.
func Run(port Port) {
	read := func(c *byte) {
		for {
			var err error
			if *c, err = port.ReadByte(); err == nil {
				return
			}
			if waiter, ok := port.(interface{ WaitForInput() }); ok {
				waiter.WaitForInput()
			} else {
				time.Sleep(time.Millisecond)
			}
		}
	}
	// The driver's bytes may be on the stack, where a port must not keep them while it waits.
	buffer := make([]byte, 32)
	write := func(text *byte, count int) {
		for rest := unsafe.Slice(text, count); len(rest) > 0; {
			n := copy(buffer, rest)
			rest = rest[n:]
			port.Write(buffer[:n])
		}
	}
	serve(read, write)
}

//export vole_shell_serve
func serve(read func(*byte), write func(*byte, int))
