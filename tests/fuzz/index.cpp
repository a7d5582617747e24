// The reader of ROM index files. Form feeds part the input into files, which are served in turn to `include`.
#include "rom/index.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

#include "fuzzer.h"

namespace {

std::string format(const vole::rom::Index& index) {
  std::string text;
  for (const vole::rom::IndexEntry& entry : index) {
    text += entry.is_reserved() ? "reserved" : entry.library + " " + entry.function;
    text += entry.patch ? " patch\n" : "\n";
  }
  return text;
}

}  // namespace

void vole::fuzz::take(std::string_view input) {
  llvm::SmallVector<llvm::StringRef> texts;
  llvm::StringRef(input).split(texts, '\f');
  std::map<std::string, size_t> numbers;
  const rom::FileReader read = [&](const std::string& path) {
    const size_t number = numbers.emplace(path, numbers.size() + 1).first->second;
    return number < texts.size() ? std::optional(texts[number].str()) : std::nullopt;
  };
  rom::Index index;
  if (!accepts([&] { index = rom::parse_index(texts[0], "input", read); })) return;
  require(index.size() <= rom::most_slots, "a table keeps to its limit");
  for (const rom::IndexEntry& entry : index)
    require(entry.is_reserved() || rom::is_function_name(entry.function), "names are safe in assembly");
  const std::string text = format(index);
  require(format(rom::parse_index(text, "copy")) == text, "a written index reads back the same");
}
