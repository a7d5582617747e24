#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace vole {

std::string suggestion(std::string_view misspelt, const std::vector<std::string>& candidates) {
  // Two edits allow for a pair of swapped letters.
  auto limit = static_cast<unsigned>(std::max<size_t>(2, misspelt.size() / 3));
  std::string result;
  for (const std::string& candidate : candidates) {
    unsigned distance = llvm::StringRef(candidate).edit_distance_insensitive(misspelt, true, limit + 1);
    if (distance > limit || distance >= candidate.size() || (distance == limit && !result.empty())) continue;
    limit = distance;
    result = "; did you mean \"" + candidate + "\"?";
  }
  return result;
}

std::optional<uint32_t> parse_byte_size(std::string_view text) {
  llvm::StringRef rest = text;
  unsigned radix = rest.consume_front_insensitive("0x") ? 16 : 10;
  uint32_t count = 0;
  if (rest.consumeInteger(radix, count)) return std::nullopt;
  std::string suffix = rest.trim().lower();
  uint64_t unit = llvm::StringSwitch<uint64_t>(suffix)
                      .Cases({"", "b"}, 1)
                      .Cases({"k", "kb", "kib"}, 1 << 10)
                      .Cases({"m", "mb", "mib"}, 1 << 20)
                      .Default(0);
  if (unit == 0 || count * unit > UINT32_MAX) return std::nullopt;
  return count * unit;
}

std::vector<std::string> split_command(std::string_view command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string replace_all(std::string_view text, std::string_view old_part, std::string_view new_part) {
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::StringRef(text).split(pieces, old_part);
  return llvm::join(pieces, new_part);
}

}  // namespace vole
