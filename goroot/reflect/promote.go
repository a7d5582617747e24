package reflect

import (
	"internal/abi"
	"unsafe"
)

// promote gives a struct that StructOf has just made the methods of its embedded field, if it has one with any.
func promote(t *abi.PromotingType, fields []abi.StructField) {
	for i := range fields {
		field := &fields[i]
		if field.Offset&abi.FieldEmbedded == 0 || field.Type.NumMethods() == 0 {
			continue
		}
		if t.Embedded != nil {
			// Go makes such a type too, and no more than here can the methods of this interface be called on it.
			if field.Type.Kind_ == abi.Interface {
				continue
			}
			panic("reflect.StructOf: more than one embedded field with methods is not implemented")
		}
		usePromotion()
		t.Flags |= abi.FlagPromotes
		t.Embedded, t.Offset = field.Type, field.ByteOffset()
		methods, exported := make([]abi.Method, field.Type.NumMethods()), 0
		for m := range methods {
			methods[m].Selector = field.Type.Method(m).Selector
			if methods[m].Selector.PkgPath == nil {
				exported++
			}
		}
		t.Uncommon = &abi.Uncommon{NumExported: uint16(exported), NumMethods: uint16(len(methods)), Methods: &methods[0]}
		// Calling methods through reflect keeps those of every type in flash, so only a program that does so pays.
		if abi.Reached((*rtype).Method) || abi.Reached(Value.Method) {
			for m := range exported {
				makePromotedMethod(&methods[m], &t.Type, i, m)
			}
		}
	}
}

// makePromotedMethod makes the function that takes the struct, and calls that method of that field.
func makePromotedMethod(method *abi.Method, t *abi.Type, field, index int) {
	signature := typeOf(&method.Selector.Type.Type)
	in, out := []Type{typeOf(t)}, []Type{}
	for i := range signature.NumIn() {
		in = append(in, signature.In(i))
	}
	for i := range signature.NumOut() {
		out = append(out, signature.Out(i))
	}
	function := MakeFunc(FuncOf(in, out, signature.IsVariadic()), func(args []Value) []Value {
		return args[0].Field(field).Method(index).call("Call", args[1:], signature.IsVariadic())
	})
	method.FuncType, method.Func = (*abi.FuncType)(unsafe.Pointer(function.typ)), function.word()
}
