// Reads a voltage, and makes a wave on pin 2.
package main

import (
	"machine"
	"time"
)

func main() {
	time.Sleep(15 * time.Millisecond) // for a USB host
	machine.InitADC()
	adc := machine.ADC{Pin: machine.ADC0}
	println("adc:", adc.Configure(machine.ADCConfig{}) == nil, machine.ADC{Pin: 7}.Configure(machine.ADCConfig{}) == nil)
	println("percent:", (int(adc.Get())*100+0x8000)>>16)

	pwm := machine.PWM1
	if machine.Device == "BL602" {
		pwm = machine.PWM2
	}
	println("too long:", pwm.Configure(machine.PWMConfig{Period: 1e12}) != nil)
	for _, period := range []uint64{1e3, 20e6, 250e6, 1e6} {
		err := pwm.Configure(machine.PWMConfig{Period: period})
		println("period:", err == nil, pwm.Period() >= period-period/100 && pwm.Period() <= period+period/100)
	}
	channel, err := pwm.Channel(2)
	println("channel:", err == nil)
	// The longest period has to run out first.
	time.Sleep(300 * time.Millisecond)
	pwm.Set(channel, pwm.Top()/4)
	time.Sleep(5 * time.Millisecond)
	pwm.Set(channel, pwm.Top())
	time.Sleep(5 * time.Millisecond)
	println("done")
}
