#include "build/go_program.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <cstdio>

#include "build/shell_commands.h"
#include "codegen/go/emit.h"
#include "compile/compilation.h"
#include "support/text.h"

namespace vole::build {
namespace {

// A goroutine's frames are copied when it parks, so even a large stack takes only modest objects.
uint64_t largest_on_stack(const Options& options) {
  return std::clamp<uint64_t>(options.target.stack_size.value_or(0) / 16, 256, 64 << 10);
}

compile::Compilation& load_and_check(const Options& options, const std::vector<std::string>& inputs,
                                     DumpFolder& dumps) {
  // Freeing millions of nodes just before the process ends would only add to the build's time.
  auto* compilation = new compile::Compilation;
  llvm::BuryPointer(compilation);
  compilation->loaded =
      load::load_program(load_config(options), inputs, compilation->sources, compilation->diagnostics);
  if (!compilation->diagnostics.has_errors() &&
      std::ranges::count(options.target.build_tags, "vole.drivers") != 0) {
    add_shell_commands(compilation->loaded, compilation->sources, compilation->diagnostics);
  }
  if (!compilation->check(dumps)) throw SourceErrors(compilation->diagnostics.render());
  return *compilation;
}

std::function<bool(const std::string&)> allocation_filter(const std::string& pattern) {
  if (pattern.empty()) return {};
  auto expression = std::make_shared<llvm::Regex>(pattern);
  if (std::string why; !expression->isValid(why)) throw Error("-print-allocs=" + pattern + ": " + why);
  return [expression](const std::string& name) { return expression->match(name); };
}

// The move must leave at least as much free as it costs. The heap's tables take up to a fourteenth of it.
uint64_t least_heap_for(const passes::MovedBytes& objects) {
  constexpr uint64_t least_free = 1024;
  if (objects.on_heap == 0) return 0;
  return (objects.on_heap + std::max(objects.on_heap - objects.as_data, least_free)) * 14 / 13;
}

}  // namespace

GoProgram compile_go(const Options& options, const std::vector<std::string>& inputs, InitialObjects place,
                     DumpFolder& dumps) {
  compile::Compilation& compilation = load_and_check(options, inputs, dumps);
  const uint64_t limit = largest_on_stack(options);
  const compile::Settings settings{options.string_values,
                                   options.optimizations,
                                   limit,
                                   4 * limit,
                                   allocation_filter(options.print_allocs),
                                   place == InitialObjects::on_heap};
  if (!compilation.lower(settings, dumps)) {
    throw SourceErrors(compilation.diagnostics.render());
  }
  std::fputs(compilation.diagnostics.render().c_str(), stderr);

  GoProgram program{.least_heap = least_heap_for(compilation.initial_objects)};
  for (const auto& package : compilation.loaded.packages) {
    append(program.foreign_sources, package->foreign_sources);
    program.source_flags.merge(package->source_flags);
    append(program.libraries, package->libraries);
  }
  const codegen::GoOptions code{options.debug_info, options.panic_traps};
  program.fill = [&compilation, code](llvm::Module& module) {
    codegen::emit_go(compilation.program, compilation.sources, code, module);
  };
  return program;
}

void check_go(const Options& options, const std::vector<std::string>& inputs) {
  DumpFolder dumps(options.dump_folder);
  std::fputs(load_and_check(options, inputs, dumps).diagnostics.render().c_str(), stderr);
}

}  // namespace vole::build
