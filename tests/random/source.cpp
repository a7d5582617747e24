#include "source.h"

#include "generator.h"

namespace vole::random {
namespace {

// Only Swap has an effect that a program can see, so the others may be called within an expression. Each is
// one line, for the reducer to drop as a whole.
constexpr const char* helpers = R"(
type Box[T any] struct{ v T }
func (b Box[T]) Get() T { return b.v }
func (b *Box[T]) At() *T { return &b.v }
func (b *Box[T]) Swap(v T) T { b.v, v = v, b.v; return v }
func same[T any](v T) T { return v }
func pick[T any](first bool, a, b T) T { if first { return a }; return b }
func either[T any](p, other *T) *T { if p != nil { return p }; return other }
func as[T any](v any, other T) T { if t, ok := v.(T); ok { return t }; return other }
func at[S ~[]E, E any](s S, i uint32) *E { return &s[i%uint32(len(s))] }
func clip[S ~[]E, E any](s S) S { n := min(len(s), 4); return s[:n:n] }
func widest[S ~[]E, E any](s S) S { return s[:cap(s)] }
func listOf[E any](s ...E) []E { return s[:len(s):len(s)] }
func repeat[E any](v E, n int) []E { s := make([]E, n); for i := range s { s[i] = v }; return s }
func hold[T any](v T) chan T { c := make(chan T, 1); c <- v; return c }
func peek[T any](c chan T) T { v := <-c; c <- v; return v }
func relay[T any](v T) T { c := make(chan T); go func() { c <- v }(); return <-c }
func send[T any](a, b T) chan T { c := make(chan T, 1); go func() { c <- a; c <- b; close(c) }(); return c }
func bit(b bool) uint32 { if b { return 1 }; return 0 }
func fold(n uint64) uint32 { return uint32(n>>32)*7 + uint32(n) }
func sum(s string) (n uint32) { for i := range len(s) { n = n*33 + uint32(s[i]) }; return }
var litter []uint32
func collect() { runtime.GC(); for n := range 4 { litter = repeat[uint32](0xdeadbeef, 1<<n) } }
func collected[T any](v T) T { collect(); return v }
//go:noinline
func scribble(n uint32) uint32 { var junk [256]uint32; for i := range junk { junk[i] = 0xdead0000 + n&255 + uint32(i) }; return n + junk[n&255] }
var _ unsafe.Pointer
)";

// Pattern (6) of package unsafe.
constexpr const char* header_helpers = R"(
func sliceByHeader[E any](s []E) (t []E) { from, to := (*reflect.SliceHeader)(unsafe.Pointer(&s)), (*reflect.SliceHeader)(unsafe.Pointer(&t)); to.Data = from.Data; to.Len = from.Len; to.Cap = from.Cap; return }
func stringByHeader(b []byte) (s string) { from, to := (*reflect.SliceHeader)(unsafe.Pointer(&b)), (*reflect.StringHeader)(unsafe.Pointer(&s)); to.Data = from.Data; to.Len = from.Len; return }
)";

bool may_reflect(uint64_t seed) { return seed / seeds_in_round % 4 == 1; }

}  // namespace

std::string source_of(uint64_t first_seed, uint64_t count) {
  std::string programs;
  std::string calls;
  bool reflects = false;
  for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    reflects |= may_reflect(seed);
    programs += "\n" + Generator(seed, may_reflect(seed)).program();
    calls += fill("run_$1()\n", {std::to_string(seed)});
  }
  return fill(
      "package main\n\nimport \"runtime\"\nimport \"unsafe\"\n$1$2$3$4\nfunc main() {\n$5}\n",
      {reflects ? "import \"reflect\"\n" : "", helpers, reflects ? header_helpers : "", programs, calls});
}

}  // namespace vole::random
