package runtime

import (
	"internal/abi"
	"unsafe"
)

// A struct type that reflect.StructOf makes has no code for the methods of its embedded field. So in a program that
// reaches these two functions, compiled code passes each interface through them before it looks for a method.

// promotedType returns the type whose methods this one has.
func promotedType(t *abi.Type) *abi.Type {
	for t != nil && t.Flags&abi.FlagPromotes != 0 {
		t = (*abi.PromotingType)(unsafe.Pointer(t)).Embedded
	}
	return t
}

// promotedValue returns the value that is the receiver of this one's methods.
func promotedValue(value abi.Iface) abi.Iface {
	for value.Type != nil && value.Type.Flags&abi.FlagPromotes != 0 {
		t := (*abi.PromotingType)(unsafe.Pointer(value.Type))
		whole := value
		field := unsafe.Add(valueIn(&whole), t.Offset)
		switch {
		case t.Embedded.Kind_ == abi.Interface:
			value = *(*abi.Iface)(field)
		case t.Embedded.IsInline():
			value = abi.Iface{Type: t.Embedded}
			memmove(unsafe.Pointer(&value.Data), field, t.Embedded.Size_)
		default:
			value = abi.Iface{Type: t.Embedded, Data: unsafe.Add(whole.Data, t.Offset)}
		}
	}
	return value
}

// reflectUsePromotion makes the two reachable.
func reflectUsePromotion() {
	promotedType(nil)
	promotedValue(abi.Iface{})
}
