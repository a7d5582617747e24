// Vole's own optimisations, each of which -disable-pass can turn off. LLVM's are chosen by -opt.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace vole::ir {

enum class Optimization : uint8_t {
  captures,
  string_views,
  branches,
  format_verbs,
  direct_calls,
  initializers,
  copies,
  escape,
  stack_slots,
  read_only,
  dead_pointers,
};

inline constexpr auto optimization_names = std::to_array<std::string_view>(
    {"captures", "string-views", "branches", "format-verbs", "direct-calls", "initializers", "copies",
     "escape", "stack-slots", "read-only", "dead-pointers"});
static_assert(optimization_names.size() == static_cast<size_t>(Optimization::dead_pointers) + 1);

// All are on at first.
class Optimizations {
 public:
  bool has(Optimization which) const { return !disabled_[static_cast<size_t>(which)]; }
  void disable(Optimization which) { disabled_.set(static_cast<size_t>(which)); }
  void disable_all() { disabled_.set(); }

 private:
  std::bitset<optimization_names.size()> disabled_;
};

}  // namespace vole::ir
