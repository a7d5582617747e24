#include "lower/pragmas.h"

namespace vole::lower {

std::vector<std::string_view> words_of(const syntax::Pragma& pragma) {
  constexpr std::string_view spaces = " \t\r";
  std::vector<std::string_view> words;
  size_t start = pragma.text.find_first_not_of(spaces);
  while (start != std::string_view::npos) {
    const size_t end = pragma.text.find_first_of(spaces, start);
    words.push_back(pragma.text.substr(start, end - start));
    start = pragma.text.find_first_not_of(spaces, end);
  }
  return words;
}

std::optional<std::string_view> find_pragma(const syntax::Decl& declaration, std::string_view name) {
  for (const syntax::Pragma& pragma : declaration.pragmas) {
    const std::vector<std::string_view> words = words_of(pragma);
    if (!words.empty() && words[0] == name) return words.size() > 1 ? words[1] : std::string_view();
  }
  return std::nullopt;
}

}  // namespace vole::lower
