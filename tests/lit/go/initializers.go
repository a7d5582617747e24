// Initialisers run at build time where that is certain to give the same result, and otherwise at start-up.
//
// RUN: %run -target=cortex-m-qemu -dump-passes=%t %s | FileCheck %s
// RUN: FileCheck --check-prefix=IR %s < %t/*-read-only.ir
// RUN: grep -q squares.init %t/*-reachable.ir && lacks 'unused|squares.init' %t/*-read-only.ir
package main

var squares = func() (table [8]int) {
	for i := range table {
		table[i] = i * i
	}
	return
}()

var unused = map[string]int{"never": 1}

type span struct{ low, high uint16 }

var spans = []span{{1, 2}, {3, 4}}

type cell struct{ value int32 }

var (
	cells = []cell{{5}}
	inner = &cells[0].value
)

var counter int

func next() int { counter++; return counter }

func noisy() int { println("start-up"); return next() }

// The second must wait for start-up, and so the third must too, although it could be evaluated by itself.
var first, second, third = next(), noisy(), next()

// IR-DAG: const @main.squares [8]int
// IR-DAG: const @main.spans$object [2]main.span
// IR-DAG: object @main.{{.*}}$object [1]main.cell
// IR: func @vole_go_main
// IR-NEXT: b0:
// IR-NEXT: call @main.second$init
// IR-NEXT: call @main.third$init
// IR-NEXT: call @main.main

func main() {
	*inner += 1
	// CHECK: start-up
	// CHECK-NEXT: 1 2 3 9 4 6
	println(first, second, third, squares[counter], spans[counter-2].high, cells[0].value)
}
