package reflect

import (
	"internal/abi"
	"unsafe"
)

// IsZero reports whether the value equals the zero of its type. Blank fields do not count.
func (v Value) IsZero() bool {
	v.require(validKinds, "IsZero")
	switch kind := v.Kind(); {
	case kind == Bool:
		return !v.Bool()
	case v.CanInt():
		return v.Int() == 0
	case v.CanUint():
		return v.Uint() == 0
	case v.CanFloat():
		return v.Float() == 0
	case v.CanComplex():
		return v.Complex() == 0
	case kind == String:
		return v.String() == ""
	case kind == Array:
		for i := range v.typ.Len() {
			if !v.Index(i).IsZero() {
				return false
			}
		}
		return true
	case kind == Struct:
		for i := range v.NumField() {
			if !v.Field(i).IsZero() && v.typ.Struct().Field(i).Name.String() != "_" {
				return false
			}
		}
		return true
	}
	return v.IsNil()
}

// Comparable reports whether Equal would not panic.
func (v Value) Comparable() bool {
	switch v.Kind() {
	case Invalid:
		return true
	case Interface:
		return v.Elem().Comparable()
	case Array:
		for i := range v.typ.Len() {
			if !v.Index(i).Comparable() {
				return false
			}
		}
	case Struct:
		for i := range v.NumField() {
			if !v.Field(i).Comparable() {
				return false
			}
		}
	}
	return v.typ.Comparable()
}

// Equal is ==, for values of any types.
func (v Value) Equal(u Value) bool {
	if v.Kind() == Interface {
		v = v.Elem()
	}
	if u.Kind() == Interface {
		u = u.Elem()
	}
	if v.typ != u.typ || v.typ == nil {
		return v.typ == u.typ
	}
	if !v.typ.Comparable() {
		panic("reflect.Value.Equal: values of type " + v.typ.Text.String() + " are not comparable")
	}
	return valuesEqual(v.data(), u.data(), v.typ.Size_, v.typ.Compare)
}

//go:linkname valuesEqual runtime.valuesEqual
func valuesEqual(a, b unsafe.Pointer, size uintptr, plan *abi.Step) bool

// DeepEqual compares through pointers, slices, maps and interfaces.
func DeepEqual(x, y any) bool {
	var c deepComparison
	return c.equal(ValueOf(x), ValueOf(y))
}

type deepComparison struct {
	followed int
	seen     map[referencePair]bool
}

type referencePair struct {
	a, b   unsafe.Pointer
	length int
	typ    *abi.Type
}

// isRepeat reports whether the two references are already being compared, in which case the data has a cycle.
func (c *deepComparison) isRepeat(a, b Value) bool {
	// Most values are small and have no cycles, and are compared without a map.
	const unrecorded = 32
	if c.followed++; c.followed <= unrecorded {
		return false
	}
	if c.seen == nil {
		c.seen = map[referencePair]bool{}
	}
	pair := referencePair{a: a.word(), b: b.word(), typ: a.typ}
	if a.Kind() == Slice {
		pair.length = a.header().len
	}
	repeated := c.seen[pair]
	c.seen[pair] = true
	return repeated
}

func (c *deepComparison) equal(a, b Value) bool {
	if a.typ != b.typ || a.typ == nil {
		return a.typ == b.typ
	}
	switch a.Kind() {
	case Func:
		return a.IsNil() && b.IsNil()
	case Interface:
		return c.equal(a.Elem(), b.Elem())
	case Array:
		return c.equalElements(a, b)
	case Struct:
		for i := range a.NumField() {
			if !c.equal(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case Pointer, Slice, Map:
		return c.equalReferences(a, b)
	}
	return a.Equal(b)
}

func (c *deepComparison) equalReferences(a, b Value) bool {
	if a.IsNil() != b.IsNil() || a.Kind() != Pointer && a.Len() != b.Len() {
		return false
	}
	if a.word() == b.word() || c.isRepeat(a, b) {
		return true
	}
	switch a.Kind() {
	case Pointer:
		return c.equal(a.Elem(), b.Elem())
	case Slice:
		return c.equalElements(a, b)
	}
	for entries := (MapIter{m: a}); entries.Next(); {
		if !c.equal(entries.Value(), b.MapIndex(entries.Key())) {
			return false
		}
	}
	return true
}

func (c *deepComparison) equalElements(a, b Value) bool {
	if elem := a.typ.Elem(); a.Kind() == Slice && integerKinds.has(Kind(elem.Kind_)) {
		return valuesEqual(a.word(), b.word(), uintptr(a.Len())*elem.Size_, nil)
	}
	for i := range a.Len() {
		if !c.equal(a.Index(i), b.Index(i)) {
			return false
		}
	}
	return true
}
