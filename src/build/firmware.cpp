#include "build/firmware.h"

#include <set>

#include "build/clang.h"
#include "codegen/native_symbols.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

// The values of the cache entry. Each object's name and content follow.
enum Slot : uint8_t { with_debug_info, without_debug_info, symbols, first_object };

std::string summarize_system_libraries(const target::Target& target) {
  std::string key = cache_key({"library symbols", toolchain_identity(target)});
  if (std::optional<Strings> cached = cache_get(key)) return cached->at(0);
  std::string summary;
  for (const std::string& path : system_libraries(target))
    summary += codegen::summarize_symbols(read_file(path), path);
  cache_put(key, {summary});
  return summary;
}

TrackedEntry compile(const Options& options, const Strings& sources) {
  TrackedEntry entry{Strings(first_object)};
  std::vector<codegen::Bitcode> bitcode;
  std::set<std::string> dependencies;
  for (CompiledFile& file : compile_files(options, sources, Origin::firmware)) {
    dependencies.insert(file.dependencies.begin(), file.dependencies.end());
    std::string name = replace_all(file.path, data_root() + "/", "");
    if (is_native(file.path)) {
      entry.values[symbols] += codegen::summarize_symbols(file.content, name);
      append(entry.values, {name, file.content});
    } else {
      bitcode.push_back({name, std::move(file.content)});
    }
  }
  codegen::JoinedBitcode joined = codegen::join_bitcode(bitcode);
  entry.values[with_debug_info] = std::move(joined.with_debug_info);
  entry.values[without_debug_info] = std::move(joined.without_debug_info);
  entry.values[symbols] += summarize_system_libraries(options.target);
  entry.dependencies.assign(dependencies.begin(), dependencies.end());
  return entry;
}

}  // namespace

Strings firmware_sources(const target::Target& target) {
  Strings folders = {data_path("firmware/kernel"), data_path("firmware/heap"), data_path("firmware/libc")};
  append(folders, target.firmware);
  Strings sources;
  for (const std::string& folder : folders) {
    for (std::string& path : files_under(folder)) {
      if (language_of(path)) sources.push_back(std::move(path));
    }
  }
  return sources;
}

Firmware build_firmware(const Options& options) {
  Strings sources = firmware_sources(options.target);
  Strings ingredients = {"firmware", toolchain_identity(options.target)};
  append(ingredients, sources);
  for (const char* sample : {"a.c", "a.cpp", "a.native.cpp", "a.S"}) {
    append(ingredients, clang_command(options, sample, Origin::firmware));
  }
  std::string key = cache_key(ingredients);

  std::optional<TrackedEntry> entry = cache_get_tracked(key);
  if (!entry) {
    auto started = std::chrono::system_clock::now();
    entry = compile(options, sources);
    cache_put_tracked(key, *entry, started);
  }
  Strings& values = entry->values;
  Firmware firmware{std::move(values.at(options.debug_info ? with_debug_info : without_debug_info)),
                    {},
                    std::move(values.at(symbols))};
  for (size_t index = first_object; index + 1 < values.size(); index += 2) {
    firmware.objects.push_back({std::move(values[index]), std::move(values[index + 1])});
  }
  return firmware;
}

}  // namespace vole::build
