#include "build/freertos.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

// Holds the configuration's macros that are code, so it is compiled as the program's own files are.
std::string macros_source() { return data_path("firmware/freertos/config/macros.c"); }

std::optional<std::string> included(const CompiledFile& file, std::string_view ending) {
  const auto found = std::ranges::find_if(file.dependencies,
                                          [&](const std::string& path) { return path.ends_with(ending); });
  return found == file.dependencies.end() ? std::nullopt : std::optional(absolute_path(*found));
}

}  // namespace

Strings freertos_sources() {
  Strings sources = files_in(data_path("firmware/freertos"));
  std::erase_if(sources, [](const std::string& path) { return !language_of(path); });
  return sources;
}

std::optional<std::string> share_freertos_config(Options& options, std::vector<CompiledFile>& sources) {
  std::optional<std::string> config;
  std::vector<CompiledFile*> without_config;
  for (CompiledFile& file : sources) {
    if (!included(file, "freertos/include/FreeRTOS.h")) continue;
    const std::optional<std::string> own = included(file, "FreeRTOSConfig.h");
    if (!own) {
      without_config.push_back(&file);
    } else if (!config) {
      config = own;
      // The configuration may include other headers, and depend on macros.
      Strings flags = options.source_flags[file.path];
      append(flags, {"-iquote", parent_folder(file.path)});
      options.source_flags[macros_source()] = std::move(flags);
    } else if (*own != *config && read_file(*own) != read_file(*config)) {
      throw Error("a program has one FreeRTOSConfig.h, and " + *config + " differs from " + *own);
    }
  }
  if (!config) return std::nullopt;
  Strings paths;
  for (const CompiledFile* file : without_config) {
    append(options.source_flags[file->path], {"-idirafter", parent_folder(*config)});
    paths.push_back(file->path);
  }
  std::vector<CompiledFile> again = compile_files(options, paths, Origin::program);
  for (size_t index = 0; index < again.size(); ++index) *without_config[index] = std::move(again[index]);
  return config;
}

void add_freertos(const Options& options, const std::optional<std::string>& config, ProgramFiles& files) {
  // Then the program brings FreeRTOS itself.
  if (files.defines("vTaskStartScheduler")) return;
  const llvm::Regex api(
      "^((v|x|e|ux|ul|pv|pc)(Task|Queue|Semaphore|Timer|EventGroup|Port)[A-Z]|vole_(task|queue|timer)_)");
  // Go's calls are not known yet, but the C that declares them has included FreeRTOS.h, which defines one of
  // these.
  const bool has_header =
      files.has_weak("vole_freertos_config") || files.has_weak("vole_freertos_default_config");
  if (!has_header &&
      std::ranges::none_of(files.unresolved(), [&](const std::string& name) { return api.match(name); }))
    return;
  files.add_compiled(compile_files(options, freertos_sources(), Origin::firmware));
  if (!config) return;
  // A program that is all C++ may choose its standard for every file.
  Options for_c = options;
  std::erase_if(for_c.cflags, [](const std::string& flag) { return flag.starts_with("-std="); });
  files.add_compiled(compile_files(for_c, {macros_source()}, Origin::program));
}

}  // namespace vole::build
