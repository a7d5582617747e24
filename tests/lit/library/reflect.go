// The expected output is Go's own, for GOARCH=386.
// RUN: %run -target=riscv-qemu %s | diff - %S/Inputs/reflect.txt
package main

import (
	"fmt"
	"reflect"
	"runtime"
)

type celsius float32

func (c celsius) String() string { return fmt.Sprintf("%.1f°C", float32(c)) }

type counter struct{ total int }

func (c *counter) Add(first int, more ...int) (int, bool) {
	c.total += first
	for _, n := range more {
		c.total += n
	}
	return c.total, len(more) > 0
}

func (c counter) Total() int { return c.total }

type inner struct{ Depth, Shared int8 }
type other struct{ Shared int8 }

type record struct {
	Name string `json:"name,omitempty" unit:"a \"b\""`
	inner
	*other
	hidden []any
}

func fault(f func()) {
	defer func() { fmt.Println("panic:", recover()) }()
	f()
}

func fields() {
	r := record{Name: "a", inner: inner{1, 2}}
	v := reflect.ValueOf(&r).Elem()
	for _, f := range reflect.VisibleFields(v.Type()) {
		fmt.Println(f.Name, f.Type, f.Index, f.Offset, f.PkgPath, f.Anonymous, f.Tag.Get("unit"))
	}
	_, found := v.Type().FieldByName("Shared")
	v.FieldByName("Depth").SetInt(-300)
	fmt.Println(found, r.Depth, v.Field(3).CanSet(), reflect.ValueOf(r.inner).Field(1), reflect.ValueOf([3]byte{1, 2, 3}).Index(2))
	fault(func() { v.Field(3).SetLen(0) })
	fault(func() { reflect.ValueOf(r).Field(0).SetString("") })
	fault(func() { v.Int() })
	fault(func() { v.Field(0).Set(reflect.ValueOf(1)) })
}

func calls() {
	var c counter
	v := reflect.ValueOf(&c)
	for method := range v.Type().Methods() {
		fmt.Println(method.Name, method.Type)
	}
	results := v.MethodByName("Add").Call([]reflect.Value{reflect.ValueOf(1), reflect.ValueOf(2), reflect.ValueOf(3)})
	fmt.Println(results[0], results[1], v.Method(1).Interface().(func() int)())

	var stringer fmt.Stringer = celsius(21.5)
	fmt.Println(reflect.ValueOf(&stringer).Elem().Method(0).Call(nil)[0])

	var swap func(int64, string) (string, any)
	reflect.ValueOf(&swap).Elem().Set(reflect.MakeFunc(reflect.TypeOf(swap), func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{in[1], in[0]}
	}))
	fmt.Println(swap(1<<40, "x"))
}

func madeTypes() {
	text, number := reflect.TypeFor[string](), reflect.TypeFor[int]()
	fmt.Println(reflect.MapOf(text, reflect.SliceOf(number)) == reflect.TypeOf(map[string][]int{}))
	key := reflect.StructOf([]reflect.StructField{
		{Name: "A", Type: reflect.TypeFor[uint8]()}, {Name: "B", Type: reflect.ArrayOf(2, text), Tag: "k"},
	})
	m := reflect.MakeMap(reflect.MapOf(key, reflect.PointerTo(key)))
	for i := range 40 {
		k := reflect.New(key)
		k.Elem().Field(1).Index(1).SetString(fmt.Sprint("key ", i%20))
		m.SetMapIndex(k.Elem(), k)
		runtime.GC()
	}
	same := 0
	for k, v := range m.Seq2() {
		if k.Interface() == v.Elem().Interface() {
			same++
		}
	}
	fmt.Println(m.Type(), m.Len(), same)

	signature := reflect.FuncOf([]reflect.Type{key}, []reflect.Type{key, key}, false)
	twice := reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value { return append(in, in...) })
	fmt.Println(len(twice.Call([]reflect.Value{reflect.Zero(key)})), reflect.ChanOf(reflect.BothDir, reflect.ChanOf(reflect.RecvDir, number)))
}

func containers() {
	s := reflect.Append(reflect.ValueOf([]any{1}), reflect.ValueOf("two"), reflect.ValueOf(3.5))
	fmt.Println(s, s.Slice(1, 2), reflect.Copy(s, s.Slice(2, 3)), s.Index(0).Elem().Kind())

	c := reflect.MakeChan(reflect.TypeFor[chan celsius](), 1)
	fmt.Println(c.TrySend(reflect.ValueOf(celsius(1))), c.TrySend(reflect.ValueOf(celsius(2))), c.Len())
	c.Close()
	for x := range c.Seq() {
		fmt.Println(x)
	}

	for _, pair := range [][2]any{{-1, uint16(0)}, {2.9, 0}, {65, ""}, {"hé", []rune{}}, {[]int{1, 2, 3}, [2]int{}}, {7, celsius(0)}} {
		fmt.Print(reflect.ValueOf(pair[0]).Convert(reflect.TypeOf(pair[1])), ";")
	}
	type node struct{ next *node }
	a, b := new(node), new(node)
	a.next, b.next = a, b
	fmt.Println(reflect.DeepEqual(a, b), reflect.DeepEqual([]int{}, []int(nil)), reflect.DeepEqual(map[int]any{1: "a"}, map[int]any{1: "a"}))
}

type guard struct{}

func (guard) Catch() { fmt.Println("method recovered", recover()) }

// What reflect puts between a deferred call and the user's function does not count as a call.
func recovers() {
	body := func([]reflect.Value) []reflect.Value { fmt.Println("body recovered", recover()); return nil }
	for _, deferred := range []reflect.Value{reflect.ValueOf(guard{}).Method(0), reflect.MakeFunc(reflect.TypeFor[func()](), body)} {
		func() {
			defer deferred.Interface().(func())()
			defer func() { deferred.Call(nil) }()
			panic(7)
		}()
	}
}

func main() {
	fields()
	calls()
	madeTypes()
	containers()
	recovers()
}
