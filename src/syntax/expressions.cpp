#include "syntax/grammar.h"

namespace vole::syntax {
namespace {

// Zero for what is not a binary operator.
int precedence(const Token& token) {
  if (token.kind != TokenKind::op && token.kind != TokenKind::star) return 0;
  if (token.op == Operator::logical_or) return 1;
  if (token.op == Operator::logical_and) return 2;
  if (token.op <= Operator::greater_equal) return 3;
  if (token.op <= Operator::bit_xor) return 4;
  return token.op <= Operator::shift_right ? 5 : 0;
}

Operator unary_meaning(const Token& token) {
  if (token.kind != TokenKind::op && token.kind != TokenKind::star) return Operator::none;
  switch (token.op) {
    case Operator::add: return Operator::plus;
    case Operator::subtract: return Operator::negate;
    case Operator::bit_xor: return Operator::complement;
    case Operator::multiply: return Operator::dereference;
    case Operator::bit_and: return Operator::address;
    case Operator::logical_not:
    case Operator::tilde: return token.op;
    default: return Operator::none;
  }
}

// Whether the expression cannot be a type, whatever its names mean.
bool is_surely_value(const Expr& expr) {
  switch (expr.kind) {
    case Kind::basic_lit:
    case Kind::composite_lit:
    case Kind::func_lit:
    case Kind::slice:
    case Kind::type_assert:
    case Kind::call:
    case Kind::binary: return true;
    case Kind::paren: return is_surely_value(*expr.to<Paren>().inner);
    case Kind::unary:
      return expr.to<Unary>().op != Operator::dereference || is_surely_value(*expr.to<Unary>().operand);
    case Kind::index:
      return is_surely_value(*expr.to<Index>().operand) || is_surely_value(*expr.to<Index>().indices.front());
    default: return false;
  }
}

}  // namespace

Name* Parser::blank(Position position) {
  auto* result = make<Name>(position);
  result->text = "_";
  return result;
}

Name* Parser::identifier() {
  Name* result = blank(token_.position);
  if (at(name)) {
    result->text = token_.text;
  } else {
    expected("name");
  }
  advance();
  return result;
}

std::vector<Name*> Parser::identifier_list(Name* first) {
  std::vector<Name*> names{first};
  while (accept(comma)) names.push_back(identifier());
  return names;
}

BasicLit* Parser::basic_literal() {
  auto* result = make<BasicLit>();
  result->literal = token_.literal;
  result->malformed = token_.malformed;
  result->text = token_.text;
  advance();
  return result;
}

std::vector<Expr*> Parser::expression_list() {
  std::vector<Expr*> expressions{expression()};
  while (accept(comma)) expressions.push_back(expression());
  return expressions;
}

// Takes the operators that bind more tightly than `outer_precedence`. The first operand may have been read.
Expr* Parser::binary_expression(Expr* first_operand, int outer_precedence) {
  Nested nested(*this, outer_precedence == 0 ? links_per_level : 1);
  Expr* left = first_operand != nullptr ? primary_expression(first_operand) : unary_expression();
  for (int binding = precedence(token_); binding > outer_precedence; binding = precedence(token_)) {
    auto* binary = make<Binary>();
    binary->op = token_.op;
    advance();
    binary->left = left;
    binary->right = binary_expression(nullptr, binding);
    left = binary;
    nested.add_link();
  }
  return left;
}

Expr* Parser::unary_expression() {
  if (at(arrow)) return receive_or_channel_type();
  const Operator meaning = unary_meaning(token_);
  if (meaning == Operator::none) return primary_expression(nullptr);
  const Nested nested(*this);
  auto* unary = make<Unary>();
  advance();
  unary->op = meaning;
  unary->operand = unary_expression();
  return unary;
}

// `<-chan T` is a type but `<-chan T(x)` receives, which shows only once the operand has been read.
Expr* Parser::receive_or_channel_type() {
  const Nested nested(*this);
  const Position position = token_.position;
  advance();
  Expr* received = unary_expression();
  if (received->kind != Kind::chan_type) {
    auto* unary = make<Unary>(position);
    unary->op = Operator::receive;
    unary->operand = received;
    return unary;
  }

  // Each arrow belongs to the `chan` on its right: <-(chan<- (chan T)) is <-chan (<-chan T).
  received->position = position;
  for (auto* channel = &received->to<ChanType>();; channel = &channel->element->to<ChanType>()) {
    const ChanDirection read_as = std::exchange(channel->direction, ChanDirection::receive);
    if (read_as == ChanDirection::both) break;
    if (read_as == ChanDirection::receive || channel->element->kind != Kind::chan_type) {
      error(channel->element->position, "expected chan after <-");
      break;
    }
  }
  return received;
}

Expr* Parser::primary_expression(Expr* first_operand) {
  Nested nested(*this, 0);
  Expr* result = first_operand != nullptr ? first_operand : operand();
  while (true) {
    if (at(dot)) {
      result = selector_or_assertion(result);
    } else if (at(left_paren)) {
      result = call(result);
    } else if (at(left_bracket)) {
      result = index_or_slice(result);
    } else if (at(left_brace) && starts_composite_literal(*unparen(result))) {
      if (result->kind == Kind::paren)
        error(token_.position, "cannot parenthesize type in composite literal");
      result = composite_literal(result);
    } else {
      return result;
    }
    nested.add_link();
  }
}

Expr* Parser::operand() {
  switch (token_.kind) {
    case name: return identifier();
    case literal: return basic_literal();
    case func: return function_literal_or_type();
    case left_bracket:
    case chan:
    case map:
    case struct_:
    case interface: return required_type();
    case left_paren: {
      const HeaderScope scope(*this, false);
      auto* paren = make<Paren>();
      advance();
      paren->inner = expression();
      expect(right_paren);
      return paren;
    }
    default: {
      auto* bad = make<BadExpr>();
      expected("expression");
      skip_to({right_paren, right_bracket, right_brace});
      return bad;
    }
  }
}

Expr* Parser::function_literal_or_type() {
  auto* function_type = &required_type()->to<FuncType>();
  if (!at(left_brace)) return function_type;
  auto* function = make<FuncLit>(function_type->position);
  function->signature = function_type;
  function->body = function_body();
  return function;
}

Expr* Parser::selector_or_assertion(Expr* operand) {
  advance();
  if (at(name)) {
    auto* selector = make<Selector>();
    selector->operand = operand;
    selector->name = identifier();
    return selector;
  }
  if (!at(left_paren)) {
    expected("name or (");
    skip_to({semicolon, right_paren});
    return operand;
  }
  auto* assertion = make<TypeAssert>();
  advance();
  assertion->operand = operand;
  if (accept(type)) {
    stray_guards_.push_back(assertion);
  } else {
    assertion->asserted = required_type();
  }
  expect(right_paren);
  return assertion;
}

Expr* Parser::index_or_slice(Expr* operand) {
  const HeaderScope scope(*this, false);
  const Position opening = token_.position;
  advance();
  Expr* first = nullptr;
  if (at(right_bracket)) {
    first = make<BadExpr>();
    expected("operand");
  } else if (!at(colon)) {
    first = expression();
  }

  if (at(comma) || at(right_bracket)) {
    auto* index = make<Index>(opening);
    index->operand = operand;
    index->indices.push_back(first);
    while (accept(comma) && !at(right_bracket)) index->indices.push_back(expression());
    expect(right_bracket);
    return index;
  }

  auto* slice = make<Slice>(opening);
  slice->operand = operand;
  slice->low = first;
  if (!accept(colon)) {
    expected("comma, : or ]");
    skip_to({comma, colon, right_bracket});
  }
  if (!at(colon) && !at(right_bracket)) slice->high = expression();
  if (at(colon)) {
    const auto missing = [&](const std::string& which) {
      mild_error(token_.position, which + " index required in 3-index slice");
      return make<BadExpr>();
    };
    slice->full = true;
    if (slice->high == nullptr) slice->high = missing("middle");
    advance();
    slice->max = at(right_bracket) ? missing("final") : expression();
  }
  expect(right_bracket);
  return slice;
}

Expr* Parser::call(Expr* callee) {
  const HeaderScope scope(*this, false);
  auto* result = make<Call>();
  advance();
  result->callee = callee;
  result->closing = list("argument list", comma, right_paren, [&] {
    result->arguments.push_back(expression());
    result->has_dots = accept(dots);
    return !result->has_dots;
  });
  return result;
}

bool Parser::starts_composite_literal(const Expr& literal_type) const {
  switch (literal_type.kind) {
    case Kind::name:
    case Kind::selector: return !in_header_;
    case Kind::index: return !in_header_ && !is_surely_value(literal_type);
    case Kind::array_type:
    case Kind::slice_type:
    case Kind::struct_type:
    case Kind::map_type: return true;
    default: return false;
  }
}

Expr* Parser::composite_literal(Expr* literal_type) {
  const HeaderScope scope(*this, false);
  auto* result = make<CompositeLit>();
  advance();
  result->literal_type = literal_type;
  result->closing = list("composite literal", comma, right_brace, [&] {
    Expr* item = element();
    if (at(colon)) {
      auto* pair = make<KeyValue>(start_of(*item));
      advance();
      pair->key = item;
      pair->value = element();
      item = pair;
    }
    result->elements.push_back(item);
    return true;
  });
  return result;
}

Expr* Parser::element() {
  if (!at(left_brace)) return expression();
  const Nested nested(*this);
  return composite_literal(nullptr);
}

}  // namespace vole::syntax
