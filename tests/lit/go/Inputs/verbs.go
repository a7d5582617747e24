package main

import (
	"errors"
	"fmt"
)

type point struct {
	X    int
	Name string
	Raw  []byte
}

type label int

func (l label) String() string   { return "é\n" }
func (l label) GoString() string { return "label!" }

func show(format string, value any) { fmt.Printf(format, value) }

func main() {
	for _, value := range []any{
		65, uint8(7), "a\"é", []byte("hi"), [2]byte{1, 2}, 1.5, true, nil, (*int)(nil), label(1),
		errors.New("e"), point{1, "p", []byte{9}}, map[string]int{"k": 1},
	} {
		show("FORMAT ", value)
	}
	fmt.Println()
}
