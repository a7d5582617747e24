package main

import (
	"sync"
	"time"
)

type Reading struct {
	sensor string
	values []int16
}

var lock sync.Mutex

func consume(id int, in chan Reading) {
	var scratch [4]byte
	window := scratch[:id]
	window[0] = byte(10 * id)
	r := <-in // line 19
	println(r.sensor, window[0])
}

func nap() {
	time.Sleep(time.Hour) // line 24
}

func contend() {
	lock.Lock() // line 28
}

func mean(r Reading, label string) int {
	sum := 0
	for _, v := range r.values {
		sum += int(v)
	}
	var none []string
	var err error
	println(label, len(none), err == nil) // line 38
	return sum / len(r.values)
}

func main() {
	in := make(chan Reading)
	lock.Lock()
	go consume(1, in)
	go consume(2, in)
	go nap()
	go contend()
	time.Sleep(time.Millisecond)
	go nap()
	r := Reading{"température", []int16{3, -4, 10}}
	println(mean(r, "a \"mean\"")) // line 52
	in <- r
	in <- r
	time.Sleep(time.Millisecond)
	println("done")
}
