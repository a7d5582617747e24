#include "sim/host/statistics.h"

#include <algorithm>

#include "sim/options.h"

namespace vole::sim {

void Statistics::before_step(Core& core) {
  // A reset, or the boot ROM, moves the stack pointer between steps.
  if (stacks_.empty() || core.stack_pointer() != stack_pointer_) enter_stack(core.stack_pointer());
  instructions_before_ = core.instructions();
  time_before_ = core.time();
  masked_before_ = core.interrupts_masked();
  ever_unmasked_ |= !masked_before_;
}

void Statistics::after_step(Core& core) {
  if (core.stack_pointer() != stack_pointer_) {
    stack_pointer_ = core.stack_pointer();
    if (core.switched_stack())
      enter_stack(stack_pointer_);
    else
      stacks_[current_].lowest = std::min(stacks_[current_].lowest, stack_pointer_);
  }
  if (!masked_before_ || !ever_unmasked_) return;
  if (masked_.instructions == 0) masked_.start = core.current_pc();
  masked_.instructions += core.instructions() - instructions_before_;
  masked_.time += core.time() - time_before_;
  // A stretch counts once it ends, so the halt at the end of a run does not.
  if (core.interrupts_masked()) return;
  if (masked_.instructions > longest_masked_.instructions) longest_masked_ = masked_;
  masked_ = {};
}

// A pointer a little below a known stack belongs to it: a frame was pushed by hand, or realigned.
void Statistics::enter_stack(uint32_t pointer) {
  constexpr uint32_t slack = 64;
  stack_pointer_ = pointer;
  for (current_ = 0; current_ < stacks_.size(); ++current_) {
    Stack& stack = stacks_[current_];
    if (pointer > stack.top || uint64_t{pointer} + slack < stack.lowest) continue;
    stack.lowest = std::min(stack.lowest, pointer);
    return;
  }
  stacks_.push_back({.top = pointer, .lowest = pointer});
}

uint32_t Statistics::deepest_stack() const {
  uint32_t deepest = 0;
  for (const Stack& stack : stacks_) deepest = std::max(deepest, stack.top - stack.lowest);
  return deepest;
}

std::vector<std::string> Statistics::lines(Time now) const {
  const Time asleep = std::min(core_.time_asleep(), now);
  const auto hundredths = static_cast<unsigned>(now == 0 ? 0 : __uint128_t{asleep} * 10000 / now);
  std::string masked =
      "longest with interrupts masked: " + std::to_string(longest_masked_.instructions) + " instructions";
  if (longest_masked_.instructions != 0)
    masked += " (" + std::to_string(longest_masked_.time / nanosecond) + "ns, from " +
              hex(longest_masked_.start) + ")";
  return {"instructions: " + std::to_string(core_.instructions()),
          "asleep: " + format_time(asleep) + " (" + std::to_string(hundredths / 100) + "." +
              std::to_string(100 + (hundredths % 100)).substr(1) + "%)",
          "deepest stack: " + std::to_string(deepest_stack()) + " bytes", masked};
}

}  // namespace vole::sim
