// Asks the emulator which of two statuses are errors.
package main

import (
	"device/arm"
	"unsafe"
)

func isError(status int) bool {
	return arm.SemihostingCall(arm.SemihostingIsError, uintptr(unsafe.Pointer(&status))) != 0
}

func main() { println(isError(-1), isError(0)) }
