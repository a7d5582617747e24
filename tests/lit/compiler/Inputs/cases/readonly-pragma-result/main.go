// A C function that only reads returns a pointer into its argument, and Go writes there.
package main

//export memchr
//vole:readonly s
func memchr(s *byte, c int32, n uintptr) *byte

var line = []byte{'k', 'e', 'y', '=', 'v'}

func main() {
	*memchr(&line[0], '=', 5) = ':'
	println(line[3])
}
