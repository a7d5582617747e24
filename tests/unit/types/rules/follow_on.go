// One mistake gives one error.
package p

type Broken struct {
	missing          // error 2: undefined: missing [undefined]
	list    []absent // error 12: undefined: absent [undefined]
}

func f(b Broken) int {
	x := unknown() // error 7: undefined: unknown [undefined]
	y, z := x.field, b.promoted
	var _ interface{ method() } = b
	b.list = 3
	for i, v := range y {
	}
	return x + 1
}
