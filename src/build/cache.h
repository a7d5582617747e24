// Results kept between builds, found by a hash of all that went into them.
//
// Any number of builds may share the cache: an entry appears in one step and carries a checksum, so one that
// is damaged counts as missing. A cache that cannot be written only makes builds slower.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vole::build {

using Strings = std::vector<std::string>;

// $VOLE_CACHE, or "vole" in the user's cache folder.
const std::string& cache_folder();

// Removes our entries, and nothing else that the folder may hold.
void empty_cache();

// Paths inside Vole's own data count alike wherever Vole is installed.
std::string cache_key(const Strings& ingredients);

std::optional<Strings> cache_get(const std::string& key);
void cache_put(const std::string& key, const Strings& values);

// A result that also depends on files which only the work itself reveals, such as headers.
struct TrackedEntry {
  Strings values;
  Strings dependencies;
};

std::optional<TrackedEntry> cache_get_tracked(const std::string& key);
// Stores nothing if a dependency has changed since the work `started`.
void cache_put_tracked(const std::string& key, const TrackedEntry& entry,
                       std::chrono::system_clock::time_point started);

// A folder of generated files, for other tools to read.
using GeneratedFiles = std::map<std::string, std::string>;  // Content by relative path.
std::string generated_folder(const std::string& key);
// Makes sure that the folder holds these files, unharmed. Throws Error if it cannot.
void fill_generated_folder(const std::string& key, const std::function<GeneratedFiles()>& generate);

}  // namespace vole::build
