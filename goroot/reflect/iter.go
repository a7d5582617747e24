package reflect

import (
	"internal/abi"
	"iter"
)

func each[T any](count int, item func(int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 0; i < count && yield(item(i)); i++ {
		}
	}
}

func eachPair[K, V any](count int, key func(int) K, value func(int) V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for i := 0; i < count && yield(key(i), value(i)); i++ {
		}
	}
}

func (t *rtype) Fields() iter.Seq[StructField] { return each(t.NumField(), t.Field) }
func (t *rtype) Methods() iter.Seq[Method]     { return each(t.NumMethod(), t.Method) }
func (t *rtype) Ins() iter.Seq[Type]           { return each(t.NumIn(), t.In) }
func (t *rtype) Outs() iter.Seq[Type]          { return each(t.NumOut(), t.Out) }

func (v Value) Fields() iter.Seq2[StructField, Value] {
	return eachPair(v.NumField(), typeOf(v.typ).Field, v.Field)
}

func (v Value) Methods() iter.Seq2[Method, Value] {
	return eachPair(v.NumMethod(), typeOf(v.typ).Method, v.Method)
}

// canRange reports whether a range clause can take so many variables from the type.
func (t *rtype) canRange(variables uint8) bool {
	switch kind := t.Kind(); kind {
	case Array, Slice, String, Map:
		return true
	case Pointer:
		return t.Elem().Kind() == Array
	case Func:
		if t.NumIn() != 1 || t.NumOut() != 0 || t.In(0).Kind() != Func {
			return false
		}
		yield := t.t.Func().Param(0).Func()
		return yield.NumIn == variables && yield.NumOut == 1 && yield.Param(int(variables)) == abi.TypeFor[bool]()
	default:
		return variables == 1 && (integerKinds | 1<<Chan).has(kind)
	}
}

func (t *rtype) CanSeq() bool  { return t.canRange(1) }
func (t *rtype) CanSeq2() bool { return t.canRange(2) }

// rangeOver runs a range loop. Without wantSecond it does not work out the second value.
func (v Value) rangeOver(wantSecond bool, yield func(first, second Value) bool) {
	switch v.Kind() {
	case Func:
		v.Call([]Value{MakeFunc(v.Type().In(0), func(args []Value) []Value {
			return []Value{ValueOf(yield(args[0], args[len(args)-1]))}
		})})
	case String:
		for i, r := range v.String() {
			if !yield(ValueOf(i), ValueOf(r)) {
				return
			}
		}
	case Map:
		for entries := v.MapRange(); entries.Next() && yield(entries.Key(), entries.Value()); {
		}
	case Chan:
		for x, ok := v.Recv(); ok && yield(x, x); x, ok = v.Recv() {
		}
	case Array, Slice, Pointer:
		for i := range v.Len() {
			var elem Value
			if wantSecond {
				elem = Indirect(v).Index(i)
			}
			if !yield(ValueOf(i), elem) {
				return
			}
		}
	default:
		v.countUp(yield)
	}
}

func (v Value) countUp(yield func(first, second Value) bool) {
	var limit uint64
	if v.CanInt() {
		limit = uint64(max(v.Int(), 0))
	} else {
		limit = v.Uint()
	}
	for i := uint64(0); i < limit && yield(ValueOf(i).Convert(v.Type()), Value{}); i++ {
	}
}

// Seq yields what a range loop with one variable would.
func (v Value) Seq() iter.Seq[Value] {
	if !v.Type().CanSeq() {
		panic("reflect: " + v.Type().String() + " cannot produce iter.Seq[Value]")
	}
	return func(yield func(Value) bool) {
		v.rangeOver(false, func(first, _ Value) bool { return yield(first) })
	}
}

// Seq2 yields what a range loop with two variables would.
func (v Value) Seq2() iter.Seq2[Value, Value] {
	if !v.Type().CanSeq2() {
		panic("reflect: " + v.Type().String() + " cannot produce iter.Seq2[Value, Value]")
	}
	return func(yield func(Value, Value) bool) { v.rangeOver(true, yield) }
}
