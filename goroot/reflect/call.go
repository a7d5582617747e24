package reflect

import (
	"internal/abi"
	"unsafe"
)

// Calls go through slots: the address of each argument, and then of each result.

func (v Value) Call(in []Value) []Value      { return v.call("Call", in, false) }
func (v Value) CallSlice(in []Value) []Value { return v.call("CallSlice", in, true) }

func (v Value) call(method string, in []Value, lastIsSlice bool) []Value {
	v.require(1<<Func, method)
	v.requireExported(method)
	t := v.typ.Func()
	if v.word() == nil {
		panic("reflect.Value.Call: call of nil function")
	}
	if lastIsSlice && !t.Variadic {
		panic("reflect: CallSlice of non-variadic function")
	}
	numIn := int(t.NumIn)
	if last := numIn - 1; t.Variadic && !lastIsSlice && len(in) >= last {
		rest := zeroValue(t.Param(last))
		if len(in) > last {
			rest = Append(MakeSlice(rest.Type(), 0, len(in)-last), in[last:]...)
		}
		in = append(in[:last:last], rest)
	}
	if len(in) < numIn {
		panic("reflect: " + method + " with too few input arguments")
	}
	if len(in) > numIn {
		panic("reflect: " + method + " with too many input arguments")
	}

	slots, results := make([]unsafe.Pointer, numIn+int(t.NumOut)), make([]Value, t.NumOut)
	for i := range slots {
		slots[i] = newValue(t.Param(i))
		if i >= numIn {
			results[i-numIn] = valueAt(t.Param(i), slots[i], 0)
			continue
		}
		if !in[i].IsValid() {
			panic("reflect: " + method + " using zero Value argument")
		}
		in[i].requireExported(method)
		if !in[i].typ.AssignableTo(t.Param(i)) {
			panic("reflect: " + method + " using " + in[i].typ.Text.String() + " as type " + t.Param(i).Text.String())
		}
		in[i].store(slots[i], t.Param(i), method)
	}
	invoke(t, v.word(), slots)
	return results
}

func invoke(t *abi.FuncType, function unsafe.Pointer, slots []unsafe.Pointer) {
	if t.Call != nil {
		t.Call(function, unsafe.SliceData(slots))
		return
	}
	// The program has no function of this signature, so only reflect can have made this one.
	(*abi.MadeFunc)(function).Handle(unsafe.SliceData(slots))
}

func makeFunc(t *abi.FuncType, flags flag, handle func(slots []unsafe.Pointer)) Value {
	count := int(t.NumIn) + int(t.NumOut)
	made := &abi.MadeFunc{Stub: t.Stub, Handle: func(first *unsafe.Pointer) { handle(unsafe.Slice(first, count)) }}
	return inlineValue(&t.Type, unsafe.Pointer(made), flags)
}

// MakeFunc returns a function of the type that hands its arguments to body, and returns what that returns.
func MakeFunc(funcType Type, body func(args []Value) (results []Value)) Value {
	if funcType.Kind() != Func {
		panic("reflect: call of MakeFunc with non-Func type")
	}
	t := funcType.descriptor().Func()
	return makeFunc(t, 0, func(slots []unsafe.Pointer) {
		args := make([]Value, t.NumIn)
		for i := range args {
			args[i] = copyOf(t.Param(i), slots[i], 0)
		}
		forwardPanic(t.Stub, *(*unsafe.Pointer)(unsafe.Pointer(&body)))
		results := body(args)
		if len(results) != int(t.NumOut) {
			panic("reflect: wrong return count from function created by MakeFunc")
		}
		for i, result := range results {
			if !result.IsValid() {
				panic("reflect: function created by MakeFunc returned zero Value")
			}
			result.requireExported("MakeFunc")
			result.store(slots[len(args)+i], t.Param(len(args)+i), "reflect.MakeFunc")
		}
	})
}
