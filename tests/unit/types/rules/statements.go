// Statements, and the branches between them.
package p

func _(n int, c chan int, e any, seq func(func(int) bool)) (result int) {
	n + 1        // error 2: n + 1 (value of type int) is not used [unused-value]
	n := 1       // error 4: no new variables on left side of := [short-declaration]
	n, _ = 1     // error 2: assignment mismatch: 2 variables but 1 value [assignment-count]
	defer len(c) // error 8: defer discards result of len(c) (value of type int) [unused-value]
	go int(n)    // error 5: go requires function call, not conversion int(n) (value of type int) [not-a-call]
	if n {       // error 5: non-boolean condition in if statement [non-boolean-condition]
	}
	for range 1.5 { // error 12: cannot range over 1.5 (untyped float constant) [invalid-range]
	}
	for _, _ = range seq { // error 9: range over seq (variable of type func(func(int) bool)) permits 1 iteration variable [invalid-range]
	}
	switch n {
	case 1, 1: // error 10: duplicate case 1 (constant of type int) in expression switch [duplicate-case]
		fallthrough // error 3: cannot fallthrough final case in switch [misplaced-branch]
	}
	switch e.(type) {
	case int, int: // error 12: duplicate case int in type switch [duplicate-case]
	}
	select {
	case println(): // error 7: select case must be receive, send or assign recv [invalid-select]
	}
	if result := 1; result > 0 {
		return // error 3: result parameter result not in scope at return [shadowed-result]
	}
	return 1, 2 // error 12: too many return values: have 2, want 1 [return-count]
}

func _() int {
idle: // error 1: label idle defined and not used [unused-label]
	for {
		break
	}
} // error 1: missing return [missing-return]

func _() int {
	goto over // error 7: goto over jumps over variable declaration at line 41 [invalid-goto]
	x := 1
over:
	goto inside // error 7: goto inside jumps into a block [invalid-goto]
	for {
	inside:
		switch {
		case x > 0:
			break
		}
		func() {
			continue // error 4: continue is not in a loop [misplaced-branch]
		}()
	}
}
