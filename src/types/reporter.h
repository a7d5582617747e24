#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "support/diagnostics.h"
#include "types/type.h"

namespace vole::types {

// Where an error points: a position, or the start of a node.
struct At {
  At(Position where) : position(where) {}
  At(const syntax::Node& node) : position(syntax::start_of(node)) {}
  Position position;
};

// An expression to be quoted as it stands. A bare Expr is also described: "x (variable of type int)".
struct Quoted {
  const syntax::Expr& expr;
};

// What fills one {} of a message.
struct Piece {
  Piece(std::string_view words) : text(words) {}
  Piece(const char* words) : text(words) {}
  Piece(const std::string& words) : text(words) {}
  Piece(const Type* shown) : type(shown) {}
  Piece(const syntax::Expr& operand) : expr(&operand), described(true) {}
  Piece(Quoted quoted) : expr(&quoted.expr) {}
  template <std::integral Integer>
  Piece(Integer count) : number(static_cast<int64_t>(count)), is_number(true) {}

  std::string_view text;
  const Type* type = nullptr;
  const syntax::Expr* expr = nullptr;
  bool described = false;
  int64_t number = 0;
  bool is_number = false;
};

using Pieces = std::initializer_list<Piece>;

// Reports an error, unless it is about a type that holds an earlier error. `viewer` is the package whose
// names need no qualifier.
void report(Diagnostics& diagnostics, const Package* viewer, Position position, std::string_view code,
            std::string_view format, Pieces pieces, std::string_view hint);

// ": cause", or nothing if the cause is empty.
std::string because(const std::string& cause);

}  // namespace vole::types
