package runtime

import (
	"internal/abi"
	"unsafe"
)

//export vole_console_write
//go:noescape
//vole:readonly text
func consoleWrite(text unsafe.Pointer, length uintptr)

func printstring(s string) { consoleWrite(stringData(s), uintptr(len(s))) }
func printbyte(c byte)     { consoleWrite(unsafe.Pointer(&c), 1) }
func printspace()          { printbyte(' ') }
func printnewline()        { printbyte('\n') }

func printbool(b bool) {
	if b {
		printstring("true")
	} else {
		printstring("false")
	}
}

// Numbers are written by the code that fault messages need anyway.

func printuint32(n uint32) {
	var digits faultMessage
	digits.addNumber(n)
	printstring(digits.text())
}

func printuint64(n uint64) {
	var digits faultMessage
	digits.addWideNumber(n)
	printstring(digits.text())
}

func printint32(n int32) {
	if n < 0 {
		printbyte('-')
		n = -n
	}
	printuint32(uint32(n))
}

func printint64(n int64) {
	if n < 0 {
		printbyte('-')
		n = -n
	}
	printuint64(uint64(n))
}

func printpointer(p unsafe.Pointer) {
	printstring("0x")
	printHex(uintptr(p))
}

func printHex(n uintptr) {
	shift := uint(28)
	for shift > 0 && n>>shift == 0 {
		shift -= 4
	}
	for ; shift < 32; shift -= 4 {
		printbyte(byteAt(stringData("0123456789abcdef"), n>>shift&15))
	}
}

func printslice(data unsafe.Pointer, length, capacity int) {
	print("[", length, "/", capacity, "]", data)
}

func printiface(value any) {
	box := (*abi.Iface)(unsafe.Pointer(&value))
	print("(", unsafe.Pointer(box.Type), ",", box.Data, ")")
}
