// Dies in the way that the first byte of input names.
package main

import (
	"os"
	"runtime/volatile"
	"unsafe"
)

type Sensor struct {
	readings []int
	next     *Sensor
}

//go:noinline
func (s *Sensor) at(i int) int {
	return s.readings[i] // line 17
}

func total(s *Sensor, n int) (sum int) {
	for i := range n {
		sum += s.at(i) // line 22
	}
	return sum
}

//go:noinline
func either(a, b *Sensor) int {
	println(len(a.readings)) // line 29
	return len(b.readings)   // line 30
}

func worker(s *Sensor, n int, done chan int) {
	done <- total(s, n) // line 34
}

//go:noinline
func poke(address uintptr) {
	volatile.StoreUint32((*uint32)(unsafe.Pointer(address)), 1) // line 39
}

//go:noinline
func descend(depth int) int {
	if depth == -1 {
		return 0
	}
	return descend(depth+1) ^ descend(depth+2) // line 47
}

func main() {
	var how [1]byte
	os.Stdin.Read(how[:])
	n := int(how[0])
	s := &Sensor{readings: make([]int, n/32)}
	switch n {
	case 'i':
		println(total(s, n)) // line 57
	case 'n':
		s.next = &Sensor{}
		println(either(s, s.next))
		t := s.next
		println(either(t.next, t), either(t, t.next)) // line 62
	case 'g':
		done := make(chan int)
		go worker(s, n, done)
		<-done
	case 'd':
		defer func() {
			panic("second") // line 69
		}()
		panic("first\nin two lines") // line 71
	case 'f':
		poke(0xF0000000 + uintptr(n-'f')) // line 73
	case 'o':
		println(descend(n))
	case 'w':
		<-make(chan int) // line 77
	}
	println("alive")
}
