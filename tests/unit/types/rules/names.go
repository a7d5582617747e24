// Names are declared once, before or at package level, and are used.
package p

import (
	"sensor"
	unused "sensor" // error 2: "sensor" imported as unused and not used [unused-import]
)

type T int

var T bool // error 5: T redeclared in this block [redeclared]

var init = 1 // error 5: cannot declare init: it must be a function [init-declaration]

func init() int { return 0 } // error 6: func init must have no arguments and no return values [init-declaration]

func f(a, a int) { // error 11: a redeclared in this block [redeclared]
	var idle int // error 6: declared and not used: idle [unused-variable]
	idle = 1
	_ = missing              // error 6: undefined: missing [undefined]
	_ = _                    // error 6: cannot use _ as value or type [blank]
	_ = sensor.hidden        // error 13: name hidden not exported by package sensor [unexported]
	_ = sensor.Last.raw      // error 18: sensor.Last.raw undefined (type sensor.Reading does not export raw) [unexported]
	_ = sensor.Reading{1, 2} // error 24: implicit assignment to unexported field raw in struct literal of type sensor.Reading [unexported]
	_ = sensor.Last.Valeu    // error 18: sensor.Last.Valeu undefined (type sensor.Reading has no field or method Valeu) [no-member]
	var _ f                  // error 8: f is not a type [not-a-type]
	_ = T                    // error 6: T (type) is not an expression [not-a-value]
}

func (T) m() {}
func (T) m() {} // error 10: method T.m already declared at a.go:30 [redeclared]

func (sensor.Reading) n() {} // error 7: cannot define new methods on non-local type sensor.Reading [receiver]

//go:systemstack // error 1: //go:systemstack only allowed in runtime [misplaced-pragma]
func onSystemStack() {}

func inAssembly() // warning 6: missing function body [missing-body]

//export in_c
func inC()
