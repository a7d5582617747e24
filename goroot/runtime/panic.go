package runtime

import (
	"internal/abi"
	"unsafe"
)

// Deferred calls run on top of the panicking stack, so nothing is unwound until a recover succeeds.
//
// recover works only in the function that a panic called directly. The panic notes the code that it is about
// to call. A function that contains recover claims the panic on entry if that note names it, and a wrapper
// that the compiler made passes the note on to the function that it wraps.

// deferFrame belongs to one running function that has a defer statement.
type deferFrame struct {
	outer  *deferFrame
	calls  *deferredCall // the next to run comes first
	panics *panicking    // those that were under way when the function was entered
	resume *resumePoint  // nil if none of the calls can recover
}

type deferredCall struct {
	next *deferredCall
	run  func()
}

type resumePoint [resumeWords]uint32

// panicking is a panic, or a Goexit, that is running deferred calls.
type panicking struct {
	outer     *panicking
	value     any
	print     func(any) // nil for Goexit
	expected  unsafe.Pointer
	recovered bool
	printing  bool
}

type goroutineLocals struct {
	frames *deferFrame
	panics *panicking
}

//export vole_go_locals
func currentLocals() *goroutineLocals

// markResume returns 0, and later 1 when resume is called. Only compiled code calls it.
//
//export vole_go_mark
//go:noescape
func markResume(point *resumePoint) int32

//export vole_go_resume
//go:noescape
func resume(point *resumePoint)

// exitAfterPanic ends the line, prints the trace and exits with status 2.
//
//export vole_die
func exitAfterPanic()

// reached reports whether other code reaches the function. A block that it guards costs nothing otherwise.
// The compiler provides it.
func reached(function any) bool

func pushFrame(frame *deferFrame) {
	g := currentLocals()
	frame.outer, frame.panics = g.frames, g.panics
	g.frames = (*deferFrame)(abi.NoEscape(unsafe.Pointer(frame)))
}

// popFrame runs the deferred calls of a function that is returning.
func popFrame(own *deferFrame) {
	frame := (*deferFrame)(abi.NoEscape(unsafe.Pointer(own)))
	for call := frame.calls; call != nil; call = frame.calls {
		frame.calls = call.next
		call.run()
	}
	currentLocals().frames = frame.outer
}

// unwind runs the goroutine's deferred calls. It returns only if none of them recovers.
func unwind(own *panicking) {
	p := (*panicking)(abi.NoEscape(unsafe.Pointer(own)))
	g := currentLocals()
	p.outer = g.panics
	g.panics = p
	for frame := g.frames; frame != nil; frame = frame.outer {
		g.frames = frame
		for call := frame.calls; call != nil; call = frame.calls {
			frame.calls = call.next
			if call.run != nil {
				p.expected = **(**unsafe.Pointer)(unsafe.Pointer(&call.run))
			}
			call.run()
			if reached(recoverPanic) {
				if p.recovered {
					resumeAt(frame)
				}
			}
		}
	}
	g.frames = nil
	// The panic is printed next, by its value's methods. If one of those panics, printing again would never end.
	for outer := p.outer; outer != nil; outer = outer.outer {
		if outer.printing {
			fatal("panic while printing panic value")
		}
	}
	p.printing = p.print != nil
}

// resumeAt abandons the panics that began inside the frame's function, and lets that function return.
func resumeAt(frame *deferFrame) {
	g := currentLocals()
	if reached(Goexit) {
		for p := g.panics; p != frame.panics; p = p.outer {
			if p.print == nil { // A Goexit cannot be recovered from.
				g.panics = p.outer
				Goexit()
			}
		}
	}
	g.panics = frame.panics
	resume(frame.resume)
}

// claimPanic returns the panic that called this code directly, or nil.
func claimPanic(code unsafe.Pointer) *panicking {
	p := currentLocals().panics
	if p == nil || p.expected != code {
		return nil
	}
	p.expected = nil
	return p
}

// forwardPanic lets the wrapped function recover whatever its wrapper could.
func forwardPanic(wrapper, wrapped unsafe.Pointer) {
	if p := currentLocals().panics; p != nil && p.expected == wrapper {
		p.expected = wrapped
	}
}

