//go:build pca10056

package machine

// The LEDs light, and the buttons are pressed, at the low level.
const (
	LED1 = P0_13
	LED2 = P0_14
	LED3 = P0_15
	LED4 = P0_16
	LED  = LED1

	BUTTON1 = P0_11
	BUTTON2 = P0_12
	BUTTON3 = P0_24
	BUTTON4 = P0_25
	BUTTON  = BUTTON1
)

// The analog pins of the Arduino header.
const (
	ADC0 = P0_03
	ADC1 = P0_04
	ADC2 = P0_28
	ADC3 = P0_29
	ADC4 = P0_30
	ADC5 = P0_31
)
