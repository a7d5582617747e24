#include "lower/library_facts.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>

#include "syntax/lexer.h"

namespace vole::lower {

// No analysis of fmt's code could prove how it reads a format, so its tokens are compared by their hash. To
// admit another release, check it against the facts that passes/format_verbs.cpp lists, and add its hash
// here.
bool is_known_fmt(const load::Package& fmt, Diagnostics& diagnostics) {
  constexpr uint64_t go_1_26 = 0x0835b1ce5a731074;
  std::string tokens;
  for (const auto& file : fmt.files) {
    syntax::Lexer lexer(*file->source, diagnostics);
    syntax::Token token;
    for (lexer.next(token); token.kind != syntax::TokenKind::end; lexer.next(token))
      tokens.append(token.text) += ' ';
  }
  return llvm::xxh3_64bits(tokens) == go_1_26;
}

bool is_known_embed_fs(const ir::Type* type) {
  if (type->fields.size() != 1 || !type->part(0)->is(ir::Kind::pointer)) return false;
  const ir::Type* list = type->part(0)->element;
  const auto has_string = [&](std::string_view name) {
    return std::ranges::any_of(list->element->fields, [&](const ir::Field& field) {
      return field.name == name && field.type->is(ir::Kind::string);
    });
  };
  return list->is(ir::Kind::slice) && has_string("name") && has_string("data");
}

}  // namespace vole::lower
