// Turns Go source into tokens, inserting semicolons as the specification's "Semicolons" section says.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"
#include "syntax/tree.h"

namespace vole::syntax {

// clang-format off
enum class TokenKind : uint8_t {
  end, name, literal,
  op,  // Any unary or binary operator but the next two.
  star, arrow, op_assign, inc_dec, assign, define,
  left_paren, left_bracket, left_brace, right_paren, right_bracket, right_brace,
  comma, semicolon, colon, dot, dots,
  break_, case_, chan, const_, continue_, default_, defer, else_, fallthrough, for_, func, go, goto_, if_,
  import, interface, map, package, range, return_, select, struct_, switch_, type, var,
};
// clang-format on

std::string_view spelling(TokenKind kind);

struct Token {
  TokenKind kind = TokenKind::end;
  Operator op = Operator::none;  // The binary meaning, where there are two.
  LiteralKind literal{};
  bool malformed = false;
  Position position;
  std::string_view text;  // For an inserted semicolon, "newline" or "EOF".
};

class Lexer {
 public:
  Lexer(const SourceFile& source, Diagnostics& diagnostics);

  // Reads the next token. Past the end of the file it is always `end`.
  void next(Token& token);

  // The directives in comments that have been passed. The parser removes those that it has dealt with.
  std::vector<Pragma>& pragmas() { return pragmas_; }
  bool has_errors() const { return has_errors_; }

 private:
  bool scan(Token& token);  // False if what it read was no token.
  bool scan_comment(Token& token);
  bool scan_name(Token& token);
  bool scan_punctuation(Token& token);
  void scan_operator(Token& token, Operator op);
  void scan_number(Token& token);
  void scan_digits(int base, const char*& bad_digit);
  void scan_quoted(Token& token, char quote);
  void scan_raw_string(Token& token);
  bool scan_escape(char quote);
  void check_encoding();

  bool accept(char byte);
  Position position_of(const char* at) const { return source_.position(at - source_.text.data()); }
  void error(const char* at, std::string message);
  void malformed(Token& token, const char* at, std::string message);

  const SourceFile& source_;
  Diagnostics& diagnostics_;
  const char* at_;
  const char* end_;  // Holds the string's terminating zero, so one byte of lookahead is always safe.
  bool newline_ends_statement_ = false;
  bool has_errors_ = false;
  std::vector<Pragma> pragmas_;
};

}  // namespace vole::syntax
