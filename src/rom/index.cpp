#include "rom/index.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>

#include "build/options.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::rom {
namespace {

constexpr size_t largest_file = 1 << 20;
constexpr size_t most_files = 256;
constexpr size_t longest_name = 1024;

std::string quoted(llvm::StringRef word) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::printEscapedString(word.take_front(80), out);
  return '"' + text + '"';
}

// Takes off the first line, however it ends.
llvm::StringRef take_line(llvm::StringRef& text) {
  const llvm::StringRef line = text.take_until([](char c) { return c == '\n' || c == '\r'; });
  text = text.drop_front(line.size());
  if (!text.consume_front("\r\n")) text = text.substr(1);
  return line;
}

llvm::StringRef without_comment(llvm::StringRef line) {
  for (size_t at = line.find('#'); at != llvm::StringRef::npos; at = line.find('#', at + 1)) {
    if (at == 0 || llvm::isSpace(line[at - 1])) return line.take_front(at);
  }
  return line;
}

class Parser {
 public:
  explicit Parser(const FileReader& read) : read_(read) {}

  void parse(llvm::StringRef text, const std::string& path) {
    if (text.size() > largest_file) fail_at(path + ":1", "an index file may be 1 MiB at most");
    if (text.contains('\0'))
      fail_at(path + ":1", "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    text = without_byte_order_mark(text);
    open_files_.push_back(path);
    for (int number = 1; !text.empty(); ++number)
      parse_line(without_comment(take_line(text)).trim(), path + ":" + std::to_string(number));
    open_files_.pop_back();
  }

  Index finish(const std::string& path) {
    if (first_places_.empty()) fail_at(path + ":1", "the index lists no function");
    return std::move(index_);
  }

 private:
  void parse_line(llvm::StringRef line, const std::string& place) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line, words);
    if (words.empty()) return;
    if (words[0] == "include") return include(line.drop_front(words[0].size()).trim(), place);
    if (index_.size() == most_slots)
      fail_at(place, "a table may have " + std::to_string(most_slots) + " slots at most");
    index_.push_back(words[0] == "reserved" ? IndexEntry{.place = place} : function_entry(words, place));
  }

  IndexEntry function_entry(llvm::ArrayRef<llvm::StringRef> words, const std::string& place) {
    const std::string forms = R"(; a line is "library function [patch]", "reserved" or "include file")";
    if (words.size() == 1) fail_at(place, quoted(words[0]) + " stands alone" + forms);
    if (!llvm::all_of(words[0], llvm::isPrint))
      fail_at(place, "the library's name " + quoted(words[0]) + " is not ASCII");
    if (!is_function_name(words[1])) fail_at(place, quoted(words[1]) + " is not the name of a function");
    const bool patch = words.size() > 2 && words[2] == "patch";
    if (const size_t count = patch ? 3 : 2; words.size() > count)
      fail_at(place, "unexpected " + quoted(words[count]) + forms);
    const std::string name = words[1].str();
    if (const auto [first, is_new] = first_places_.emplace(name, place); !is_new)
      fail_at(place, name + " is listed twice; it first stands at " + first->second);
    return {words[0].str(), name, patch, place};
  }

  void include(llvm::StringRef name, const std::string& place) {
    if (name.size() >= 2 && name.front() == '"' && name.back() == '"') name = name.drop_front().drop_back();
    if (name.empty()) fail_at(place, "include needs the name of a file");
    if (++included_count_ > most_files)
      fail_at(place, "an index may include " + std::to_string(most_files) + " files at most");
    const auto [path, text] = find_included(name.str(), place);
    const auto again = std::ranges::find(open_files_, absolute_path(path), absolute_path);
    if (again != open_files_.end())
      fail_at(place, "files include each other in a cycle: " + llvm::join(again, open_files_.end(), " -> ") +
                         " -> " + path);
    parse(text, path);
  }

  // Trusted Firmware-A starts from the working folder, and other tools from the including file.
  std::pair<std::string, std::string> find_included(const std::string& name, const std::string& place) {
    llvm::SmallString<128> beside;
    if (llvm::sys::path::is_relative(name)) beside = llvm::sys::path::parent_path(open_files_.back());
    llvm::sys::path::append(beside, name);
    llvm::sys::path::remove_dots(beside, /*remove_dot_dot=*/true);
    const std::string near = beside.str().str();
    const std::optional<std::string> near_text = read_ ? read_(near) : std::nullopt;
    const std::optional<std::string> far_text = read_ ? read_(name) : std::nullopt;
    if (near_text && far_text && near_text != far_text)
      fail_at(place, quoted(name) + " may mean " + near + " or ./" + name + ", which differ");
    if (!near_text && !far_text)
      fail_at(place, "cannot find " + quoted(name) + " beside this file or in the working folder");
    return near_text ? std::pair(near, *near_text) : std::pair(name, *far_text);
  }

  const FileReader& read_;
  Index index_;
  std::map<std::string, std::string> first_places_;
  std::vector<std::string> open_files_;
  size_t included_count_ = 0;
};

// One byte past the limit is enough for the parser to refuse a file.
std::string read_limited(const std::string& path) {
  uint64_t size = 0;
  if (!llvm::sys::fs::file_size(path, size) && size > largest_file) return std::string(largest_file + 1, ' ');
  return read_file(path);
}

}  // namespace

Index parse_index(std::string_view text, const std::string& path, const FileReader& read) {
  Parser parser(read);
  parser.parse(text, path);
  return parser.finish(path);
}

Index read_index(const std::vector<std::string>& paths) {
  const FileReader read = [](const std::string& path) {
    return is_file(path) ? std::optional(read_limited(path)) : std::nullopt;
  };
  Parser parser(read);
  for (const std::string& path : paths) parser.parse(read_limited(path), path);
  return parser.finish(paths.at(0));
}

bool is_function_name(std::string_view name) {
  return !name.empty() && name.size() <= longest_name && !llvm::isDigit(name[0]) &&
         std::ranges::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

void fail_at(const std::string& place, const std::string& text) {
  throw build::SourceErrors(place + ": error: " + text + "\n");
}

}  // namespace vole::rom
