#include "syntax/tree.h"

#include <array>

namespace vole::syntax {
namespace {

// The child that the node starts with, or null if it starts with a token of its own.
const Node* leading_child(const Node& node) {
  switch (node.kind) {
    case Kind::composite_lit: return node.to<CompositeLit>().literal_type;
    case Kind::selector: return node.to<Selector>().operand;
    case Kind::index: return node.to<Index>().operand;
    case Kind::slice: return node.to<Slice>().operand;
    case Kind::type_assert: return node.to<TypeAssert>().operand;
    case Kind::call: return node.to<Call>().callee;
    case Kind::binary: return node.to<Binary>().left;
    case Kind::send_stmt: return node.to<SendStmt>().channel;
    case Kind::assign_stmt: return node.to<AssignStmt>().left.front();
    case Kind::inc_dec_stmt: return node.to<IncDecStmt>().operand;
    default: return nullptr;
  }
}

}  // namespace

std::string_view spelling(Operator op) {
  static constexpr auto spellings = std::to_array<std::string_view>(
      {"",  "||", "&&", "==", "!=", "<",  "<=", ">", ">=", "+", "-", "|", "^",  "*",
       "/", "%",  "&",  "&^", "<<", ">>", "+",  "-", "!",  "^", "*", "&", "<-", "~"});
  static_assert(spellings.size() == static_cast<size_t>(Operator::tilde) + 1);
  return spellings[static_cast<size_t>(op)];
}

Expr* unparen(Expr* expr) {
  while (expr != nullptr && expr->kind == Kind::paren) expr = expr->to<Paren>().inner;
  return expr;
}

const Expr* unparen(const Expr* expr) {
  while (expr != nullptr && expr->kind == Kind::paren) expr = expr->to<Paren>().inner;
  return expr;
}

Position start_of(const Node& node) {
  const Node* first = &node;
  while (const Node* child = leading_child(*first)) first = child;
  return first->position;
}

}  // namespace vole::syntax
