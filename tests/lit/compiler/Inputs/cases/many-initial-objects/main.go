// An initialiser makes many small objects, which would not fit on the heap.
package main

var ps = func() (s []*int32) {
	s = make([]*int32, 16000)
	for i := range s {
		s[i] = new(int32)
		*s[i] = int32(i)
	}
	return
}()
var keep *[100]int

func main() {
	keep = new([100]int)
	t := 0
	for len(ps) > 0 {
		*ps[0]++
		t += int(*ps[0])
		ps = ps[1:]
	}
	println(t)
}
