// Shell serves a command line on the console, with one command in Go and one in C++. Type help.
package main

import (
	"machine"
	"machine/shell"
)

//vole:command led Turn the LED's pin on or off
func led(args []string) {
	if len(args) != 1 || args[0] != "on" && args[0] != "off" {
		println("usage: led on|off")
		return
	}
	machine.LED.Set(args[0] == "on")
	println("the LED is", args[0])
}

func main() {
	machine.LED.Configure(machine.PinConfig{Mode: machine.PinOutput})
	shell.Run(machine.Serial)
}
