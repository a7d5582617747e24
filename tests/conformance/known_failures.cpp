#include "known_failures.h"

#include <llvm/ADT/StringExtras.h>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::conformance {

std::map<std::string, std::string> known_failures(const std::string& kind, const std::string& target) {
  std::map<std::string, std::string> reasons;
  const std::string stem = KNOWN_FAILURES "/" + kind;
  for (const std::string& path : {stem + ".txt", stem + "-" + target + ".txt"}) {
    if (!is_file(path)) continue;
    const std::string text = read_file(path);
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      const auto [name, reason] = llvm::getToken(line);
      if (name.empty() || name.starts_with('#')) continue;
      if (reason.trim().empty()) throw Error(path + " gives no reason for " + name.str());
      reasons[name.str()] = reason.trim();
    }
  }
  return reasons;
}

}  // namespace vole::conformance
