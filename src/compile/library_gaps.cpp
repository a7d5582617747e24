#include "compile/library_gaps.h"

#include <deque>
#include <map>
#include <set>

#include "syntax/literals.h"

namespace vole::compile {
namespace {

using ImportByFile = std::map<const SourceFile*, const syntax::ImportDecl*>;

// For each file of the library, the user's import that reaches it in the fewest steps.
ImportByFile nearest_imports(const load::Program& program) {
  std::deque<std::pair<const load::Package*, const syntax::ImportDecl*>> waiting;
  for (const auto& package : program.packages) {
    if (package->is_library) continue;
    for (const auto& file : package->files) {
      for (const syntax::ImportDecl* import : file->imports) {
        const auto imported = package->imports.find(syntax::string_value(import->path->text));
        if (imported != package->imports.end()) waiting.emplace_back(imported->second, import);
      }
    }
  }
  ImportByFile nearest;
  std::set<const load::Package*> seen;
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto [package, import] = waiting.front();
    if (!package->is_library || !seen.insert(package).second) continue;
    for (const auto& file : package->files) nearest[file->source] = import;
    for (const auto& [path, imported] : package->imports) waiting.emplace_back(imported, import);
  }
  return nearest;
}

}  // namespace

void blame_imports_for_library_gaps(const load::Program& program, Diagnostics& diagnostics) {
  const ImportByFile nearest = nearest_imports(program);
  const Sources& sources = diagnostics.sources();
  const auto is_gap = [&](const Diagnostic& error) {
    return (error.code == "undefined" || error.code == "no-member") &&
           nearest.contains(sources.locate(error.position).file);
  };
  std::set<const syntax::ImportDecl*> blamed;
  for (const Diagnostic& gap : diagnostics.sorted()) {
    if (!is_gap(gap)) continue;
    const Location at = sources.locate(gap.position);
    const syntax::ImportDecl* import = nearest.at(at.file);
    if (!blamed.insert(import).second) continue;
    diagnostics.error(import->path->position, "unsupported-package",
                      "package " + syntax::string_value(import->path->text) +
                          " needs an operating system or Go's own runtime, which firmware does not have",
                      at.file_and_line() + ": " + gap.message);
  }
  diagnostics.withdraw(is_gap);
}

}  // namespace vole::compile
