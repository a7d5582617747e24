#include "ir/text_reader.h"

#include <llvm/ADT/StringExtras.h>

#include "support/error.h"

namespace vole::ir {

void TextReader::fail(const std::string& problem) const {
  throw Error("Vole IR: " + problem + " at column " + std::to_string(line_.size() - rest_.size() + 1) +
              " of: " + std::string(line_));
}

char TextReader::peek() {
  rest_ = llvm::StringRef(rest_).ltrim();
  return rest_.empty() || rest_.starts_with("//") ? '\0' : rest_[0];
}

bool TextReader::accept(std::string_view text) {
  if (peek() == '\0' || !rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

void TextReader::expect(std::string_view text) {
  if (!accept(text)) fail("expected " + std::string(text));
}

std::string_view TextReader::next_word() {
  if (peek() == '\0') return {};
  return llvm::StringRef(rest_).take_while(
      [](char letter) { return llvm::isAlnum(letter) || llvm::StringRef("_.$-").contains(letter); });
}

bool TextReader::accept_word(std::string_view wanted) { return next_word() == wanted && accept(wanted); }

std::string_view TextReader::word() {
  const std::string_view found = next_word();
  if (found.empty()) fail("expected a word");
  rest_.remove_prefix(found.size());
  return found;
}

int64_t TextReader::integer() {
  int64_t value = 0;
  if (!llvm::to_integer(word(), value)) fail("expected a number");
  return value;
}

std::string TextReader::string() {
  constexpr std::string_view letters = "abfnrtv\\\"";
  constexpr std::string_view escaped = "\a\b\f\n\r\t\v\\\"";
  expect("\"");
  std::string text;
  while (!rest_.starts_with('"')) {
    size_t length = 1;
    if (uint8_t byte = 0; rest_.starts_with("\\x") && llvm::to_integer(rest_.substr(2, 2), byte, 16)) {
      text += static_cast<char>(byte);
      length = 4;
    } else if (rest_.size() > 1 && rest_[0] == '\\' && letters.find(rest_[1]) != std::string_view::npos) {
      text += escaped[letters.find(rest_[1])];
      length = 2;
    } else if (!rest_.empty() && rest_[0] != '\\') {
      text += rest_[0];
    } else {
      fail("malformed string");
    }
    rest_.remove_prefix(std::min(length, rest_.size()));
  }
  rest_.remove_prefix(1);
  return text;
}

std::vector<const Type*> TextReader::type_list() {
  std::vector<const Type*> list;
  expect("(");
  while (!accept(")")) {
    if (!list.empty()) expect(",");
    list.push_back(type());
  }
  return list;
}

const Type* TextReader::signature() {
  std::vector<const Type*> parameters = type_list();
  std::vector<const Type*> results;
  if (peek() == '(') {
    results = type_list();
  } else if (llvm::isAlpha(peek()) || peek() == '*' ||
             (peek() == '[' && rest_.find("]=") == std::string_view::npos)) {
    results = {type()};
  }
  return types_.func_of(std::move(parameters), std::move(results), false);
}

const Type* TextReader::structure() {
  std::vector<Field> fields;
  expect("{");
  while (!accept("}")) {
    if (!fields.empty()) expect(";");
    Field& field = fields.emplace_back();
    field.name = word();
    field.type = type();
    if (peek() == '"') field.tag = string();
  }
  return types_.struct_of(std::move(fields));
}

const Type* TextReader::interface() {
  std::vector<const Selector*> methods;
  expect("{");
  while (!accept("}")) {
    if (!methods.empty()) expect(";");
    const std::string name(word());
    methods.push_back(types_.selector({.name = name, .signature = signature()}));
  }
  return types_.interface_of(std::move(methods));
}

const Type* TextReader::named_type() {
  const std::string_view name = word();
  if (const auto found = defined_.find(name); found != defined_.end()) return found->second;
  for (auto kind = static_cast<uint8_t>(Kind::bool_); kind < static_cast<uint8_t>(Kind::tuple); ++kind) {
    const Type* basic = types_.basic(static_cast<Kind>(kind));
    if (basic && to_string(basic) == name) return basic;
  }
  fail("unknown type " + std::string(name));
}

const Type* TextReader::type() {
  constexpr uint8_t both_directions = 3;
  if (peek() == '(') return types_.tuple_of(type_list());
  if (accept("*")) return types_.pointer_to(type());
  if (accept("[]")) return types_.slice_of(type());
  if (accept("[")) {
    const int64_t length = integer();
    expect("]");
    return types_.array_of(type(), length);
  }
  if (accept("map[")) {
    const Type* key = type();
    expect("]");
    return types_.map_of(key, type());
  }
  if (accept_word("chan")) return types_.chan_of(type(), both_directions);
  if (accept_word("func")) return signature();
  if (accept_word("struct")) return structure();
  return accept_word("interface") ? interface() : named_type();
}

}  // namespace vole::ir
