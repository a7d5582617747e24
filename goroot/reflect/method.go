package reflect

import (
	"internal/abi"
	"unsafe"
)

// Method is one method of a type.
type Method struct {
	Name    string
	PkgPath string // empty for exported methods
	Type    Type   // with the receiver first, except for a method of an interface type
	Func    Value  // of that type; the zero Value for a method of an interface type
	Index   int
}

func (m Method) IsExported() bool { return m.PkgPath == "" }

// NumMethod counts exported methods, and for an interface type the unexported ones too.
func (t *rtype) NumMethod() int {
	if t.Kind() == Interface || t.t.Uncommon == nil {
		return t.t.NumMethods()
	}
	return int(t.t.Uncommon.NumExported)
}

func (t *rtype) Method(i int) Method {
	checkIndex(i, t.NumMethod(), "reflect: Method index out of range")
	m := t.t.Method(i)
	method := Method{Name: m.Selector.Name.String(), PkgPath: m.Selector.PkgPath.String(), Index: i}
	if t.Kind() == Interface {
		method.Type = typeOf(&m.Selector.Type.Type)
	} else {
		method.Type, method.Func = typeOf(&m.FuncType.Type), inlineValue(&m.FuncType.Type, m.Func, 0)
	}
	return method
}

// methodNamed returns the method's index, or -1.
func (t *rtype) methodNamed(name string) int {
	i := t.NumMethod() - 1
	for i >= 0 && t.t.Method(i).Selector.Name.String() != name {
		i--
	}
	return i
}

func (t *rtype) MethodByName(name string) (Method, bool) {
	if i := t.methodNamed(name); i >= 0 {
		return t.Method(i), true
	}
	return Method{}, false
}

func (v Value) NumMethod() int {
	v.require(validKinds, "NumMethod")
	return typeOf(v.typ).NumMethod()
}

// Method returns a method as a function, bound to the value.
func (v Value) Method(i int) Value {
	v.require(validKinds, "Method")
	checkIndex(i, v.NumMethod(), "reflect: Method index out of range")
	selector, flags := v.typ.Method(i).Selector, v.flag.inherited()
	if v.Kind() == Interface {
		if v.IsNil() {
			panic("reflect: Method on nil interface value")
		}
		v = v.Elem()
		i = v.typ.FindMethod(selector)
	}
	method := v.typ.Method(i)
	return makeFunc(selector.Type, flags, func(slots []unsafe.Pointer) {
		if selector.PkgPath != nil {
			panic("reflect: Call of unexported method")
		}
		forwardPanic(selector.Type.Stub, method.Func)
		invokeMethod(method, v, slots)
	})
}

// invokeMethod puts the receiver in front. Slots may lie on the stack, and must not outlive the call.
func invokeMethod(method *abi.Method, receiver Value, slots []unsafe.Pointer) {
	invoke(method.FuncType, method.Func, append([]unsafe.Pointer{receiver.data()}, slots...))
}

func (v Value) MethodByName(name string) Value {
	v.require(validKinds, "MethodByName")
	if i := typeOf(v.typ).methodNamed(name); i >= 0 {
		return v.Method(i)
	}
	return Value{}
}
