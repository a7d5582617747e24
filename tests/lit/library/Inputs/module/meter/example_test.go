package meter_test

import (
	"fmt"

	"example.com/station/meter"
)

func ExampleUnit() {
	fmt.Println(meter.Unit)
	// Output: mV
}
