package rand

import _ "unsafe" // for go:linkname

//go:linkname fatal runtime.fatal
func fatal(message string)
