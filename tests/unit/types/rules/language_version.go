//go:build go1.21

// A file may use only the features of its language version.
package p

type Set[T comparable] = map[T]bool // error 6: generic type alias requires go1.23 or later (this file is go1.21) [language-version]

func _(seq func(func() bool)) {
	_ = min(1, 2)
	_ = new(1)    // error 10: new of a value requires go1.26 or later (this file is go1.21) [language-version]
	for range 3 { // error 12: range over an integer requires go1.22 or later (this file is go1.21) [language-version]
	}
	for range seq { // error 12: range over a function requires go1.23 or later (this file is go1.21) [language-version]
	}
}
