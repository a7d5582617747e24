#include "build/stacks.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

#include "support/paths.h"

namespace vole::build {
namespace {

struct Stack {
  uint32_t size = 0;
  uint32_t reserve = 0;  // More, below the limit that the checks compare with.
};

// The top of the main stack that goroutines leave to main, so that its frames need not be copied.
uint32_t main_part_of(uint32_t size) { return size / 256 * 16; }

// A stack is as large as its bound. The target says where there is none, and where -stack-size is given.
Stack main_stack(const Options& options, const codegen::StackBounds& bounds, uint32_t& main_part) {
  const uint32_t size = options.target.stack_size.value_or(0);
  const codegen::StackBound goroutines = bounds.goroutines.value_or(codegen::StackBound{.bytes = 0});
  if (!options.stack_size_given && bounds.main.bytes && goroutines.bytes) {
    main_part = bounds.goroutines ? std::min(*bounds.main.bytes, 512U) : 0;
    // A fault that comes this near to the end is reported as an overflow.
    constexpr uint32_t margin = 32;
    return {std::max(*bounds.main.bytes, main_part + *goroutines.bytes) + margin};
  }
  main_part = main_part_of(size);
  switch (main_stack_of(options)) {
    case codegen::MainStack::guarded: return {size};
    case codegen::MainStack::unguarded_of_given_size: return {size, bounds.frame_reserve};
    case codegen::MainStack::unguarded: break;
  }
  return {std::max({size, bounds.main.before_checks, main_part + goroutines.before_checks}),
          std::max(bounds.main.reserve, goroutines.reserve)};
}

// The bound only ever adds to the target's size, since a program may install handlers of its own as it runs.
Stack interrupt_stack(const Options& options, const codegen::StackBound& bound) {
  // On ARMv7-M the MPU takes these lowest bytes, which the bound allows for.
  constexpr uint32_t guard = 32;
  const uint32_t size =
      std::max({options.target.interrupt_stack_size.value_or(0), bound.before_checks, guard});
  return bound.bytes ? Stack{size - guard, guard} : Stack{size, std::max(bound.reserve, guard)};
}

}  // namespace

// The guard relies on what lies below RAM, which only Vole's own linker scripts vouch for.
codegen::MainStack main_stack_of(const Options& options) {
  const target::Target& target = options.target;
  if (std::ranges::count(target.build_tags, "vole.stackguard") != 0 &&
      target.linker_script.starts_with(data_path("targets/")) && !options.rom)
    return codegen::MainStack::guarded;
  return options.stack_size_given ? codegen::MainStack::unguarded_of_given_size
                                  : codegen::MainStack::unguarded;
}

StackLayout lay_out_stacks(const Options& options, const codegen::StackBounds& bounds) {
  uint32_t main_part = 0;
  const Stack main = main_stack(options, bounds, main_part);
  const Stack interrupts = interrupt_stack(options, bounds.handlers);
  const std::optional<uint32_t> goroutines = bounds.goroutines ? bounds.goroutines->bytes : 0;
  std::map<std::string, uint32_t> symbols = bounds.symbols;
  symbols.insert({
      {"vole_stack_size", main.size + main.reserve},
      {"vole_main_frames_size", main_part},
      {"vole_thread_stack_size",
       goroutines.value_or(std::min(options.target.stack_size.value_or(0), 64U << 10))},
      {"vole_interrupt_stack_size", interrupts.size + interrupts.reserve},
  });
  StackLayout layout;
  for (const auto& [name, value] : symbols)
    layout.flags.push_back("--defsym=" + name + "=" + std::to_string(value));
  layout.script = llvm::formatv(
      "PROVIDE(vole_main_stack_limit = vole_stack_bottom + {0});\n"
      "PROVIDE(vole_interrupt_stack_limit = vole_interrupt_stack_bottom + {1});\n"
      "PROVIDE(vole_thread_stack_reserve = {2});\n"
      "PROVIDE(vole_least_stack_reserve = {3});\n",
      main.reserve, interrupts.reserve, bounds.frame_reserve, bounds.least_reserve);
  return layout;
}

}  // namespace vole::build
