// The words, strings and types on one line of Vole IR's text.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "ir/type.h"

namespace vole::ir {

using DefinedTypes = std::map<std::string, Type*, std::less<>>;

class TextReader {
 public:
  TextReader(std::string_view line, TypeTable& types, const DefinedTypes& defined)
      : line_(line), rest_(line), types_(types), defined_(defined) {}

  [[noreturn]] void fail(const std::string& problem) const;

  char peek();  // Zero at the end of the line, or at a comment.
  bool accept(std::string_view text);
  bool accept_word(std::string_view wanted);
  void expect(std::string_view text);
  std::string_view word();  // A name or a number.
  int64_t integer();
  std::string string();
  const Type* type();

 private:
  std::string_view next_word();
  std::vector<const Type*> type_list();
  const Type* signature();
  const Type* structure();
  const Type* interface();
  const Type* named_type();

  std::string_view line_;
  std::string_view rest_;
  TypeTable& types_;
  const DefinedTypes& defined_;
};

}  // namespace vole::ir
