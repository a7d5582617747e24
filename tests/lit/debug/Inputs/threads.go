package main

import (
	"runtime/rt"
	"time"
)

var (
	level int
	never rt.Signal
)

func listen() {
	never.Wait() // line 14
}

func raise() {
	time.Sleep(time.Millisecond)
	level = 7
	println(level)
}

func main() {
	rt.NewThread(rt.Config{Priority: 1}).Go(listen)
	second := rt.NewThread(rt.Config{Priority: 1, Core: 1})
	second.Go(raise)
	time.Sleep(time.Second) // line 27
}
