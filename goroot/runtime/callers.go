package runtime

// Firmware carries no table of functions and lines, so each of these gives the answer that Go's API has for
// "not known". A debugger reads that information from the ELF file instead.

// Caller reports that the caller is not known.
func Caller(skip int) (pc uintptr, file string, line int, ok bool) { return 0, "", 0, false }

// Callers finds no frames.
func Callers(skip int, pc []uintptr) int { return 0 }

// Stack writes nothing.
func Stack(buf []byte, all bool) int { return 0 }

// Func describes a function. A nil *Func has no name and no position.
type Func struct{}

// FuncForPC returns nil.
func FuncForPC(pc uintptr) *Func { return nil }

func (*Func) Name() string                                { return "" }
func (*Func) Entry() uintptr                              { return 0 }
func (*Func) FileLine(pc uintptr) (file string, line int) { return "", 0 }

// Frame describes one call.
type Frame struct {
	PC       uintptr
	Func     *Func
	Function string
	File     string
	Line     int
	Entry    uintptr
}

// Frames is an empty sequence of frames.
type Frames struct{}

// CallersFrames returns an empty sequence.
func CallersFrames(callers []uintptr) *Frames { return &Frames{} }

// Next returns the zero Frame and false.
func (*Frames) Next() (frame Frame, more bool) { return Frame{}, false }
