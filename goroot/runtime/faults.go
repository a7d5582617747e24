package runtime

import (
	"internal/abi"
	"unsafe"
)

// Compiled code calls these when a check fails. A program without defer has no use for the error value, so it
// only prints the message, and needs no heap for that.

// Error is the type of every run-time fault.
type Error interface {
	error

	// RuntimeError does nothing. It sets run-time faults apart from other errors.
	RuntimeError()
}

const faultPrefix = "runtime error: "

type errorString string

func (errorString) RuntimeError()   {}
func (e errorString) Error() string { return faultPrefix + string(e) }

type plainError string

func (plainError) RuntimeError()   {}
func (e plainError) Error() string { return string(e) }

// PanicNilError is what panic(nil) panics with.
type PanicNilError struct{ _ [0]*PanicNilError }

func (*PanicNilError) RuntimeError() {}
func (*PanicNilError) Error() string { return "panic called with nil argument" }

func panicRuntime(message string) {
	if reached(recoverPanic) {
		raise(errorString(message), printError)
	}
	dieOfFault(faultPrefix, message)
}

func panicPlain(message string) {
	if reached(recoverPanic) {
		raise(plainError(message), printError)
	}
	dieOfFault("", message)
}

// dieOfFault ends a program that has no recover. Its deferred calls still run.
func dieOfFault(prefix, message string) {
	if reached(pushFrame) {
		var p panicking
		unwind(&p)
	}
	printstring("panic: ")
	printstring(prefix)
	printstring(message)
	die()
}

func panicNil()          { panicRuntime("invalid memory address or nil pointer dereference") }
func panicDivide()       { panicRuntime("integer divide by zero") }
func panicShift()        { panicRuntime("negative shift amount") }
func panicMakeLength()   { panicRuntime("makeslice: len out of range") }
func panicMakeCapacity() { panicRuntime("makeslice: cap out of range") }
func panicMakeChannel()  { panicPlain("makechan: size out of range") }
func panicSliceLength()  { panicRuntime("unsafe.Slice: len out of range") }
func panicSliceNil()     { panicRuntime("unsafe.Slice: ptr is nil and len is not zero") }
func panicStringLength() { panicRuntime("unsafe.String: len out of range") }
func panicStringNil()    { panicRuntime("unsafe.String: ptr is nil and len is not zero") }
func panicGoNil()        { fatal("go of nil func value") }
func panicRangeRecovered() {
	panicRuntime("range function recovered a loop body panic and did not resume panicking")
}

// panicRangeState is called when an iterator calls a loop body that is not ready for it.
func panicRangeState(state int) {
	const running, left = 1, 2 // as the compiler numbers them
	switch state {
	case running:
		panicRuntime("range function continued iteration after loop body panic")
	case left:
		panicRuntime("range function continued iteration after function for loop body returned false")
	}
	panicRuntime("range function continued iteration after whole loop exit")
}

func panicArrayConversion(arrayLength, sliceLength int) {
	var m faultMessage
	m.add("cannot convert slice with length ")
	m.addNumber(uint32(sliceLength))
	m.add(" to array or pointer to array with length ")
	m.addNumber(uint32(arrayLength))
	m.raise()
}

// panicBounds reports that x is out of range. The form is as in "[:x] with capacity y".
func panicBounds(x uint32, signed bool, y int, form string) {
	var number faultMessage
	if signed && int32(x) < 0 {
		number.addByte('-')
		x = -x
	}
	number.addNumber(x)
	raiseBounds(number.text(), y, form)
}

func panicWideBounds(x uint64, signed bool, y int, form string) {
	var number faultMessage
	if signed && int64(x) < 0 {
		number.addByte('-')
		x = -x
	}
	number.addWideNumber(x)
	raiseBounds(number.text(), y, form)
}

