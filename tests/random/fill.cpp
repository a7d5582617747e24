#include "fill.h"

#include <cassert>

namespace vole::random {

std::string fill(std::string_view form, std::initializer_list<std::string> parts) {
  std::string text;
  for (size_t i = 0; i < form.size(); ++i) {
    if (form[i] != '$') {
      text += form[i];
      continue;
    }
    const size_t index = form[++i] - '1';
    assert(index < parts.size());
    text += parts.begin()[index];
  }
  return text;
}

std::string with_commas(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

}  // namespace vole::random
