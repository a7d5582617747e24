#include "syntax/lexer.h"

#include <algorithm>
#include <array>

#include "syntax/unicode.h"

namespace vole::syntax {
namespace {

using enum TokenKind;

// clang-format off
constexpr auto token_spellings = std::to_array<std::string_view>({
    "EOF", "name", "literal", "operator", "*", "<-", "op=", "++", "=", ":=", "(", "[", "{", ")", "]", "}",
    "comma", "semicolon or newline", ":", ".", "...",
    "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "for", "func", "go",
    "goto", "if", "import", "interface", "map", "package", "range", "return", "select", "struct", "switch",
    "type", "var"});
// clang-format on
static_assert(token_spellings.size() == static_cast<size_t>(var) + 1);

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// The keywords are in alphabetical order, so this gives the few that start with each letter.
constexpr auto first_keyword = [] {
  std::array<uint8_t, 27> first{};
  size_t keyword = static_cast<size_t>(break_);
  for (size_t letter = 0; letter < first.size(); ++letter) {
    while (keyword < token_spellings.size() &&
           token_spellings[keyword][0] < static_cast<char>('a' + letter)) {
      ++keyword;
    }
    first[letter] = keyword;
  }
  return first;
}();

TokenKind keyword_or_name(std::string_view text) {
  if (text[0] < 'a' || text[0] > 'z') return name;
  const size_t letter = text[0] - 'a';
  for (size_t keyword = first_keyword[letter]; keyword < first_keyword[letter + 1]; ++keyword) {
    if (token_spellings[keyword] == text) return static_cast<TokenKind>(keyword);
  }
  return name;
}

constexpr char lower(char byte) { return static_cast<char>(byte | 0x20); }
constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_letter(char byte) { return (lower(byte) >= 'a' && lower(byte) <= 'z') || byte == '_'; }

// 16 for what is no digit.
constexpr int digit_value(char byte) {
  if (is_digit(byte)) return byte - '0';
  return lower(byte) >= 'a' && lower(byte) <= 'f' ? lower(byte) - 'a' + 10 : 16;
}

std::string base_name(int base) {
  switch (base) {
    case 2: return "binary";
    case 8: return "octal";
    case 16: return "hexadecimal";
    default: return "decimal";
  }
}

// An underscore stands between two digits, or between a base prefix and a digit.
size_t misplaced_underscore(std::string_view number, int base, bool prefixed) {
  const auto digit_at = [&](size_t at) {
    return at < number.size() && digit_value(number[at]) < std::max(base, 10);
  };
  for (size_t at = number.find('_'); at != std::string_view::npos; at = number.find('_', at + 1)) {
    if (!digit_at(at + 1) || !(digit_at(at - 1) || (prefixed && at == 2))) return at;
  }
  return std::string_view::npos;
}

bool can_end_statement(TokenKind kind) {
  switch (kind) {
    case name:
    case literal:
    case inc_dec:
    case right_paren:
    case right_bracket:
    case right_brace:
    case break_:
    case continue_:
    case fallthrough:
    case return_: return true;
    default: return false;
  }
}

}  // namespace

std::string_view spelling(TokenKind kind) { return token_spellings[static_cast<size_t>(kind)]; }

Lexer::Lexer(const SourceFile& source, Diagnostics& diagnostics)
    : source_(source), diagnostics_(diagnostics), at_(source.text.data()), end_(at_ + source.text.size()) {
  if (source.text.starts_with("\xFF\xFE") || source.text.starts_with("\xFE\xFF")) {
    error(at_, "the file is encoded as UTF-16; Go source must be saved as UTF-8");
    at_ = end_;
  }
  if (source.text.starts_with(byte_order_mark)) at_ += byte_order_mark.size();
  check_encoding();
}

// Done once for the whole file, so that comments and strings can be skipped without decoding them.
void Lexer::check_encoding() {
  const char* at = at_;
  while ((at = std::find_if(at, end_, [](char byte) { return byte == 0 || !is_ascii(byte); })) != end_) {
    const Character character = first_character({at, end_});
    if (character.valid && character.code != 0 && character.code != U'\uFEFF') {
      at += character.size;
      continue;
    }
    if (!character.valid) {
      error(at, "invalid UTF-8 encoding");
    } else {
      error(at, character.code == 0 ? "invalid NUL character" : "invalid BOM in the middle of the file");
    }
    at = std::find(at, end_, '\n');
  }
}

void Lexer::error(const char* at, std::string message) {
  has_errors_ = true;
  diagnostics_.error(position_of(at), "syntax", std::move(message));
}

void Lexer::malformed(Token& token, const char* at, std::string message) {
  if (!token.malformed) error(at, std::move(message));
  token.malformed = true;
}

bool Lexer::accept(char byte) {
  if (*at_ != byte) return false;
  ++at_;
  return true;
}

void Lexer::next(Token& token) {
  while (!scan(token)) {
  }
  newline_ends_statement_ = can_end_statement(token.kind);
}

bool Lexer::scan(Token& token) {
  while (*at_ == ' ' || *at_ == '\t' || *at_ == '\r' || (*at_ == '\n' && !newline_ends_statement_)) ++at_;
  const char* start = at_;
  token = {.position = position_of(start)};
  if (at_ == end_) {
    token.kind = newline_ends_statement_ ? semicolon : end;
    token.text = "EOF";
    // The final newline starts no line of its own.
    if (source_.text.ends_with('\n')) --token.position.offset;
    return true;
  }
  if (accept('\n')) {
    token.kind = semicolon;
    token.text = "newline";
    return true;
  }
  if (is_letter(*at_) || !is_ascii(*at_)) return scan_name(token);
  if (*at_ == '/' && (at_[1] == '/' || at_[1] == '*')) return scan_comment(token);

  if (is_digit(*at_) || (*at_ == '.' && is_digit(at_[1]))) {
    scan_number(token);
  } else if (*at_ == '"' || *at_ == '\'') {
    scan_quoted(token, *at_);
  } else if (*at_ == '`') {
    scan_raw_string(token);
  } else if (!scan_punctuation(token)) {
    if (*start != 0) error(start, "invalid character " + describe_character(*start));
    newline_ends_statement_ = false;
    return false;
  }
  token.text = {start, at_};
  return true;
}

// A comment that ends a line acts as that newline.
bool Lexer::scan_comment(Token& token) {
  const std::string_view rest(at_ + 2, end_);
  bool ends_line = true;
  if (at_[1] == '/') {
    const std::string_view text = rest.substr(0, rest.find('\n'));
    if (!newline_ends_statement_ &&
        (text.starts_with("go:") || text.starts_with("export ") || text.starts_with("vole:"))) {
      pragmas_.push_back({token.position, text.substr(0, text.find_last_not_of(" \t\r") + 1)});
    }
    at_ += 2 + text.size();
  } else if (const size_t length = rest.find("*/"); length != std::string_view::npos) {
    ends_line = rest.substr(0, length).find('\n') != std::string_view::npos;
    at_ += length + 4;
  } else {
    error(at_, "comment not terminated");
    at_ = end_;
  }
  token.kind = semicolon;
  token.text = "newline";
  return ends_line && newline_ends_statement_;
}

bool Lexer::scan_name(Token& token) {
  const char* start = at_;
  while (true) {
    while (is_letter(*at_) || is_digit(*at_)) ++at_;
    if (is_ascii(*at_)) break;
    const Character character = first_character({at_, end_});
    if (!character.valid || character.code == U'\uFEFF') {  // Already reported.
      if (at_ != start) break;
      at_ += character.size;
      return false;
    }
    if (is_unicode_digit(character.code)) {
      if (at_ == start)
        error(at_, "identifier cannot begin with digit " + describe_character(character.code));
    } else if (!is_unicode_letter(character.code)) {
      error(at_, "invalid character " + describe_character(character.code) + " in identifier");
    }
    at_ += character.size;
  }
  token.text = {start, at_};
  token.kind = keyword_or_name(token.text);
  return true;
}

void Lexer::scan_operator(Token& token, Operator which) {
  token.op = which;
  if (accept('=')) {
    token.kind = op_assign;
  } else {
    token.kind = which == Operator::multiply ? star : op;
  }
}

bool Lexer::scan_punctuation(Token& token) {
  using enum Operator;
  const auto is = [&](TokenKind kind, Operator which = none) {
    token.kind = kind;
    token.op = which;
    return true;
  };
  const auto is_assignable = [&](Operator which) {
    scan_operator(token, which);
    return true;
  };
  switch (*at_++) {
    case '(': return is(left_paren);
    case ')': return is(right_paren);
    case '[': return is(left_bracket);
    case ']': return is(right_bracket);
    case '{': return is(left_brace);
    case '}': return is(right_brace);
    case ',': return is(comma);
    case ';': return is(semicolon);
    case ':': return is(accept('=') ? define : colon);
    case '.':
      if (*at_ != '.' || at_[1] != '.') return is(dot);
      at_ += 2;
      return is(dots);
    case '=': return accept('=') ? is(op, equal) : is(assign);
    case '!': return is(op, accept('=') ? not_equal : logical_not);
    case '~': return is(op, tilde);
    case '+': return accept('+') ? is(inc_dec, add) : is_assignable(add);
    case '-': return accept('-') ? is(inc_dec, subtract) : is_assignable(subtract);
    case '*': return is_assignable(multiply);
    case '/': return is_assignable(divide);
    case '%': return is_assignable(Operator::remainder);
    case '^': return is_assignable(bit_xor);
    case '|': return accept('|') ? is(op, logical_or) : is_assignable(bit_or);
    case '&': return accept('&') ? is(op, logical_and) : is_assignable(accept('^') ? bit_clear : bit_and);
    case '<':
      if (accept('-')) return is(arrow);
      return accept('<') ? is_assignable(shift_left) : is(op, accept('=') ? less_equal : less);
    case '>': return accept('>') ? is_assignable(shift_right) : is(op, accept('=') ? greater_equal : greater);
    default: return false;
  }
}

// Takes decimal digits in any base, since 09.5 is a valid number though 09 is not.
void Lexer::scan_digits(int base, const char*& bad_digit) {
  for (; *at_ == '_' || digit_value(*at_) < std::max(base, 10); ++at_) {
    if (*at_ != '_' && digit_value(*at_) >= base && bad_digit == nullptr) bad_digit = at_;
  }
}

void Lexer::scan_number(Token& token) {
  const char* start = at_;
  token.kind = literal;
  int base = 10;
  bool prefixed = false;
  if (*at_ == '0') {
    const char prefix = lower(at_[1]);
    prefixed = prefix == 'x' || prefix == 'o' || prefix == 'b';
    base = 8;
    if (prefix == 'x') base = 16;
    if (prefix == 'b') base = 2;
    if (prefixed) at_ += 2;
  }

  const char* mantissa = at_;
  const char* bad_digit = nullptr;
  scan_digits(base, bad_digit);
  if (accept('.')) {
    token.literal = LiteralKind::floating;
    if (prefixed && base != 16)
      malformed(token, start, "invalid radix point in " + base_name(base) + " literal");
    scan_digits(base, bad_digit);
  }
  if (std::all_of(mantissa, at_, [](char byte) { return byte == '_' || byte == '.'; })) {
    malformed(token, start, base_name(base) + " literal has no digits");
  }

  if (const char exponent = lower(*at_); exponent == 'e' || exponent == 'p') {
    if (exponent == 'e' && prefixed) malformed(token, at_, "'e' exponent requires decimal mantissa");
    if (exponent == 'p' && base != 16) malformed(token, at_, "'p' exponent requires hexadecimal mantissa");
    token.literal = LiteralKind::floating;
    ++at_;
    if (*at_ == '+' || *at_ == '-') ++at_;
    if (!is_digit(*at_)) malformed(token, start, "exponent has no digits");
    scan_digits(10, bad_digit);
  } else if (base == 16 && token.literal == LiteralKind::floating) {
    malformed(token, start, "hexadecimal mantissa requires a 'p' exponent");
  }

  if (accept('i')) token.literal = LiteralKind::imaginary;
  if (bad_digit != nullptr && (prefixed || token.literal == LiteralKind::integer)) {
    malformed(token, bad_digit,
              std::string("invalid digit '") + *bad_digit + "' in " + base_name(base) + " literal");
  }
  if (const size_t at = misplaced_underscore({start, at_}, base, prefixed); at != std::string_view::npos) {
    malformed(token, start + at, "'_' must separate successive digits");
  }
}

bool Lexer::scan_escape(char quote) {
  const char* start = at_++;
  if (*at_ == quote || std::string_view("abfnrtv\\").find(*at_) != std::string_view::npos) {
    ++at_;
    return true;
  }
  int base = 16;
  int digits = 0;
  if (accept('x')) {
    digits = 2;
  } else if (accept('u')) {
    digits = 4;
  } else if (accept('U')) {
    digits = 8;
  } else if (digit_value(*at_) < 8) {
    base = 8;
    digits = 3;
  } else {
    error(start, "unknown escape sequence");
    return false;
  }

  uint32_t value = 0;
  for (; digits > 0; --digits, ++at_) {
    if (digit_value(*at_) >= base) {
      error(at_, "too few digits in " + base_name(base) + " escape sequence");
      return false;
    }
    value = (value * base) + digit_value(*at_);
  }
  if (base == 8 && value > 0xFF) {
    error(start, "octal escape value " + std::to_string(value) + " > 255");
    return false;
  }
  if (value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) {
    error(start, "escape is invalid Unicode code point " + describe_character(value));
    return false;
  }
  return true;
}

void Lexer::scan_quoted(Token& token, char quote) {
  const char* start = at_++;
  const bool is_rune = quote == '\'';
  token.kind = literal;
  token.literal = is_rune ? LiteralKind::rune : LiteralKind::string;
  size_t characters = 0;
  for (; !accept(quote); ++characters) {
    if (at_ == end_ || *at_ == '\n') {
      const std::string what = is_rune ? "rune literal" : "string";
      malformed(token, start, at_ == end_ ? what + " not terminated" : "newline in " + what);
      return;
    }
    if (*at_ != '\\') {
      at_ += is_ascii(*at_) ? 1 : first_character({at_, end_}).size;
    } else if (!scan_escape(quote)) {
      token.malformed = true;
    }
  }
  if (is_rune && characters != 1) {
    malformed(token, start,
              characters == 0 ? "empty rune literal or unescaped ' in rune literal"
                              : "more than one character in rune literal");
  }
}

void Lexer::scan_raw_string(Token& token) {
  const char* start = at_;
  token.kind = literal;
  token.literal = LiteralKind::string;
  at_ = std::find(at_ + 1, end_, '`');
  if (!accept('`')) malformed(token, start, "string not terminated");
}

}  // namespace vole::syntax
