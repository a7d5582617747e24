#include "load/goroot.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <cstdlib>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::load {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string release_name() { return "1." + std::to_string(go_version); }

bool is_supported_goroot(const std::string& folder) {
  if (folder.empty() || !is_file(folder + "/VERSION") || !is_folder(folder + "/src/fmt")) return false;
  const std::string version = read_file(folder + "/VERSION") + "\n";
  const std::string wanted = "go" + release_name();
  return version.starts_with(wanted) && !llvm::isDigit(version[wanted.size()]);
}

}  // namespace

std::string find_upstream_goroot() {
  if (const std::string chosen = environment("VOLE_GOROOT"); !chosen.empty()) {
    if (is_supported_goroot(chosen)) return absolute_path(chosen);
    throw Error("VOLE_GOROOT is " + chosen + ", which does not hold Go " + release_name());
  }
  std::vector<std::string> candidates = {environment("GOROOT")};
  const std::string search_path = environment("PATH");
  for (const llvm::StringRef folder : llvm::split(search_path, ':')) {
    llvm::SmallString<128> program;
    if (llvm::sys::fs::real_path(folder + "/go", program)) continue;
    const std::string prefix = parent_folder(parent_folder(program.str()));
    candidates.push_back(prefix);
    candidates.push_back(prefix + "/go");  // Where conda puts the tree.
  }
  candidates.push_back(data_path("go"));
  for (const std::string& candidate : candidates) {
    // The GOROOT that `vole info` gives to editors is made of links, and stands for the tree they lead to.
    llvm::SmallString<128> version;
    if (is_supported_goroot(candidate) && !llvm::sys::fs::real_path(candidate + "/VERSION", version))
      return parent_folder(version.str());
  }
  throw Error("cannot find Go " + release_name() +
              ", whose library Vole builds on: put its `go` on the PATH, or set VOLE_GOROOT to its folder");
}

}  // namespace vole::load
