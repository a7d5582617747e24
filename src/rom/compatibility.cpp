#include "rom/compatibility.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

namespace vole::rom {
namespace {

std::string shown(const std::string& signature) { return signature.empty() ? "unknown" : signature; }

class Comparison {
 public:
  Comparison(const Manifest& earlier, const Manifest& later, const Index& index)
      : earlier_(earlier), later_(later), index_(index) {}

  std::string run() {
    if (earlier_.abi != later_.abi) {
      report(0, "the ROM is for " + later_.abi + ", and the earlier one for " + earlier_.abi);
      return errors_;
    }
    if (earlier_.bti != later_.bti)
      report(0, "-bti must stay as it was, since it changes the size of a slot");
    if (earlier_.code.start != later_.code.start || !earlier_.code.contains(later_.code))
      report(0,
             "the code range, " + later_.code.text() + ", has moved or grown from " + earlier_.code.text());
    if (!earlier_.data.contains(later_.data)) {
      report(0, "the data range, " + later_.data.text() + ", is not within the earlier " +
                    earlier_.data.text() + ", which is all that programs leave free");
    }
    for (size_t number = 0; number < earlier_.slots.size(); ++number) {
      if (!earlier_.slots[number].is_reserved()) compare_slot(number);
    }
    return errors_;
  }

 private:
  void report(size_t number, const std::string& text) {
    errors_ += index_[std::min(number, index_.size() - 1)].place + ": error: " + text + "\n";
  }

  void compare_slot(size_t number) {
    const Slot& before = earlier_.slots[number];
    const std::string& name = before.function;
    const auto now = std::ranges::find(later_.slots, name, &Slot::function);
    if (now == later_.slots.end())
      return report(number, llvm::formatv("{0} has gone from slot {1}", name, number));
    if (const size_t moved = now - later_.slots.begin(); moved != number)
      return report(moved, llvm::formatv("{0} has moved from slot {1} to slot {2}", name, number, moved));
    if (before.routed && !now->routed)
      report(number, "patches of " + name + " reached the ROM's own calls, and no longer would");
    if (before.fingerprint != now->fingerprint) report(number, describe_change(before, now->signature));
  }

  static std::string describe_change(const Slot& before, const Signature& now) {
    if (before.signature.text == now.text) {
      for (const auto& [name, layout] : before.signature.layouts) {
        const auto other = now.layouts.find(name);
        if (other == now.layouts.end() || other->second == layout) continue;
        return llvm::formatv("the layout of {0}, which {1} uses, has changed\n  from {2}\n    to {3}", name,
                             before.function, layout, other->second);
      }
    }
    return llvm::formatv("the signature of {0} has changed\n  from {1}\n    to {2}", before.function,
                         shown(before.signature.text), shown(now.text));
  }

  const Manifest& earlier_;
  const Manifest& later_;
  const Index& index_;
  std::string errors_;
};

}  // namespace

std::string find_incompatibilities(const Manifest& earlier, const Manifest& later, const Index& index) {
  return Comparison(earlier, later, index).run();
}

}  // namespace vole::rom
