#include "reduce.h"

#include <algorithm>
#include <optional>
#include <sstream>
#include <vector>

namespace vole::random {
namespace {

using Lines = std::vector<std::string>;

// The line after the statement that starts at `first`. Generated strings and comments hold no braces.
std::optional<size_t> end_of_statement(const Lines& lines, size_t first) {
  // Without its pragma a program may be undefined.
  if (first == lines.size() || lines[first].starts_with("//go:uintptrescapes")) return std::nullopt;
  int depth = 0;
  for (size_t i = first; i < lines.size(); ++i) {
    for (const char c : lines[i]) {
      depth += (c == '{') - (c == '}');
      if (depth < 0) return std::nullopt;
    }
    if (depth == 0) return i + 1;
  }
  return std::nullopt;
}

std::string text_without(const Lines& lines, size_t first, size_t end) {
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i < first || i >= end) text += lines[i] + "\n";
  }
  return text;
}

}  // namespace

std::string reduce(const std::string& source, const std::function<bool(const std::string&)>& still_fails) {
  Lines lines;
  std::istringstream stream(source);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  const auto try_dropping = [&](size_t first, std::optional<size_t> end) {
    if (!end || !still_fails(text_without(lines, first, *end))) return false;
    lines.erase(lines.begin() + first, lines.begin() + *end);
    return true;
  };
  // Going backwards drops the uses of a name before its declaration is tried.
  for (bool has_shrunk = true; has_shrunk;) {
    has_shrunk = false;
    for (size_t i = lines.size(); i-- > 0;) {
      // A function's pragma cannot stay without it.
      const bool is_pragma = lines[i].starts_with("//go:");
      has_shrunk |= (is_pragma && try_dropping(i, end_of_statement(lines, i + 1))) ||
                    try_dropping(i, end_of_statement(lines, i));
    }
  }
  return text_without(lines, 0, 0);
}

}  // namespace vole::random
