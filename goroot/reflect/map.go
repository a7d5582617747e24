package reflect

import "unsafe"

func MakeMap(t Type) Value { return MakeMapWithSize(t, 0) }

func MakeMapWithSize(t Type, n int) Value {
	if t.Kind() != Map {
		panic("reflect.MakeMapWithSize of non-map type")
	}
	m := t.descriptor()
	return inlineValue(m, makeMap(m.Key(), m.Elem(), n), 0)
}

// keyFor returns the address of the key, after making sure that it can be hashed.
func (v Value) keyFor(key *Value, context string) unsafe.Pointer {
	address := key.stored(v.typ.Key(), context)
	if mapLen(v.word()) == 0 {
		mapCheckKey(address, v.typ.Key().Compare)
	}
	return address
}

// MapIndex returns the element for the key, or the zero Value.
func (v Value) MapIndex(key Value) Value {
	v.require(1<<Map, "MapIndex")
	key.require(validKinds, "MapIndex")
	elem := mapFind(v.word(), v.keyFor(&key, "reflect.Value.MapIndex"))
	if elem == nil {
		return Value{}
	}
	return copyOf(v.typ.Elem(), elem, (v.flag | key.flag).inherited())
}

// SetMapIndex sets the element for the key, or deletes it if elem is the zero Value.
func (v Value) SetMapIndex(key, elem Value) {
	const method, context = "SetMapIndex", "reflect.Value.SetMapIndex"
	v.require(1<<Map, method)
	v.requireExported(method)
	key.requireExported(method)
	address := v.keyFor(&key, context)
	if !elem.IsValid() {
		mapDelete(v.word(), address)
		return
	}
	elem.requireExported(method)
	value := elem.stored(v.typ.Elem(), context)
	move(mapInsert(v.word(), address), value, v.typ.Elem().Size_)
}

func (v Value) MapKeys() []Value {
	v.require(1<<Map, "MapKeys")
	keys := make([]Value, 0, mapLen(v.word()))
	for entries := (MapIter{m: v}); entries.Next(); {
		keys = append(keys, entries.Key())
	}
	return keys
}

// MapIter ranges over a map.
type MapIter struct {
	m         Value
	position  [2]uint32
	key, elem unsafe.Pointer // of the current entry
	exhausted bool
}

func (v Value) MapRange() *MapIter {
	v.require(1<<Map, "MapRange")
	return &MapIter{m: v}
}

func (it *MapIter) Reset(v Value) {
	v.require(1<<Map|1<<Invalid, "Reset")
	*it = MapIter{m: v}
}

func (it *MapIter) Next() bool {
	if !it.m.IsValid() || it.exhausted {
		panic("MapIter.Next called on an iterator that is exhausted or has no map")
	}
	it.key, it.elem = mapNext(it.m.word(), &it.position)
	it.exhausted = it.key == nil
	return !it.exhausted
}

// current returns the flags of the entry's key and element.
func (it *MapIter) current(method string) flag {
	if it.exhausted {
		panic("reflect: " + method + " called on exhausted iterator")
	}
	if it.key == nil {
		panic("reflect: " + method + " called before Next")
	}
	return it.m.flag.inherited()
}

func (it *MapIter) Key() Value {
	flags := it.current("MapIter.Key")
	return copyOf(it.m.typ.Key(), it.key, flags)
}

func (it *MapIter) Value() Value {
	flags := it.current("MapIter.Value")
	return copyOf(it.m.typ.Elem(), it.elem, flags)
}

// SetIterKey is v.Set(it.Key()) without the copy.
func (v Value) SetIterKey(it *MapIter) {
	flags := it.current("Value.SetIterKey")
	v.set(valueAt(it.m.typ.Key(), it.key, flags|flagAddressable), "SetIterKey")
}

// SetIterValue is v.Set(it.Value()) without the copy.
func (v Value) SetIterValue(it *MapIter) {
	flags := it.current("Value.SetIterValue")
	v.set(valueAt(it.m.typ.Elem(), it.elem, flags|flagAddressable), "SetIterValue")
}
