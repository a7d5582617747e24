// Changes the UART's settings between writes, and reads more than its queue holds.
package main

import (
	"machine"
	"time"
)

func main() {
	uart := machine.DefaultUART
	println("before")
	println("bad settings:", uart.Configure(machine.UARTConfig{BaudRate: 1}) != nil,
		uart.Configure(machine.UARTConfig{TX: 99, RX: 98}) != nil, uart.SetFormat(3, 1, machine.ParityNone) != nil)
	count, sum := 0, 0
	for c := byte(0); c != '\n'; count++ {
		uart.WaitForInput()
		c, _ = uart.ReadByte()
		sum += int(c)
	}
	println("read:", count, sum)
	_, err := uart.ReadByte()
	println("empty:", err != nil, uart.Buffered())

	uart.SetBaudRate(9600)
	ticks := 0
	go func() {
		for ; ; ticks++ {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	var dots [240]byte
	for i := range dots {
		dots[i] = '.'
	}
	start := time.Now()
	uart.Write(dots[:])
	uart.Flush()
	println("\ncentiseconds:", (time.Since(start)+5*time.Millisecond)/(10*time.Millisecond), "others ran:", ticks > 5)
}
