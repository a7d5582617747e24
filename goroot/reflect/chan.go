package reflect

import "unsafe"

func MakeChan(t Type, buffer int) Value {
	switch {
	case t.Kind() != Chan:
		panic("reflect.MakeChan of non-chan type")
	case buffer < 0:
		panic("reflect.MakeChan: negative buffer size")
	case t.ChanDir() != BothDir:
		panic("reflect.MakeChan: unidirectional channel type")
	}
	return inlineValue(t.descriptor(), makeChan(t.descriptor().Elem(), buffer), 0)
}

// channel returns the channel, after checking that it may be used in the direction.
func (v Value) channel(direction ChanDir, method string) unsafe.Pointer {
	v.require(1<<Chan, method)
	v.requireExported(method)
	if ChanDir(v.typ.Dir())&direction == 0 {
		panic("reflect: " + method + " on a channel of type " + v.typ.Text.String())
	}
	return v.word()
}

func (v Value) Close() { chanClose(v.channel(SendDir, "Close")) }

func (v Value) Send(x Value) {
	v.channel(SendDir, "Send")
	Select([]SelectCase{{SelectSend, v, x}})
}

func (v Value) TrySend(x Value) bool {
	v.channel(SendDir, "TrySend")
	chosen, _, _ := Select([]SelectCase{{SelectSend, v, x}, {Dir: SelectDefault}})
	return chosen == 0
}

func (v Value) Recv() (x Value, ok bool) {
	v.channel(RecvDir, "Recv")
	_, x, ok = Select([]SelectCase{{Dir: SelectRecv, Chan: v}})
	return x, ok
}

func (v Value) TryRecv() (x Value, ok bool) {
	v.channel(RecvDir, "TryRecv")
	_, x, ok = Select([]SelectCase{{Dir: SelectRecv, Chan: v}, {Dir: SelectDefault}})
	return x, ok
}

// SelectDir is what a SelectCase does.
type SelectDir int

const (
	SelectSend SelectDir = iota + 1
	SelectRecv
	SelectDefault
)

// SelectCase is one case of a Select. One whose Chan is the zero Value is never chosen.
type SelectCase struct {
	Dir  SelectDir
	Chan Value
	Send Value
}

// operands returns the case's channel, and memory that holds what is sent or takes what is received.
func (c SelectCase) operands() (channel, value unsafe.Pointer) {
	switch {
	case c.Dir < SelectSend || c.Dir > SelectDefault:
		panic("reflect.Select: invalid Dir")
	case c.Dir == SelectDefault && c.Chan.IsValid():
		panic("reflect.Select: default case has Chan value")
	case c.Dir != SelectSend && c.Send.IsValid():
		panic("reflect.Select: a case that does not send has a Send value")
	case !c.Chan.IsValid():
		return nil, nil
	case c.Dir == SelectRecv:
		channel = c.Chan.channel(RecvDir, "Select")
		return channel, newValue(c.Chan.typ.Elem())
	}
	channel = c.Chan.channel(SendDir, "Select")
	c.Send.requireExported("Select")
	value = newValue(c.Chan.typ.Elem())
	c.Send.store(value, c.Chan.typ.Elem(), "reflect.Select")
	return channel, value
}

// Select is the select statement.
func Select(cases []SelectCase) (chosen int, received Value, receivedOK bool) {
	if len(cases) > 1<<16 {
		panic("reflect.Select: too many cases (max 65536)")
	}
	channels, values := make([]unsafe.Pointer, len(cases)), make([]unsafe.Pointer, len(cases))
	sends, fallback := make([]bool, len(cases)), -1
	for i, c := range cases {
		channels[i], values[i] = c.operands()
		sends[i] = c.Dir == SelectSend
		if c.Dir == SelectDefault {
			if fallback >= 0 {
				panic("reflect.Select: multiple default cases")
			}
			fallback = i
		}
	}
	chosen, receivedOK = chanSelect(channels, values, sends, fallback < 0)
	switch {
	case chosen < 0:
		return fallback, Value{}, false
	case sends[chosen]:
		return chosen, Value{}, false
	}
	return chosen, valueAt(cases[chosen].Chan.typ.Elem(), values[chosen], 0), receivedOK
}
