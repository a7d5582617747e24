// A table that is larger than RAM points to one small variable, and has to stay in flash.
package main

type State struct{ n int }
type Step struct {
	level, a, b, c int32
	s              *State
}

var shared = &State{}
var steps = func() []Step {
	s := make([]Step, 15000)
	for i := range s {
		s[i].level = int32(i)
		s[i].s = shared
	}
	return s
}()
var sink *int

func main() {
	sink = new(int)
	shared = nil
	sum := 0
	for len(steps) > 0 {
		steps[0].s.n++
		sum += int(steps[0].level)
		steps = steps[1:]
	}
	println(sum)
}
