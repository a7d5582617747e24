// Echo sends back what arrives on the board's UART, in capitals. The core sleeps until something does.
package main

import "machine"

func main() {
	uart := machine.DefaultUART
	if err := uart.Configure(machine.UARTConfig{BaudRate: 115200}); err != nil {
		panic(err)
	}
	var buffer [32]byte
	for {
		uart.WaitForInput()
		count, _ := uart.Read(buffer[:])
		for i, c := range buffer[:count] {
			if 'a' <= c && c <= 'z' {
				buffer[i] = c - 'a' + 'A'
			}
		}
		uart.Write(buffer[:count])
	}
}
