// Our small case tables give what Go's code makes of its own table, for every rune.
// RUN: %run -target=riscv-qemu %s | FileCheck %s
package main

import "unicode"

func main() {
	full := unicode.SpecialCase(unicode.CaseRanges)
	covered := 0
	var folds uint32
	for r, next := rune(-2), 0; r <= 0x20002; r++ {
		if next < len(full) && r > rune(full[next].Hi) {
			next++
		}
		want := [3]rune{r, r, r}
		if next < len(full) && r >= rune(full[next].Lo) {
			want = [3]rune{full.ToUpper(r), full.ToLower(r), full.ToTitle(r)}
			covered++
		}
		if want != [3]rune{unicode.ToUpper(r), unicode.ToLower(r), unicode.ToTitle(r)} {
			println("wrong", r)
		}
		folds = folds*31 + uint32(unicode.SimpleFold(r))
	}
	// The output of Go itself.
	// CHECK-NOT: wrong
	// CHECK: 2879 3745010672 65533 65533 2147483647 -2147483648
	println(covered, folds, unicode.To(3, 'a'), unicode.To(-1, 'a'), unicode.ToUpper(1<<31-1), unicode.SimpleFold(-1<<31))
}
