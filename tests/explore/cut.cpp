#include "cut.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace vole::explore {
namespace {

std::string name_of(const Cut& cut) {
  constexpr std::array names{"handler", "thread", "core", "delay", "swap"};
  const std::string name = names[static_cast<unsigned>(cut.kind)];
  return cut.kind < Cut::Kind::delay ? name + std::to_string(cut.intrusion + 1) : name;
}

}  // namespace

const Cuts& all_cuts() {
  using enum Cut::Kind;
  static const Cuts cuts{{handler, 0}, {handler, 1}, {thread, 0}, {thread, 1},
                         {core, 0},    {core, 1},    {delay},     {swap}};
  return cuts;
}

std::string format_cuts(const Cuts& cuts) {
  std::string text;
  for (const Cut& cut : cuts)
    text += (text.empty() ? "" : ",") + name_of(cut) + "@" + std::to_string(cut.after);
  return text.empty() ? "none" : text;
}

Cuts parse_cuts(const std::string& text) {
  Cuts cuts;
  if (text == "none") return cuts;
  for (const llvm::StringRef part : llvm::split(text, ',')) {
    const auto [name, after] = part.split('@');
    const auto known = std::ranges::find(all_cuts(), name.str(), name_of);
    if (known == all_cuts().end() || !llvm::to_integer(after, cuts.emplace_back(*known).after, 10))
      throw Error("\"" + part.str() +
                  "\" is no cut, such as handler1@120, thread2@0, core1@7, delay@9 or swap@9");
  }
  return cuts;
}

}  // namespace vole::explore
