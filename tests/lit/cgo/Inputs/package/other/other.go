package other

// static int own(void) { return 3; }
import "C"

// Own also uses malloc without its header, as Go allows.
func Own() int {
	cell := (*C.int)(C.malloc(C.sizeof_int))
	*cell = C.own()
	return int(*cell)
}
