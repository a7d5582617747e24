#include "syntax/parser.h"

#include <algorithm>
#include <array>

#include "syntax/grammar.h"

namespace vole::syntax {
namespace {

bool starts_statement(TokenKind kind) {
  using enum TokenKind;
  constexpr std::array keywords = {break_, const_, continue_, defer,  fallthrough, for_, go,
                                   goto_,  if_,    return_,   select, switch_,     type, var};
  return std::ranges::find(keywords, kind) != keywords.end();
}

std::string describe(const Token& token) {
  constexpr size_t longest = 40;
  const std::string text(token.text);
  switch (token.kind) {
    case TokenKind::name: return "name " + text;
    case TokenKind::literal:
      return text.size() > longest || text.find('\n') != std::string::npos ? "literal" : "literal " + text;
    case TokenKind::comma: return "comma";
    case TokenKind::semicolon: return text == ";" ? "semicolon" : text;
    default: return token.kind >= TokenKind::break_ ? "keyword " + text : text;
  }
}

}  // namespace

Parser::Nested::Nested(Parser& parser, int links)
    : parser_(parser), links_(links), outer_height_(parser.height_) {
  if (parser.depth_ + links > max_nesting * links_per_level) throw TooDeep();
  parser.depth_ += links;
  parser.height_ = parser.depth_;
}

Parser::Nested::~Nested() {
  parser_.depth_ -= links_;
  parser_.height_ = std::max(parser_.height_, outer_height_);
}

void Parser::Nested::add_link() {
  if (++parser_.height_ > max_nesting * links_per_level) throw TooDeep();
}

Parser::Parser(File& file, Diagnostics& diagnostics)
    : file_(file), diagnostics_(diagnostics), lexer_(*file.source, diagnostics) {}

void Parser::source_file() {
  try {
    advance();
    if (package_clause()) top_level_declarations();
  } catch (const TooDeep&) {
    file_.has_syntax_errors = true;
    diagnostics_.error(token_.position, "too-deep",
                       "the code is nested more than " + std::to_string(max_nesting) + " levels deep",
                       "move parts of it into variables or functions of their own");
    return;
  }
  drop_pragmas();
  if (lexer_.has_errors()) file_.has_syntax_errors = true;
  if (file_.has_syntax_errors) return;
  for (const TypeAssert* guard : stray_guards_) {
    mild_error(guard->position, "use of .(type) outside type switch");
  }
}

void Parser::error(Position position, const std::string& message) {
  // Running into the end of the file is the usual result of an earlier error.
  if (at(end) && (file_.has_syntax_errors || lexer_.has_errors())) return;
  file_.has_syntax_errors = true;
  const uint32_t line = diagnostics_.sources().locate(position).line;
  if (std::exchange(last_error_line_, line) == line) return;
  diagnostics_.error(position, "syntax", "syntax error: " + message);
}

void Parser::mild_error(Position position, std::string message) {
  diagnostics_.error(position, "syntax", std::move(message));
}

void Parser::unexpected(const std::string& context) {
  error(token_.position, "unexpected " + describe(token_) + context);
}

void Parser::expect(TokenKind kind) {
  if (accept(kind)) return;
  expected(std::string(spelling(kind)));
  advance();
}

bool Parser::accept_assign() {
  if (at(define)) {
    expected("=");
    advance();
    return true;
  }
  return accept(assign);
}

void Parser::skip_to(std::initializer_list<TokenKind> stops) {
  while (!at(end) && std::ranges::find(stops, token_.kind) == stops.end() &&
         !(in_function_ && starts_statement(token_.kind))) {
    advance();
  }
}

Position Parser::abandon_list(const char* what, TokenKind separator, TokenKind closing) {
  unexpected(std::string(" in ") + what + "; possibly missing " + std::string(spelling(separator)) + " or " +
             std::string(spelling(closing)));
  skip_to({right_paren, right_bracket, right_brace});
  const Position position = token_.position;
  accept(closing);
  return position;
}

std::vector<Pragma> Parser::take_pragmas() {
  std::vector<Pragma> pragmas = std::exchange(lexer_.pragmas(), {});
  for (const Pragma& pragma : pragmas) {
    if (pragma.text.starts_with("go:linkname")) file_.linknames.push_back(pragma);
  }
  return pragmas;
}

void Parser::drop_pragmas() {
  if (!lexer_.pragmas().empty()) refuse_embed(take_pragmas());
}

// Ignoring this directive would leave a variable empty without a word.
void Parser::refuse_embed(const std::vector<Pragma>& pragmas) {
  for (const Pragma& pragma : pragmas) {
    if (pragma.text.substr(0, pragma.text.find_first_of(" \t")) == "go:embed") {
      diagnostics_.error(pragma.position, "embed", "misplaced go:embed directive",
                         "put it directly above the declaration of one package-level variable");
    }
  }
}

std::unique_ptr<File> parse_file(const SourceFile& source, Diagnostics& diagnostics) {
  auto file = std::make_unique<File>();
  file->source = &source;
  if (source.text.size() > max_file_bytes) {
    file->has_syntax_errors = true;
    diagnostics.error(source.position(0), "too-large",
                      "the file is larger than " + std::to_string(max_file_bytes >> 20) + " MiB");
  } else {
    Parser(*file, diagnostics).source_file();
  }
  return file;
}

}  // namespace vole::syntax
