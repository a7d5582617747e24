#pragma once

#include <string>
#include <vector>

#include "sim/core/core.h"

namespace vole::sim {

// Measures one core's stacks and the stretches in which it masks interrupts.
class Statistics final : public Observer {
 public:
  explicit Statistics(Core& core) : core_(core) { core.add_observer(*this); }

  void before_step(Core& core) override;
  void after_step(Core& core) override;

  // A second core that only waits in the boot ROM never touches a stack.
  bool ran_firmware() const { return deepest_stack() != 0; }
  std::vector<std::string> lines(Time now) const;

 private:
  struct Stack {
    uint32_t top;
    uint32_t lowest;
  };
  struct Stretch {
    uint64_t instructions = 0;
    Time time = 0;
    uint32_t start = 0;
  };

  void enter_stack(uint32_t pointer);
  uint32_t deepest_stack() const;

  Core& core_;
  std::vector<Stack> stacks_;
  size_t current_ = 0;
  uint32_t stack_pointer_ = 0;
  uint64_t instructions_before_ = 0;
  Time time_before_ = 0;
  bool masked_before_ = false;
  bool ever_unmasked_ = false;  // RISC-V starts masked, which holds nothing up.
  Stretch masked_, longest_masked_;
};

}  // namespace vole::sim
