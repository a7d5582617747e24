#include "build/cgo.h"

#include <algorithm>

#include "build/device.h"
#include "build/go_program.h"
#include "build/toolchain.h"
#include "cgo/translate.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

Strings parsing_arguments(const Options& options, const load::Package& package) {
  const std::string input = package.folder + "/cgo.c";
  const Strings command = clang_command(options, input, Origin::program);
  Strings arguments(std::ranges::find(command, input) + 1, command.end());
  // libclang would look for Clang's own headers beside the vole program.
  append(arguments, {"-resource-dir", VOLE_LLVM_PREFIX "/lib/clang/22"});
  return arguments;
}

}  // namespace

void translate_c(const Options& options, load::Package& package, Sources& sources, Diagnostics& diagnostics) {
  generate_register_headers(options.target);
  Strings tags = build_tags(options);
  tags.emplace_back("cgo");
  cgo::Translation translation =
      cgo::translate(package, {tags, parsing_arguments(options, package)}, sources, diagnostics);
  if (translation.files.empty()) return;

  Strings ingredients{"cgo"};
  for (const auto& [name, content] : translation.files) append(ingredients, {name, content});
  const std::string key = cache_key(ingredients);
  fill_generated_folder(key, [&] { return translation.files; });
  const std::string folder = generated_folder(key);
  for (const auto& [name, content] : translation.files) {
    if (extension(name) == ".c") package.foreign_sources.push_back(folder + "/" + name);
  }

  for (const std::string& path : package.foreign_sources) {
    Strings& flags = package.source_flags[absolute_path(path)];
    flags = language_of(path) == Language::cxx ? translation.flags.cxx : translation.flags.c;
    append(flags, {"-iquote", folder});
  }
  package.libraries = std::move(translation.flags.libraries);
}

}  // namespace vole::build
