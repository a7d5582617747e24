package strconv

// WrongPowers lists the exponents for which pow10 differs from Go's table.
func WrongPowers() (wrong []int) {
	for i, want := range pow10Tab {
		if got, _, _ := pow10(pow10Min + i); got != want {
			wrong = append(wrong, pow10Min+i)
		}
	}
	return wrong
}
