#include "types/reporter.h"

#include "syntax/print.h"
#include "types/basic.h"
#include "types/checker.h"
#include "types/constant.h"
#include "types/type_text.h"

namespace vole::types {
namespace {

using syntax::Expr;
using syntax::Mode;

std::string_view mode_name(Mode mode) {
  switch (mode) {
    case Mode::invalid: return "invalid";
    case Mode::no_value: return "no value";
    case Mode::builtin: return "built-in";
    case Mode::type: return "type";
    case Mode::constant: return "constant";
    case Mode::variable: return "variable";
    case Mode::map_index: return "map index expression";
    case Mode::value: break;
  }
  return "value";
}

class Formatter {
 public:
  explicit Formatter(const Package* viewer) : viewer_(viewer) {}

  bool mentions_invalid() const { return mentions_invalid_; }

  std::string show(const Piece& piece) {
    if (piece.type) return show(piece.type);
    if (piece.expr) return piece.described ? describe(*piece.expr) : syntax::to_source(*piece.expr);
    return piece.is_number ? std::to_string(piece.number) : std::string(piece.text);
  }

 private:
  std::string show(const Type* type) {
    const TypeText shown = type_text(type, viewer_);
    mentions_invalid_ |= shown.mentions_invalid;
    return shown.text;
  }

  std::string describe(const Expr& expr) {
    // One of several results has no source of its own.
    if (expr.kind == syntax::Kind::bad_expr) return "value of type " + show(expr.type);
    const std::string source = syntax::to_source(expr);
    std::string what(mode_name(expr.mode));
    if (expr.mode <= Mode::type) return source + " (" + what + ")";
    if (is_nil(expr.type)) return "nil";
    if (expr.constant && expr.constant->to_string() != source) what += " " + expr.constant->to_string();
    return source + " (" +
           (is_untyped(expr.type) ? show(expr.type) + " " + what : what + " of type " + show(expr.type)) +
           ")";
  }

  const Package* viewer_;
  bool mentions_invalid_ = false;
};

}  // namespace

void report(Diagnostics& diagnostics, const Package* viewer, Position position, std::string_view code,
            std::string_view format, Pieces pieces, std::string_view hint) {
  Formatter formatter(viewer);
  std::string message;
  for (const Piece& piece : pieces) {
    const size_t gap = format.find("{}");
    assert(gap != std::string_view::npos);
    message += format.substr(0, gap);
    message += formatter.show(piece);
    format.remove_prefix(gap + 2);
  }
  message += format;
  if (formatter.mentions_invalid() && diagnostics.has_errors()) return;
  diagnostics.error(position, std::string(code), std::move(message), std::string(hint));
}

std::string because(const std::string& cause) { return cause.empty() ? cause : ": " + cause; }

std::string annotation(const Expr& expr) {
  if (expr.mode == Mode::invalid) return {};
  std::string text(mode_name(expr.mode));
  if (expr.mode >= Mode::type) text += " " + to_string(expr.type);
  if (expr.constant) text += " = " + expr.constant->to_string();
  if (const auto* name = expr.as<syntax::Name>(); name && name->instance) {
    const char* separator = " with ";
    for (const Type* argument : name->instance->type_arguments) {
      text += std::exchange(separator, ", ") + to_string(argument);
    }
  }
  return text;
}

}  // namespace vole::types
