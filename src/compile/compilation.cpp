#include "compile/compilation.h"

#include "compile/allocations.h"
#include "compile/library_gaps.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "lower/lowerer.h"
#include "passes/pipeline.h"
#include "support/limit.h"
#include "support/verification.h"
#include "syntax/print.h"

namespace vole::compile {
namespace {

void verify(const ir::Program& program, std::string_view pass) {
  std::string problems;
  for (const std::string& problem : ir::verify(program)) problems += "\n" + problem;
  if (!problems.empty())
    throw Error("internal error: invalid Vole IR after " + std::string(pass) + ":" + problems);
}

}  // namespace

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
  program.optimizations = settings.optimizations;
  program.largest_on_stack = settings.largest_on_stack;
  program.largest_temporary = settings.largest_temporary;
  passes::PipelineOptions options{.moves_initial_objects = settings.moves_initial_objects};
  options.after_each = [&](std::string_view pass) {
    if (dumps.enabled()) dumps.write(std::string(pass) + ".ir", ir::print(program));
    if (verifies_each_step()) verify(program, pass);
  };
  std::vector<lower::Unit> units;
  for (const auto& package : loaded.packages) {
    units.push_back({package.get(), checked_.at(package.get())});
    options.has_c_code |= !package->foreign_sources.empty() || !package->libraries.empty();
  }

  try {
    lowerer_ =
        std::make_unique<lower::Lowerer>(program, checker_, diagnostics, units, settings.string_values);
    if (diagnostics.has_errors()) return conclude();
    const passes::PipelineResult result = passes::run_pipeline(program, diagnostics, options);
    initial_objects = result.initial_objects;
    if (!diagnostics.has_errors())
      report_allocations(program, result.escaped, settings.reports_allocations, diagnostics);
  } catch (const LimitExceeded& limit) {
    diagnostics.error(limit.position, "limit", limit.what());
  } catch (const lower::InvalidType&) {
    if (!diagnostics.has_errors()) throw Error("internal error: a type is invalid, and no error says why");
  }
  return conclude();
}

bool Compilation::conclude() {
  if (!diagnostics.has_errors()) return true;
  blame_imports_for_library_gaps(loaded, diagnostics);
  return false;
}

}  // namespace vole::compile
