#include "compile/compilation.h"

#include "compile/library_gaps.h"
#include "ir/print.h"
#include "lower/lowerer.h"
#include "passes/passes.h"
#include "support/limit.h"
#include "syntax/print.h"

namespace vole::compile {

Compilation::Compilation() : diagnostics(sources), checker_(diagnostics) {}

Compilation::~Compilation() = default;

void Compilation::dump_trees(DumpFolder& dumps, std::string_view name, bool with_types) const {
  if (!dumps.enabled()) return;
  std::string text;
  for (const auto& package : loaded.packages) {
    if (package->is_library) continue;
    for (const auto& file : package->files)
      text += with_types ? syntax::dump(*file, types::annotation) : syntax::dump(*file);
  }
  dumps.write(name, text);
}

bool Compilation::check(DumpFolder& dumps) try {
  dump_trees(dumps, "syntax-tree.txt", false);
  for (const auto& package : loaded.packages) {
    std::vector<syntax::File*> files;
    for (const auto& file : package->files) {
      if (file->has_syntax_errors) return false;
      files.push_back(file.get());
    }
    const auto importer = [&](std::string_view path) -> types::Package* {
      const auto imported = package->imports.find(path);
      return imported == package->imports.end() ? nullptr : checked_[imported->second];
    };
    types::Package* checked = checker_.add_package(package->path, files, importer, package->is_library);
    checked_[package.get()] = checked;
    if (!package->is_library) checker_.check_package(*checked);
  }
  if (!conclude()) return false;
  dump_trees(dumps, "typed-tree.txt", true);
  return true;
} catch (const LimitExceeded& limit) {
  diagnostics.error(limit.position, "limit", limit.what());
  return false;
}

bool Compilation::lower(const Settings& settings, DumpFolder& dumps) {
  std::vector<lower::Unit> units;
  for (const auto& package : loaded.packages) units.push_back({package.get(), checked_.at(package.get())});
  lowerer_ = std::make_unique<lower::Lowerer>(program, checker_, diagnostics, units, settings.string_values);

  const auto run = [&](const std::string& name, const std::function<void()>& pass) {
    if (diagnostics.has_errors()) return;
    try {
      pass();
    } catch (const LimitExceeded& limit) {
      diagnostics.error(limit.position, "limit", limit.what());
    }
    if (dumps.enabled() && !diagnostics.has_errors()) dumps.write(name + ".ir", ir::print(program));
  };
  run("reachable", [&] { passes::find_reachable(program, diagnostics); });
  run("initializers", [&] {
    passes::evaluate_initializers(program);
    passes::find_reachable(program, diagnostics);
    passes::build_entry(program);
  });
  run("escape", [&] {
    for (const auto& [function, instruction, reason] :
         passes::analyze_escapes(program, settings.largest_on_stack)) {
      const std::string what = instruction->text.empty() ? "an object" : std::string(instruction->text);
      const std::string message = what + " is allocated on the heap, because " + reason;
      if (function->forbids_heap) {
        diagnostics.error(instruction->position, "no-heap", message,
                          function->name + " is marked //go:noheap");
      } else if (settings.reports_allocations && settings.reports_allocations(function->name)) {
        diagnostics.warning(instruction->position, "allocation", message);
      }
    }
  });
  run("read-only", [&] { passes::find_read_only(program); });
  return conclude();
}

bool Compilation::conclude() {
  if (!diagnostics.has_errors()) return true;
  blame_imports_for_library_gaps(loaded, diagnostics);
  return false;
}

}  // namespace vole::compile
