// A pipe streams more than there is memory, and a map that serves as a work list agrees with a model.
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines || exit 1; done
package main

import (
	"os"
	"sync"
)

var seed uint32 = 1

func below(limit int) int {
	seed = seed*1664525 + 1013904223
	return int(seed>>8) % limit
}

// CHECK: streamed 300000 wrong 0
func stream() {
	const total, cycle = 300_000, 251
	var pattern [cycle + 1500]byte
	for index := range pattern {
		pattern[index] = byte(index % cycle)
	}
	r, w, _ := os.Pipe()
	go func() {
		for sent := 0; sent < total; {
			n, _ := w.Write(pattern[sent%cycle:][:min(below(1500), total-sent)])
			sent += n
		}
		w.Close()
	}()
	buffer := make([]byte, 1500)
	received, wrong := 0, 0
	for {
		n, err := r.Read(buffer[:1+below(1500)])
		if err != nil {
			break
		}
		if string(buffer[:n]) != string(pattern[received%cycle:][:n]) {
			wrong++
		}
		received += n
	}
	println("streamed", received, "wrong", wrong)
}

// CHECK-NEXT: written without a reader 20000
// CHECK-NEXT: closing ends a write true
func fill() {
	r, w, _ := os.Pipe()
	block := make([]byte, 20_000)
	n, err := w.Write(block)
	println("written without a reader", n)
	go r.Close()
	for err == nil {
		n, err = w.Write(block)
	}
	println("closing ends a write", n < len(block))
}

// CHECK-NEXT: work list wrong 0
func workList() {
	var model [48]bool
	work := map[int]bool{}
	wrong := 0
	for step := range 3000 {
		key := below(len(model))
		// The list fills and drains by turns.
		switch action := below(10) + step/200%2*4; {
		case action < 6:
			work[key], model[key] = true, true
		case action < 8:
			delete(work, key)
			model[key] = false
		default:
			for key := range work {
				delete(work, key)
				model[key] = false
				break
			}
		}
		var seen [len(model)]bool
		count := 0
		for key := range work {
			seen[key] = work[key]
			count++
		}
		if seen != model || count != len(work) {
			wrong++
		}
	}
	println("work list wrong", wrong)
}

// CHECK-NEXT: shared map sum 10
func main() {
	stream()
	fill()
	workList()
	var shared sync.Map
	for key := range 5 {
		shared.Store(key, nil)
	}
	sum := 0
	shared.Range(func(key, _ any) bool {
		shared.Delete(key)
		shared.Store(key, nil)
		sum += key.(int)
		return true
	})
	println("shared map sum", sum)
}
