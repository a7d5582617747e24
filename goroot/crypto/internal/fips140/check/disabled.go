// Package check would verify the module's integrity in FIPS mode, which is off.
package check

const Verified = false
