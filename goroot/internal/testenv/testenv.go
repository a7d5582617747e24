// Package testenv tells the library's own tests what this environment can do.
package testenv

import "testing"

// Builder is empty outside Go's own continuous integration.
func Builder() string { return "" }

func OptimizationOff() bool              { return false }
func SkipIfOptimizationOff(t testing.TB) {}