// raiseBounds puts the numbers in place of the x and y that follow the form's opening bracket.
// Neither it nor a faultMessage checks bounds: the call graph would have a ring, and the stack no bound.
//
//go:nobounds
func raiseBounds(x string, y int, form string) {
	var m faultMessage
	if form[0] == '[' {
		m.add("slice bounds out of range ")
	}
	negative, previous := x[0] == '-', byte(0)
	for i := range len(form) {
		c := form[i]
		inWord := previous >= 'a'
		previous = c
		switch {
		case c == 'x' && !inWord:
			m.add(x)
		case c == 'y' && !inWord:
			if !negative {
				m.addNumber(uint32(y))
			}
		default:
			m.addByte(c)
		}
		if c == ']' && negative {
			break
		}
	}
	m.raise()
}

// faultMessage builds a short text without the heap.
type faultMessage struct {
	length uint
	bytes  [112]byte
}

//go:nobounds
func (m *faultMessage) addByte(c byte) {
	if m.length < uint(len(m.bytes)) {
		m.bytes[m.length] = c
		m.length++
	}
}

//go:nobounds
func (m *faultMessage) add(text string) {
	for i := range len(text) {
		m.addByte(text[i])
	}
}

// addNumber neither divides nor recurses, either of which every program would pay for.
func (m *faultMessage) addNumber(n uint32) {
	whole := n | 1 // zero has a digit too
	for zeros := 9; zeros >= 0; zeros-- {
		unit := uint32(1)
		for range zeros {
			unit *= 10
		}
		if unit > whole {
			continue
		}
		digit := byte('0')
		for ; n >= unit; n -= unit {
			digit++
		}
		m.addByte(digit)
	}
}

//go:nobounds
func (m *faultMessage) addWideNumber(n uint64) {
	var digits [20]byte
	first := len(digits)
	for first == len(digits) || n != 0 {
		var tens uint64
		for bit := uint64(1) << 60; bit != 0; bit >>= 1 {
			if n >= 10*bit {
				n -= 10 * bit
				tens |= bit
			}
		}
		first--
		digits[first], n = '0'+byte(n), tens
	}
	for _, digit := range digits[first:] {
		m.addByte(digit)
	}
}

func (m *faultMessage) text() string {
	return uncheckedString(abi.NoEscape(unsafe.Pointer(&m.bytes)), int(m.length))
}

//go:nobounds
func (m *faultMessage) raise() {
	if reached(recoverPanic) {
		panicRuntime(string(m.bytes[:m.length]))
	}
	dieOfFault(faultPrefix, m.text())
}

func uncheckedString(data unsafe.Pointer, length int) string {
	header := struct {
		data   unsafe.Pointer
		length int
	}{data, length}
	return *(*string)(unsafe.Pointer(&header))
}

// TypeAssertionError explains a failed type assertion.
type TypeAssertionError struct {
	from     string // the static type of the operand
	dynamic  *abi.Type
	asserted string
	missing  string // a method that the dynamic type lacks
}

func (*TypeAssertionError) RuntimeError() {}

func (e *TypeAssertionError) Error() string {
	const prefix = "interface conversion: "
	if e.dynamic == nil {
		return prefix + e.from + " is nil, not " + e.asserted
	}
	dynamic := typeText(e.dynamic)
	if e.missing != "" {
		return prefix + dynamic + " is not " + e.asserted + ": missing method " + e.missing
	}
	message := prefix + e.from + " is " + dynamic + ", not " + e.asserted
	if dynamic == e.asserted {
		message += " (types from different scopes)"
	}
	return message
}

// assertion is what the compiler records of a type assertion that may panic.
type assertion struct{ from, asserted string }

func panicAssertion(dynamic *abi.Type, site *assertion) { panicMissingMethod(dynamic, site, "") }

func panicMissingMethod(dynamic *abi.Type, site *assertion, missing string) {
	err := TypeAssertionError{site.from, dynamic, site.asserted, missing}
	if reached(recoverPanic) {
		escaped := err
		raise(&escaped, printError)
	}
	dieOfFault("", err.Error())
}

func typeText(t *abi.Type) string {
	at, length := unsafe.Pointer(t.Text), 0
	for shift := uint(0); ; shift += 7 {
		b := *(*byte)(at)
		at = unsafe.Add(at, 1)
		length |= int(b&0x7f) << shift
		if b < 0x80 {
			return uncheckedString(at, length)
		}
	}
}

// Breakpoint stops the program, as it does in Go when no debugger is attached.
func Breakpoint() { fatal("breakpoint") }
