// Uses what package machine has on this chip alone.
package main

import (
	"device/rp"
	"machine"
	"time"
)

var rings int

func main() {
	channel, _ := machine.ADC{Pin: machine.ADC2}.GetADCChannel()
	pin, _ := channel.Pin()
	_, err := machine.ADC{Pin: 5}.GetADCChannel()
	println("adc:", channel, pin, channel.Configure(machine.ADCConfig{}) == nil, err != nil)

	pwm := machine.PWM3
	pwm.Configure(machine.PWMConfig{})
	pwm.SetTop(1000)
	running := pwm.IsEnabled()
	pwm.Enable(false)
	pwm.SetCounter(77)
	println("pwm:", running, pwm.IsEnabled(), pwm.Top(), pwm.Period(), pwm.Counter())

	println("one way:", machine.UART1.Configure(machine.UARTConfig{TX: 4}) == nil, machine.UART1.Configure(machine.UARTConfig{RX: 5}) == nil)
	const flowControl = rp.UART0_UARTCR_RTSEN | rp.UART0_UARTCR_CTSEN
	wrong := machine.UART1.Configure(machine.UARTConfig{RTS: 10, CTS: 11})
	machine.UART1.Configure(machine.UARTConfig{RTS: 11, CTS: 10})
	println("flow control:", wrong != nil, rp.UART1.UARTCR.Get()&flowControl == flowControl, rp.UART0.UARTCR.HasBits(flowControl))

	println("too long:", machine.RTC.SetInterrupt(100_000, false, func() {}) == machine.ErrRtcDelayTooLarge)
	count := func(delay uint32, repeat bool, seconds time.Duration) int {
		rings = 0
		machine.RTC.SetInterrupt(delay, repeat, func() { rings++ })
		time.Sleep(seconds*time.Second + time.Second/2)
		return rings
	}
	println("rings:", count(2, true, 9), count(0, true, 9), count(2, false, 9), count(5000, false, 4999), count(5000, true, 10_000))
}
