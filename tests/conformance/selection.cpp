#include "selection.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <initializer_list>

#include "support/files.h"
#include "support/paths.h"

namespace vole::conformance {
namespace {

using llvm::StringRef;

bool mentions(StringRef text, std::initializer_list<StringRef> words) {
  return std::ranges::any_of(words, [&](StringRef word) { return text.contains(word); });
}

// Their constants overflow a 32-bit int, so Go's own compiler for 386 fails them too.
bool needs_64_bits(StringRef name) {
  return name == "printbig.go" || name == "shift1.go" || name == "fixedbugs/bug114.go" ||
         name == "fixedbugs/issue23305.go";
}

bool inspects_call_stacks(StringRef text) {
  return mentions(
      text, {"runtime.Caller", "runtime.FuncForPC", "runtime.Stack", "debug.Stack", "runtime.MemProfile"});
}

bool needs_operating_system(StringRef text) {
  return mentions(text, {R"("os/exec")", R"("io/ioutil")", R"("path/filepath")", R"("go/ast")",
                         R"("runtime/pprof")", R"("runtime/trace")"});
}

// Line directives, cgo, and the pragmas whose placement only Go's own compiler defines.
bool tests_compiler_directives(StringRef text) {
  return mentions(text, {"//line ", R"("C")", "//go:cgo_", "//go:embed", "//go:linkname", "//go:nosplit"});
}

}  // namespace

std::vector<std::string> select_tests(const std::string& folder, const std::string& kind) {
  std::vector<std::string> names;
  for (const std::string& path : files_under(folder)) {
    const StringRef name = StringRef(path).drop_front(folder.size() + 1);
    if (!name.ends_with(".go") || name.contains(".dir/") || needs_64_bits(name)) continue;
    const std::string content = read_file(path);
    const StringRef text = content;
    if (text.split('\n').first.trim() != "// " + kind || mentions(text, {"\n//go:build ", "\n// +build "}))
      continue;
    if (kind == "run" &&
        (name.starts_with("dwarf/") || inspects_call_stacks(text) || needs_operating_system(text)))
      continue;
    if (kind == "errorcheck" && tests_compiler_directives(text)) continue;
    names.push_back(name.str());
  }
  return names;
}

}  // namespace vole::conformance
