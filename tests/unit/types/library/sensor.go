package sensor

type Reading struct {
	Value int
	raw   uint16
}

func (Reading) scale() int { return 1 }

var Last Reading

var hidden int

// Nothing reaches this function, so its error is never reported.
func Unreached() { missing() }
