package reflect

import "strconv"

// Kind is the sort of type that a Type is.
type Kind uint

const (
	Invalid Kind = iota
	Bool
	Int
	Int8
	Int16
	Int32
	Int64
	Uint
	Uint8
	Uint16
	Uint32
	Uint64
	Uintptr
	Float32
	Float64
	Complex64
	Complex128
	Array
	Chan
	Func
	Interface
	Map
	Pointer
	Slice
	String
	Struct
	UnsafePointer
)

// Ptr is the old name of Pointer.
const Ptr = Pointer

// One string takes a third of the flash that a table of strings would.
const kindNames = "invalid bool int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 " +
	"float64 complex64 complex128 array chan func interface map ptr slice string struct unsafe.Pointer "

func (k Kind) String() string {
	start, left := 0, k
	for end := range len(kindNames) {
		if kindNames[end] == ' ' {
			if left == 0 {
				return kindNames[start:end]
			}
			start, left = end+1, left-1
		}
	}
	return "kind" + strconv.Itoa(int(k))
}

// kindSet has a bit for each Kind.
type kindSet uint32

const (
	signedKinds   kindSet = 1<<Int | 1<<Int8 | 1<<Int16 | 1<<Int32 | 1<<Int64
	unsignedKinds kindSet = 1<<Uint | 1<<Uint8 | 1<<Uint16 | 1<<Uint32 | 1<<Uint64 | 1<<Uintptr
	floatKinds    kindSet = 1<<Float32 | 1<<Float64
	complexKinds  kindSet = 1<<Complex64 | 1<<Complex128
	integerKinds          = signedKinds | unsignedKinds
	pointerKinds  kindSet = 1<<Chan | 1<<Func | 1<<Map | 1<<Pointer | 1<<UnsafePointer
)

func (s kindSet) has(k Kind) bool { return s>>(k&31)&1 != 0 }

// ChanDir is the direction of a channel type.
type ChanDir int

const (
	RecvDir ChanDir = 1 << iota
	SendDir
	BothDir = RecvDir | SendDir
)

func (d ChanDir) String() string {
	switch d {
	case RecvDir:
		return "<-chan"
	case SendDir:
		return "chan<-"
	case BothDir:
		return "chan"
	}
	return "ChanDir" + strconv.Itoa(int(d))
}
