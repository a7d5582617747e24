// An exported function hands C a pointer through a parameter, and C writes there.
package main

/*
typedef struct { int a, b; } pair;
extern void give(pair **out);
static void ask(void) { pair *p; give(&p); p->b = 9; }
*/
import "C"

var table = []C.pair{{1, 2}, {3, 4}}

//export give
func give(out **C.pair) { *out = &table[0] }

func main() {
	C.ask()
	println(table[0].b)
}
