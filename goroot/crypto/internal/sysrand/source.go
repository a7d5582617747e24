// Package sysrand reads the chip's random number generator.
package sysrand

import _ "unsafe" // for go:linkname

// Source fills a buffer with bytes that are fit for secrets. It is nil on chips that cannot.
var Source func(b []byte) error

//go:linkname fatal runtime.fatal
func fatal(message string)

// Read stops the program rather than give predictable bytes.
func Read(b []byte) {
	if Source == nil {
		fatal("crypto/rand: this target has no source of secure random numbers")
	}
	if Source(b) != nil {
		fatal("crypto/rand: the chip's random number generator failed")
	}
}
