#include "build/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

// Raise this when an entry's meaning changes without a change of its ingredients.
constexpr const char* cache_version = "1";
constexpr size_t digest_size = 32;
constexpr const char* root_mark = "\1";

std::string digest(llvm::StringRef bytes) {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
}

std::string digest_of_file(const std::string& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return buffer ? digest((*buffer)->getBuffer()) : "missing";
}

std::string pack(const Strings& values) {
  std::string packed;
  for (const std::string& value : values)
    packed.append(std::to_string(value.size())).append(":").append(value);
  return packed;
}

Strings unpack(llvm::StringRef packed) {
  Strings values;
  for (size_t size = 0; !packed.consumeInteger(10, size); packed = packed.substr(1 + size)) {
    values.push_back(packed.substr(1, size).str());
  }
  return values;
}

Strings replace_in_each(Strings texts, std::string_view old_part, std::string_view new_part) {
  for (std::string& text : texts) text = replace_all(text, old_part, new_part);
  return texts;
}

Strings without_root(const Strings& texts) { return replace_in_each(texts, data_root() + "/", root_mark); }

std::string entry_folder(const std::string& key) { return cache_folder() + "/" + key.substr(0, 2); }

std::string key_with_contents(const std::string& key, const Strings& dependencies) {
  Strings ingredients = {key};
  for (const std::string& path : dependencies) append(ingredients, {path, digest_of_file(path)});
  return cache_key(ingredients);
}

std::string find_cache_folder() {
  if (const char* chosen = std::getenv("VOLE_CACHE"); chosen && *chosen) return absolute_path(chosen);
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder))
    throw Error("cannot find a folder for the cache: set VOLE_CACHE");
  return std::string(folder) + "/vole";
}

}  // namespace

const std::string& cache_folder() {
  static const std::string folder = find_cache_folder();
  return folder;
}

void empty_cache() {
  for (int first = 0; first < 256; ++first) {
    for (const std::string& path : files_in(entry_folder(llvm::utohexstr(first, true, 2)))) {
      llvm::StringRef name = llvm::sys::path::filename(path);
      if (name.take_while(llvm::isHexDigit).size() == digest_size) std::ignore = llvm::sys::fs::remove(path);
    }
  }
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator entry(generated_folder(""), failure), end; entry != end && !failure;
       entry.increment(failure)) {
    // This does not follow the links into Go's tree.
    if (file_name(entry->path()).size() == digest_size)
      std::ignore = llvm::sys::fs::remove_directories(entry->path());
  }
}

std::string cache_key(const Strings& ingredients) {
  return digest(cache_version + pack(without_root(ingredients)));
}

std::optional<Strings> cache_get(const std::string& key) {
  auto buffer =
      llvm::MemoryBuffer::getFile(entry_folder(key) + "/" + key, false, /*RequiresNullTerminator=*/false);
  if (!buffer) return std::nullopt;
  llvm::StringRef entry = (*buffer)->getBuffer();
  llvm::StringRef body = entry.substr(digest_size);
  if (entry.take_front(digest_size) != digest(body) || !body.consume_front(key)) return std::nullopt;
  return unpack(body);
}

void cache_put(const std::string& key, const Strings& values) {
  std::string body = key + pack(values);
  try {
    make_folder(entry_folder(key));
    write_file(entry_folder(key) + "/" + key, digest(body) + body);
  } catch (const Error&) {
    return;
  }
}

std::optional<TrackedEntry> cache_get_tracked(const std::string& key) {
  std::optional<Strings> listed = cache_get(key);
  if (!listed) return std::nullopt;
  Strings dependencies = replace_in_each(*listed, root_mark, data_root() + "/");
  std::optional<Strings> values = cache_get(key_with_contents(key, dependencies));
  if (!values) return std::nullopt;
  return TrackedEntry{std::move(*values), std::move(dependencies)};
}

void cache_put_tracked(const std::string& key, const TrackedEntry& entry,
                       std::chrono::system_clock::time_point started) {
  std::string full_key = key_with_contents(key, entry.dependencies);
  auto now = std::chrono::system_clock::now();
  for (const std::string& path : entry.dependencies) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(path, status)) return;
    if (status.getLastModificationTime() >= started && status.getLastModificationTime() <= now) return;
  }
  cache_put(full_key, entry.values);
  cache_put(key, without_root(entry.dependencies));
}

std::string generated_folder(const std::string& key) { return cache_folder() + "/generated/" + key; }

void fill_generated_folder(const std::string& key, const std::function<GeneratedFiles()>& generate) {
  if (cache_get_tracked(key)) return;
  Strings paths;
  for (const auto& [name, content] : generate()) {
    const std::string& path = paths.emplace_back(generated_folder(key) + "/" + name);
    if (digest_of_file(path) == digest(content)) continue;
    make_folder(parent_folder(path));
    write_file(path, content);
  }
  cache_put_tracked(key, {{}, paths}, std::chrono::system_clock::time_point::max());
}

}  // namespace vole::build
