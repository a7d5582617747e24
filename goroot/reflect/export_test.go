package reflect

// What Go's tests of this package need from inside it.

func MakeRO(v Value) Value {
	v.flag |= flagUnexported
	return v
}

func IsRO(v Value) bool { return v.flag&flagUnexported != 0 }

// Types whose unexported fields belong to another package than the tests.
type (
	Buffer         struct{ buf []byte }
	OtherPkgFields struct{ OtherExported, otherUnexported int }
)
