// Package godebug gives every GODEBUG setting its default, as firmware has no environment to change one.
package godebug

type Setting struct{}

// New returns nil, so that packages that declare settings need no initialiser and no memory.
func New(name string) *Setting { return nil }

func (*Setting) Value() string  { return "" }
func (*Setting) IncNonDefault() {}
