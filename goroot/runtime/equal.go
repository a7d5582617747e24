package runtime

import (
	"internal/abi"
	"unsafe"
)

func bytesEqual(a, b unsafe.Pointer, size uintptr) bool {
	for ; size >= 4; size -= 4 {
		if wordAt(a, size-4) != wordAt(b, size-4) {
			return false
		}
	}
	for ; size > 0; size-- {
		if byteAt(a, size-1) != byteAt(b, size-1) {
			return false
		}
	}
	return true
}

func stepAfter(step *abi.Step, count uint32) *abi.Step {
	return (*abi.Step)(unsafe.Add(unsafe.Pointer(step), uintptr(count)*unsafe.Sizeof(*step)))
}

// planItem is one step of a plan, decoded: count things of one kind, stride bytes apart.
type planItem struct {
	kind                  uint8
	offset, count, stride uintptr
	nested, next          *abi.Step
}

func decodeStep(step *abi.Step) planItem {
	item := planItem{
		kind: uint8(step.Op), offset: uintptr(step.Offset), count: uintptr(step.Op >> 8), stride: 8,
		next: stepAfter(step, 1),
	}
	switch item.kind {
	case abi.StepBytes:
		item.count, item.stride = 1, item.count
	case abi.StepFloat32:
		item.stride = 4
	case abi.StepRepeat:
		item.stride = uintptr(item.next.Offset)
		item.nested = stepAfter(step, 2)
		item.next = stepAfter(item.nested, item.next.Op)
	}
	return item
}

// valuesEqual compares floats by their bits, so that it needs no floating-point library.
func valuesEqual(a, b unsafe.Pointer, size uintptr, plan *abi.Step) bool {
	if plan == nil {
		return bytesEqual(a, b, size)
	}
	for plan.Op != abi.StepEnd {
		item := decodeStep(plan)
		for i := range item.count {
			x, y := unsafe.Add(a, item.offset+i*item.stride), unsafe.Add(b, item.offset+i*item.stride)
			var equal bool
			switch item.kind {
			case abi.StepFloat32:
				p, q := *(*uint32)(x), *(*uint32)(y)
				equal = p == q && p<<1 <= float32Infinity<<1 || (p|q)<<1 == 0
			case abi.StepFloat64:
				p, q := *(*uint64)(x), *(*uint64)(y)
				equal = p == q && p<<1 <= float64Infinity<<1 || (p|q)<<1 == 0
			case abi.StepString:
				equal = *(*string)(x) == *(*string)(y)
			case abi.StepInterface:
				equal = interfacesEqual(*(*any)(x), *(*any)(y))
			default:
				equal = valuesEqual(x, y, item.stride, item.nested)
			}
			if !equal {
				return false
			}
		}
		plan = item.next
	}
	return true
}

// valueIn returns the address of the value that an interface holds.
func valueIn(box *abi.Iface) unsafe.Pointer {
	if box.Type.Size_ <= unsafe.Sizeof(box.Data) {
		return unsafe.Pointer(&box.Data)
	}
	return box.Data
}

func interfacesEqual(a, b any) bool {
	x, y := (*abi.Iface)(unsafe.Pointer(&a)), (*abi.Iface)(unsafe.Pointer(&b))
	t := x.Type
	if t != y.Type {
		return false
	}
	if t == nil {
		return true
	}
	if t.Flags&abi.FlagComparable == 0 {
		panicAboutType(faultPrefix+"comparing uncomparable type ", t)
	}
	return valuesEqual(valueIn(x), valueIn(y), t.Size_, t.Compare)
}

func panicAboutType(prefix string, t *abi.Type) {
	if reached(recoverPanic) {
		panicPlain(prefix + typeText(t))
	}
	dieOfFault(prefix, typeText(t))
}
