// C goes from a struct's first member to a pointer in another, and writes there.
package main

/*
typedef struct { int opcode; } header;
typedef struct { short l, r; } sample;
typedef struct { header h; sample *to; } request;
static void submit(header *h) { ((request *)h)->to->r = 9; }
*/
import "C"

var samples = []C.sample{{1, 2}, {3, 4}}

func main() {
	request := C.request{to: &samples[0]}
	C.submit(&request.h)
	println(samples[0].r)
}
