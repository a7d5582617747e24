package main

import (
	"embed"
	"io/fs"
	"unsafe"
)

var version = "unset"

//go:embed files/greeting.txt
var text string

//go:embed files/greeting.txt
var bytes []byte

//go:embed files
var files embed.FS

//go:align 256
var aligned [3]byte

//go:linkname less runtime.stringLess
func less(a, b string) bool

func main() {
	bytes[0] -= 'a' - 'A'
	println(version, text, string(bytes))
	fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if content, err := files.ReadFile(path); err == nil {
			println(path, string(content))
		}
		return err
	})
	println("aligned", uintptr(unsafe.Pointer(&aligned))%256 == 0, "linked", less("a", "b"))
}
