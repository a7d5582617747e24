// Package fips140 says, in constants, that FIPS 140-3 mode is off, so that its self-tests take no flash.
package fips140

import "errors"

const Enabled = false

func Supported() error { return errors.New("FIPS 140-3 mode is not supported on this target") }
func Name() string     { return "Go Cryptographic Module" }
func Version() string  { return "latest" }

// Self-tests run only in FIPS mode.

func CAST(name string, test func() error) {}
func PCT(name string, test func() error)  {}

// Nothing is an approved service outside FIPS mode.

func RecordApproved()        {}
func RecordNonApproved()     {}
func ResetServiceIndicator() {}
func ServiceIndicator() bool { return false }
