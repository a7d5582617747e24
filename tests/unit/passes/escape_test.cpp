#include "passes/example.h"

namespace vole::passes {
namespace {

constexpr std::string_view callees = R"(
  var @kept *int
  var @number uintptr
  foreign func @foreign(%p *int) ()
  foreign func @polite(%p *int) () noescape
  func @peek(%p *int) int
  b0:
    %n = load %p : int
    return %n
  func @keep(%p *int) ()
  b0:
    store @kept, %p
    return
  func @keep_inner(%p **int) ()
  b0:
    %inner = load %p : *int
    call @keep, %inner
    return
  func @same(%p *int) *int
  b0:
    return %p
)";

// Whether %x, an int that the function has just allocated, stays in its frame.
bool stays(std::string_view body, std::string_view more = "") {
  Example example(std::string(callees) + std::string(more) +
                  "\nfunc @f(%out **int, %c bool) *int\nb0:\n  %x = alloc <int> named \"x\"\n" +
                  std::string(body) +
                  (body.find("return") == std::string_view::npos ? "\nreturn zero<*int>" : ""));
  analyze_escapes(example.program, analysis::CallGraph(example.program));
  return example.named("x").on_stack;
}

TEST(Escape, AnObjectStaysIfNothingKeepsIt) {
  EXPECT_TRUE(stays("store %x, 1"));
  EXPECT_TRUE(stays("%n = call @peek, %x : int"));
  EXPECT_TRUE(stays("call @polite, %x"));
  EXPECT_TRUE(stays("%p = call @same, %x : *int"));
  EXPECT_TRUE(stays("%holder = alloc <*int>\n store %holder, %x"));
  EXPECT_TRUE(stays("%hidden = hide %x\n store @kept, %hidden"));
}

TEST(Escape, AnObjectEscapesIfItMayOutliveTheFrame) {
  EXPECT_FALSE(stays("return %x"));
  EXPECT_FALSE(stays("store @kept, %x"));
  EXPECT_FALSE(stays("store %out, %x"));
  EXPECT_FALSE(stays("atomic_store %out, %x"));
  EXPECT_FALSE(stays("%done = atomic_compare_swap %out, zero<*int>, %x : bool"));
  EXPECT_FALSE(stays("call @keep, %x"));
  EXPECT_FALSE(stays("call @foreign, %x"));
  EXPECT_FALSE(stays("assembly %x named \"nop\""));
  EXPECT_FALSE(stays("escape %x"));
  EXPECT_FALSE(stays("%p = call @same, %x : *int\n return %p"));
  EXPECT_FALSE(stays("%p = choose %c, zero<*int>, %x : *int\n return %p"));
}

TEST(Escape, WhatAnObjectHoldsMayEscapeWithoutIt) {
  EXPECT_FALSE(stays("%holder = alloc <*int>\n store %holder, %x\n call @keep_inner, %holder"));
  EXPECT_FALSE(stays("%holder = alloc <*int>\n store %holder, %x\n move <*int> %out, %holder, 4"));
  EXPECT_TRUE(stays("call @keep_inner, %x"));
}

TEST(Escape, AnAddressThatIsKeptAsANumberEscapes) {
  EXPECT_FALSE(stays("%n = convert %x : uintptr\n store @number, %n"));
  EXPECT_TRUE(
      stays("%n = convert %x : uintptr\n %m = add %n, 0<uintptr> : uintptr\n %p = convert %m\n store %p, 1"));
}

TEST(Escape, APointerThatCanBeLoadedAsANumberEscapes) {
  const std::string held = "%holder = alloc <*int>\n store %holder, %x\n %raw = expose <*int> %holder\n";
  EXPECT_FALSE(stays(held + "%p = reinterpret <uintptr> %raw"));
  EXPECT_TRUE(stays(held + "%p = reinterpret <*uint8> %raw"));
}

TEST(Escape, AFuncValueMayBeOfATypeWithOtherTags) {
  const std::string call = R"(
    %code = load @handler
    %argument = compose %x : struct { p *int }
    call <func(struct { p *int })> %code, %argument, @handler)";
  const auto handler = [](const std::string& type) {
    return "var @handler unsafe.Pointer\nfunc @code(%s " + type +
           ", %closure unsafe.Pointer) () closure func(" + type +
           ")\nb0:\n %p = extract %s, 0 : *int\n store @kept, %p\n return";
  };
  EXPECT_FALSE(stays(call, handler(R"(struct { p *int "tag" })")));
  EXPECT_TRUE(stays(call, handler("struct { other *int }")));
}

TEST(Escape, AnObjectEscapesIfItOutlivesItsIteration) {
  Example example(R"(
    func @f(%c bool) ()
    b0:
      %last = alloc <*int> named "last"
      jump b1
    b1:
      %held = alloc depth 1 <int> named "held"
      %own = alloc depth 1 <int> named "own"
      store %last, %held
      branch %c b1 b2
    b2:
      %large = alloc <[65]int> named "large"
      return)");
  const Escapes escapes = analyze_escapes(example.program, analysis::CallGraph(example.program));
  EXPECT_TRUE(example.named("last").on_stack);
  EXPECT_TRUE(example.named("own").on_stack);
  ASSERT_EQ(escapes.on_heap.size(), 2U);
  EXPECT_STREQ(escapes.on_heap[0].reason, "it outlives an iteration of its loop");
  EXPECT_STREQ(escapes.on_heap[1].reason, "it is too large for the stack");
}

TEST(Escape, SummariesSettleThroughRecursion) {
  EXPECT_FALSE(stays("call @even, %x, zero<*int>", R"(
    func @even(%a *int, %b *int) ()
    b0:
      call @odd, %b, %a
      return
    func @odd(%a *int, %b *int) ()
    b0:
      call @even, %a, %b
      call @keep, %a
      return)"));
}

TEST(Escape, WithTheOptimisationOffOnlyPlainVariablesStay) {
  Example example(std::string(callees) + R"(
    func @f() ()
    b0:
      %plain = alloc <int> named "plain"
      %lent = alloc <int> named "lent"
      %n = call @peek, %lent : int
      store %plain, %n
      return)");
  example.program.optimizations.disable(ir::Optimization::escape);
  analyze_escapes(example.program, analysis::CallGraph(example.program));
  EXPECT_TRUE(example.named("plain").on_stack);
  EXPECT_FALSE(example.named("lent").on_stack);
}

}  // namespace
}  // namespace vole::passes
