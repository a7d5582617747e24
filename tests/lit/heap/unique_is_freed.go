// Parsing an address keeps nothing.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: 10000
package main

import (
	"net/netip"
	"strconv"
)

func main() {
	good := 0
	for i := range 10000 {
		if _, err := netip.ParseAddr("fe80::1%if" + strconv.Itoa(i)); err == nil {
			good++
		}
	}
	println(good)
}
