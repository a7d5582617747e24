// The index file, in Trusted Firmware-A's format: which function each slot of the jump table leads to.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vole::rom {

constexpr size_t most_slots = 4096;

struct IndexEntry {
  std::string library;
  std::string function;  // Empty for a reserved slot.
  bool patch = false;
  std::string place;  // "file:line".

  bool is_reserved() const { return function.empty(); }
};

using Index = std::vector<IndexEntry>;

// Gives a file's bytes, or nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// Both throw Error; a fault in the text is worded "file:line: error: text".

// Reads `text`, which messages call `path`. Without a reader, no included file exists.
Index parse_index(std::string_view text, const std::string& path, const FileReader& read = {});
// Reads the files as if they were one.
Index read_index(const std::vector<std::string>& paths);

// Whether a slot may have this name. Such a name is safe to write into assembly and linker scripts.
bool is_function_name(std::string_view name);

// Throws "place: error: text".
[[noreturn]] void fail_at(const std::string& place, const std::string& text);

}  // namespace vole::rom
