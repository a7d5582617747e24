// Go stores a pointer in memory that C returned, and C writes there.
package main

/*
struct sample { short l, r; };
static struct { struct sample *to; } the;
void *get_request(void) { return &the; }
void submit(void) { the.to->r = 9; }
*/
import "C"

type sample struct{ l, r int16 }
type request struct{ to *sample }

//export get_request
func getRequest() *request

//export submit
func submit()

var samples = []sample{{1, 2}, {3, 4}}

func main() {
	getRequest().to = &samples[0]
	submit()
	println(samples[0].r)
}
