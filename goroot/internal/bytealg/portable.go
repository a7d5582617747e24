package bytealg

import "unsafe"

// MaxLen is zero because there is no vector search. As a constant, it lets the code for one be dropped.
const MaxLen = 0

func view(b []byte) string { return *(*string)(unsafe.Pointer(&b)) }

func Compare(a, b []byte) int        { return CompareString(view(a), view(b)) }
func Count(b []byte, c byte) int     { return CountString(view(b), c) }
func IndexByte(b []byte, c byte) int { return IndexByteString(view(b), c) }

func CompareString(a, b string) int {
	for i := 0; i < len(a) && i < len(b); i++ {
		if a[i] != b[i] {
			return sign(int(a[i]) - int(b[i]))
		}
	}
	return sign(len(a) - len(b))
}

func sign(n int) int { return min(max(n, -1), 1) }

func CountString(s string, c byte) (count int) {
	for i := range len(s) {
		if s[i] == c {
			count++
		}
	}
	return count
}

func IndexByteString(s string, c byte) int {
	for i := range len(s) {
		if s[i] == c {
			return i
		}
	}
	return -1
}

// MakeNoZero may give more capacity than was asked for: the heap rounds sizes up in any case.
func MakeNoZero(n int) []byte { return make([]byte, n, max(n, (n+7)&^7)) }