// reflectForwardPanic does the same for a function that reflect made, which calls this func value.
func reflectForwardPanic(stub, function unsafe.Pointer) {
	if reached(recoverPanic) {
		if function != nil {
			forwardPanic(stub, *(*unsafe.Pointer)(function))
		}
	}
}

func recoverPanic(claimed *panicking) any {
	if claimed == nil || claimed != currentLocals().panics || claimed.recovered || claimed.print == nil {
		return nil
	}
	claimed.recovered = true
	return claimed.value
}

// Goexit ends the goroutine that calls it, after running its deferred calls.
func Goexit() {
	var exit panicking
	unwind(&exit)
	exitGoroutine()
}

// raise panics. The caller says how to print the value, so that only the ways in use are linked.
func raise(value any, print func(any)) {
	p := panicking{value: abi.Escape(value), print: print} // A recover outlives the frames in between.
	if reached(pushFrame) {
		unwind(&p)
	}
	printPanics(&p)
	die()
}

// printPanics prints the oldest first. It does not recurse, so that the stack has a bound.
func printPanics(newest *panicking) {
	if reached(pushFrame) {
		for printed := (*panicking)(nil); ; {
			next := newest
			for p := newest; p != printed; p = p.outer {
				if p.print != nil {
					next = p
				}
			}
			if next == newest {
				break
			}
			printPanic(next)
			printstring("\n\t")
			printed = next
		}
	}
	printPanic(newest)
}

func printPanic(p *panicking) {
	printstring("panic: ")
	p.print(p.value)
	if p.recovered {
		printstring(" [recovered]")
	}
}

func die() {
	for {
		exitAfterPanic()
	}
}

// fatal stops the program without running deferred calls.
func fatal(message string) {
	printstring("fatal error: ")
	printstring(message)
	die()
}

// The panic statement calls one of the next three, by the static type of its operand.

func panicString(message string) {
	if reached(pushFrame) {
		raise(message, func(value any) {
			text, _ := value.(string)
			printstring(text)
		})
	}
	printstring("panic: ")
	printstring(message)
	die()
}

func panicError(err error) {
	if err == nil {
		err = new(PanicNilError)
	}
	raise(err, printError)
}

func panicValue(value any) {
	if value == nil {
		value = new(PanicNilError)
	}
	raise(value, printAnyPanic)
}

func printError(value any) {
	if err, ok := value.(error); ok {
		printstring(err.Error())
	}
}

func printAnyPanic(value any) {
	switch v := value.(type) {
	case error:
		printstring(v.Error())
	case interface{ String() string }:
		printstring(v.String())
	case string:
		printstring(v)
	default:
		printByKind(value)
	}
}

// printByKind prints a number, boolean or string as Go does, and only the type and address of the rest.
func printByKind(value any) {
	box := (*abi.Iface)(unsafe.Pointer(&value))
	t, data := box.Type, box.Data
	if t.Size_ <= unsafe.Sizeof(data) {
		data = unsafe.Pointer(&box.Data)
	}
	if t.Kind_ > abi.Complex128 && t.Kind_ != abi.String {
		print("(", typeText(t), ") ", box.Data)
		return
	}
	defined := t.Uncommon != nil && t.Uncommon.PkgPath != nil
	if defined {
		print(typeText(t), "(")
	}
	switch kind := t.Kind_; {
	case kind == abi.String:
		print(`"`, *(*string)(data), `"`)
	case kind == abi.Bool:
		print(*(*bool)(data))
	case kind == abi.Int64:
		print(*(*int64)(data))
	case kind == abi.Uint64:
		print(*(*uint64)(data))
	case kind < abi.Int64:
		spare := 32 - 8*t.Size_
		print(*(*int32)(data) << spare >> spare)
	case kind <= abi.Uintptr:
		print(*(*uint32)(data))
	default:
		printFloating(value)
	}
	if defined {
		print(")")
	}
}

// printFloating costs the code that formats floats only if the program puts one in an interface.
func printFloating(value any) {
	switch v := value.(type) {
	case float32:
		print(v)
	case float64:
		print(v)
	case complex64:
		print(v)
	case complex128:
		print(v)
	default:
		print((*abi.Iface)(unsafe.Pointer(&value)).Data)
	}
}
