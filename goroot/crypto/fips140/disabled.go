package fips140

func Enforced() bool              { return false }
func WithoutEnforcement(f func()) { f() }
