// Threads on both cores and a handler move heap pointers during collections, and no object is lost.
// RUN: %run -target=pico -serial=uart -seed=1 %s | FileCheck %s
// RUN: { %run -target=pico -serial=uart %s %S/Inputs/no_barrier.c 2>&1; [[ $? = [12] ]]; } | FileCheck %s --check-prefix=WITHOUT
// CHECK: none lost, and all moved some: true
// WITHOUT: {{panic: l|HardFault|hard fault}}
package main

import (
	"runtime"
	"runtime/interrupt"
	"runtime/rt"
	"runtime/volatile"
	"strconv"
	"sync/atomic"
	"time"
	"unsafe"
)

// A longer run is `-ldflags='-X main.collections=10000'`.
var collections = "150"

type leaf struct{ id, check uint32 }

type box struct {
	leaf *leaf
	id   uint32
}

func newBox(id uint32) *box { return &box{&leaf{id, ^id}, id} }

func (b *box) verify() {
	if b != nil && (b.leaf == nil || b.leaf.id != b.id || b.leaf.check != ^b.id) {
		panic("lost an object")
	}
}

// mover owns some boxes by plain pointers, and trades with the others through atomic ones.
type mover struct {
	random uint32
	moves  atomic.Uint32
	near   *[4]*box
	far    **[4]*box // The collector gets here later than to `near`.
}

var (
	market [8]atomic.Pointer[box]
	movers [3]mover
	parcel = make(chan *box, 2)
)

func (m *mover) below(limit uint32) uint32 {
	m.random = m.random*1664525 + 1013904223
	return (m.random >> 16 * limit) >> 16
}

func (m *mover) move() {
	near, far := &m.near[m.below(4)], &(*m.far)[m.below(4)]
	switch m.below(4) {
	case 0:
		*near = market[m.below(8)].Swap(*near)
	case 1:
		select {
		case parcel <- *far:
			*far = nil
		default:
		}
	case 2:
		*m.near, **m.far = **m.far, *m.near
	default:
		*near, *far = *far, *near
	}
	(*near).verify()
	(*far).verify()
	m.moves.Add(1)
}

// run takes boxes onto its stack, which a collection looks at only once, and keeps them there for a while.
func (m *mover) run(pause time.Duration) {
	var pocket [48]*box
	for {
		held, far := &pocket[m.below(48)], &(*m.far)[m.below(4)]
		(*held).verify()
		if *held == nil {
			select {
			case *held = <-parcel:
			default:
				*held = newBox(m.random)
			}
		}
		*held, *far = *far, *held
		m.move()
		if pause != 0 {
			time.Sleep(pause)
		}
	}
}

// The RP2040's alarm 2.
func timerRegister(offset uintptr) *volatile.Register32 {
	return (*volatile.Register32)(unsafe.Pointer(0x40054000 + offset))
}

func onAlarm(interrupt.Interrupt) {
	const alarm, rawTime, raised = 0x18, 0x28, 0x34
	timerRegister(raised).Set(1 << 2)
	movers[2].move()
	timerRegister(alarm).Set(timerRegister(rawTime).Get() + 40 + movers[2].below(80))
}

func main() {
	for index := range movers {
		far := new([4]*box)
		movers[index].random, movers[index].near, movers[index].far = uint32(index), new([4]*box), &far
		for slot := range far {
			far[slot] = newBox(uint32(slot))
		}
	}
	rt.NewThread(rt.Config{Priority: 1}).Go(func() { movers[0].run(150 * time.Microsecond) })
	rt.NewThread(rt.Config{Priority: 1, Core: 1}).Go(func() { movers[1].run(0) })
	const enableBits = 0x2038
	timerRegister(enableBits).Set(1 << 2)
	onAlarm(interrupt.Interrupt{})
	interrupt.New(2, onAlarm).Enable()

	count, _ := strconv.Atoi(collections)
	for range count {
		runtime.GC()
		// Freed memory is handed out again, which spoils what a stale pointer finds there.
		for id := range uint32(8) {
			market[id].CompareAndSwap(nil, newBox(id))
			spoil = &leaf{1, 1}
		}
	}
	least := min(movers[0].moves.Load(), movers[1].moves.Load(), movers[2].moves.Load())
	println("none lost, and all moved some:", least > uint32(count))
}

var spoil *leaf
