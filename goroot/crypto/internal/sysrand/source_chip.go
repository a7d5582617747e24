//go:build vole.drivers

package sysrand

import "unsafe"

//export vole_has_secure_random
func hasSecureRandom() bool

//export vole_fill_random
//go:noescape
func fillRandom(data *byte, count int)

func init() {
	if hasSecureRandom() {
		Source = func(b []byte) error {
			fillRandom(unsafe.SliceData(b), len(b))
			return nil
		}
	}
}
