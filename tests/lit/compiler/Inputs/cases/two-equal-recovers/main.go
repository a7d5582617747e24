// A panic knows a deferred call by its code's address, so two equal functions that recover must not be merged.
package main

//go:noinline
func fail() { panic("boom") }

//go:noinline
func a() { defer func() { recover() }(); fail() }

//go:noinline
func b() { defer func() { recover() }(); println("b"); fail() }

func main() { a(); b(); println("ok") }
