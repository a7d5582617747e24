// The build-time interpreter and the generated code agree on seeded random arithmetic, and both agree with Go.
//
// RUN: %each_target { %run -target=$target %s | diff %S/Inputs/arithmetic.txt -; }
// RUN: vole build -target=riscv-qemu -dump-passes=%t -o %t.elf %s
// RUN: grep -q early.init %t/*-reachable.ir && lacks early.init %t/*-initializers.ir
package main

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type source struct{ state, sum uint64 }

// next favours the values where arithmetic goes wrong.
func (s *source) next() uint64 {
	s.state = s.state*6364136223846793005 + 1442695040888963407
	switch bit := uint64(1) << (s.state >> 40 & 63); s.state >> 61 {
	case 0:
		return ^uint64(0)
	case 1:
		return bit
	case 2:
		return -bit
	}
	return s.state >> (s.state >> 32 & 63)
}

func (s *source) add(v uint64) { s.sum = s.sum*1099511628211 ^ v }

func mix[T integer](s *source) {
	a, b, count := T(s.next()), T(s.next()), s.next()%80
	for _, v := range [...]T{a + b, a - b, a * b, a &^ b, -a, ^b, a << count, a >> count, a >> s.next(), min(a, b)} {
		s.add(uint64(v))
	}
	if b != 0 {
		s.add(uint64(a/b) ^ uint64(a%b)<<1)
	}
	s.add(uint64(int64(float32(a)/8)) + uint64(int64(float64(b)/3)))
}

func digest(seed uint64) uint64 {
	s := source{state: seed}
	for range 100 {
		for _, f := range [...]func(*source){
			mix[int8], mix[int16], mix[int32], mix[int64], mix[uint8], mix[uint16], mix[uint32], mix[uint64],
		} {
			f(&s)
		}
	}
	return s.sum
}

var early = digest(1)

func main() { println(early, digest(1), digest(2)) }
