package bits

// runtimeError is a runtime.Error.
type runtimeError string

func (runtimeError) RuntimeError()   {}
func (e runtimeError) Error() string { return string(e) }

var (
	overflowError error = runtimeError("runtime error: integer overflow")
	divideError   error = runtimeError("runtime error: integer divide by zero")
)
