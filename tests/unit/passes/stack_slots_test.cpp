#include "passes/example.h"

namespace vole::passes {
namespace {

// The names of the function's named instructions and its releases, in order, as "a use -a".
std::string events(std::string_view body) {
  Example example("foreign func @use(%p unsafe.Pointer) () noescape\nfunc @f(%c bool) ()\nb0:\n" +
                  std::string(body));
  const analysis::CallGraph calls(example.program);
  release_stack_slots(example.program, calls, analyze_escapes(example.program, calls).summaries);
  std::string text;
  for (const ir::Block* block : example.function("f")->blocks) {
    for (const ir::Instruction* instruction : block->instructions) {
      const bool is_release = instruction->op == ir::Op::release;
      const std::string_view name =
          (is_release ? instruction->operands[0]->instruction() : instruction)->text;
      if (!name.empty())
        text += (text.empty() ? "" : " ") + std::string(is_release ? "-" : "") + std::string(name);
    }
  }
  return text;
}

TEST(StackSlots, EachBranchReleasesItsOwnObject) {
  EXPECT_EQ(events(R"(
      branch %c b1 b2
    b1:
      %a = alloc <[8]int> named "a"
      call @use, %a named "use"
      return
    b2:
      %b = alloc <[8]int> named "b"
      call @use, %b named "use"
      return)"),
            "a use -a b use -b");
}

TEST(StackSlots, AnObjectLastsWhileAnotherHoldsItsAddress) {
  EXPECT_EQ(events(R"(
      %holder = alloc <unsafe.Pointer>
      %a = alloc <[8]int> named "a"
      store %holder, %a
      call @use, zero<unsafe.Pointer> named "other"
      %p = load %holder
      call @use, %p named "use"
      return)"),
            "a other use -a");
}

TEST(StackSlots, AnObjectLastsThroughALoopThatUsesIt) {
  EXPECT_EQ(events(R"(
      %a = alloc <[8]int> named "a"
      jump b1
    b1:
      call @use, %a named "use"
      call @use, zero<unsafe.Pointer> named "other"
      branch %c b1 b2
    b2:
      return named "end")"),
            "a use other -a end");
}

TEST(StackSlots, AnObjectThatIsHiddenKeepsItsRoom) {
  EXPECT_EQ(events("%a = alloc <[8]int> named \"a\"\n %hidden = hide %a\n return"), "a");
}

}  // namespace
}  // namespace vole::passes
