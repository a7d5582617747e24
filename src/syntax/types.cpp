#include <algorithm>

#include "syntax/grammar.h"

namespace vole::syntax {

Expr* Parser::required_type() {
  if (Expr* found = optional_type()) return found;
  auto* bad = make<BadExpr>();
  expected("type");
  skip_to({comma, colon, semicolon, right_paren, right_bracket, right_brace});
  return bad;
}

Expr* Parser::optional_type() {
  const Nested nested(*this);
  const Position position = token_.position;
  switch (token_.kind) {
    case name: return type_name(identifier());
    case star: {
      auto* pointer = make<Unary>();
      advance();
      pointer->op = Operator::dereference;
      pointer->operand = required_type();
      return pointer;
    }
    case left_paren: {
      auto* paren = make<Paren>();
      advance();
      paren->inner = required_type();
      expect(right_paren);
      return paren;
    }
    case left_bracket: advance(); return array_or_slice_type(position, nullptr);
    case func: advance(); return signature(position, "function type");
    case arrow:
    case chan: return channel_type();
    case map: return map_type();
    case struct_: return struct_type();
    case interface: return interface_type();
    default: return nullptr;
  }
}

// [ package "." ] name [ TypeArgs ], whose first name has been read.
Expr* Parser::type_name(Name* first) {
  Expr* result = first;
  if (accept(dot)) {
    auto* qualified = make<Selector>();
    qualified->operand = first;
    qualified->name = identifier();
    result = qualified;
  }
  if (!at(left_bracket)) return result;

  auto* instance = make<Index>();
  advance();
  instance->operand = result;
  if (at(right_bracket)) {
    expected("type argument list");
    instance->indices.push_back(make<BadExpr>());
  } else {
    const HeaderScope scope(*this, false);
    do {
      instance->indices.push_back(required_type());
    } while (accept(comma) && !at(right_bracket));
  }
  expect(right_bracket);
  return instance;
}

// What follows the opening bracket, or the length if that has been read too.
Expr* Parser::array_or_slice_type(Position opening, Expr* length) {
  if (length == nullptr && accept(right_bracket)) {
    auto* slice = make<SliceType>(opening);
    slice->element = required_type();
    return slice;
  }
  auto* array = make<ArrayType>(opening);
  array->length = length;
  if (length == nullptr && !accept(dots)) {
    const HeaderScope scope(*this, false);
    array->length = expression();
  }
  if (at(comma)) {
    expected("]");
    advance();
  }
  expect(right_bracket);
  array->element = required_type();
  return array;
}

Expr* Parser::channel_type() {
  auto* channel = make<ChanType>();
  if (accept(arrow)) {
    channel->direction = ChanDirection::receive;
    expect(chan);
  } else {
    advance();
    if (accept(arrow)) channel->direction = ChanDirection::send;
  }
  channel->element = optional_type();
  if (channel->element == nullptr) {
    channel->element = make<BadExpr>();
    error(token_.position, "missing channel element type");
  }
  return channel;
}

Expr* Parser::map_type() {
  auto* result = make<MapType>();
  advance();
  expect(left_bracket);
  result->key = required_type();
  expect(right_bracket);
  result->element = required_type();
  return result;
}

Expr* Parser::struct_type() {
  auto* result = make<StructType>();
  advance();
  expect(left_brace);
  list("struct type", semicolon, right_brace, [&] {
    field_declaration(result->fields);
    return true;
  });
  return result;
}

// ( IdentifierList Type | EmbeddedField ) [ Tag ]
void Parser::field_declaration(std::vector<Field>& fields) {
  const size_t first_field = fields.size();
  const Position position = token_.position;
  if (at(name)) {
    Name* first = identifier();
    if (at(dot) || at(literal) || at(semicolon) || at(right_brace)) {
      fields.push_back({position, nullptr, type_name(first)});
    } else if (at(left_bracket)) {
      fields.push_back(named_array_or_instance(first));
    } else {
      const std::vector<Name*> names = identifier_list(first);
      Expr* shared = required_type();
      for (Name* each : names) fields.push_back({each->position, each, shared});
    }
  } else if (at(star) || at(left_paren)) {
    fields.push_back({position, nullptr, embedded_field()});
  } else {
    expected("field name or embedded type");
    skip_to({semicolon, right_brace});
    return;
  }

  if (!at(literal)) return;
  BasicLit* tag = basic_literal();
  if (tag->literal != LiteralKind::string) {
    error(tag->position, "struct field tag must be a string");
    return;
  }
  for (size_t index = first_field; index < fields.size(); ++index) fields[index].tag = tag;
}

Expr* Parser::embedded_field() {
  const Nested nested(*this);
  if (at(left_paren)) {
    error(token_.position, "cannot parenthesize embedded type");
    advance();
    Expr* inner = embedded_field();
    accept(right_paren);
    return inner;
  }
  if (!at(star)) return type_name(identifier());
  auto* pointer = make<Unary>();
  advance();
  pointer->op = Operator::dereference;
  pointer->operand = at(left_paren) ? embedded_field() : type_name(identifier());
  return pointer;
}

// Tells `name [N]E` and `name []E` from `Generic[A, B]`, by whether a type follows the brackets.
Field Parser::named_array_or_instance(Name* first) {
  const Position opening = token_.position;
  advance();
  if (at(right_bracket) || at(dots)) return {first->position, first, array_or_slice_type(opening, nullptr)};

  std::vector<Expr*> inside;
  Position trailing_comma;
  {
    const HeaderScope scope(*this, false);
    do {
      inside.push_back(expression());
      trailing_comma = at(comma) ? token_.position : Position();
    } while (accept(comma) && !at(right_bracket));
  }
  expect(right_bracket);
  if (Expr* element = inside.size() == 1 ? optional_type() : nullptr) {
    if (trailing_comma) error(trailing_comma, "unexpected comma, expected ]");
    auto* array = make<ArrayType>(opening);
    array->length = inside.front();
    array->element = element;
    return {first->position, first, array};
  }
  auto* instance = make<Index>(opening);
  instance->operand = first;
  instance->indices = std::move(inside);
  return {first->position, nullptr, instance};
}

Expr* Parser::interface_type() {
  auto* result = make<InterfaceType>();
  advance();
  expect(left_brace);
  list("interface type", semicolon, right_brace, [&] {
    result->elements.push_back(interface_element());
    return true;
  });
  return result;
}

Field Parser::interface_element() {
  const Position position = token_.position;
  if (!at(name)) return {position, nullptr, type_union(type_term())};
  Name* first = identifier();
  if (at(left_paren)) return {position, first, signature(token_.position, "interface method")};
  if (!at(left_bracket)) return {position, nullptr, type_union(type_name(first))};

  // Type arguments, unless this is a mistaken generic method. Both read as a parameter list.
  auto* instance = make<Index>();
  instance->operand = first;
  advance();
  if (at(right_bracket)) expected("type argument list");
  std::vector<Field> inside = parameter_entries(right_bracket, std::nullopt);
  share_parameter_types(inside, false);
  if (at(left_paren) || (!inside.empty() && inside.front().name != nullptr)) {
    error(instance->position, "interface method must have no type parameters");
    return {position, first, signature(token_.position, "interface method")};
  }
  for (const Field& argument : inside) instance->indices.push_back(argument.type);
  if (inside.empty()) instance->indices.push_back(make<BadExpr>());
  return {position, nullptr, type_union(instance)};
}

Expr* Parser::type_term() {
  if (at(Operator::tilde)) {
    auto* term = make<Unary>();
    advance();
    term->op = Operator::tilde;
    term->operand = required_type();
    return term;
  }
  if (Expr* found = optional_type()) return found;
  auto* bad = make<BadExpr>();
  expected("~ term or type");
  skip_to({op, semicolon, right_paren, right_bracket, right_brace});
  return bad;
}

Expr* Parser::type_union(Expr* first) {
  Nested nested(*this, 0);
  while (at(Operator::bit_or)) {
    auto* both = make<Binary>();
    advance();
    both->op = Operator::bit_or;
    both->left = first;
    both->right = type_term();
    first = both;
    nested.add_link();
  }
  return first;
}

// Parameters [ Result ]. `without_type_parameters` names the construct, for when it has some.
FuncType* Parser::signature(Position position, const char* without_type_parameters) {
  auto* result = make<FuncType>(position);
  if (at(left_bracket)) {
    error(token_.position, std::string(without_type_parameters) + " must have no type parameters");
    advance();
    parameters(right_bracket);
  }
  expect(left_paren);
  result->parameters = parameters(right_paren);
  if (accept(left_paren)) {
    result->results = parameters(right_paren);
  } else if (const Position start = token_.position; Expr* single = optional_type()) {
    result->results.push_back({start, nullptr, single});
  }
  return result;
}

// Ordinary or type parameters, after the opening bracket. Of `first`, the name or both parts have been read.
std::vector<Field> Parser::parameters(TokenKind closing, std::optional<Field> first) {
  std::vector<Field> fields = parameter_entries(closing, first);
  share_parameter_types(fields, closing == right_bracket);
  return fields;
}

// An entry that is a single name is given as a name without a type.
std::vector<Field> Parser::parameter_entries(TokenKind closing, std::optional<Field> first) {
  const HeaderScope scope(*this, false);
  std::vector<Field> fields;
  if (first) {
    if (first->type == nullptr) first = parameter(closing, first->name);
    if (first) fields.push_back(*first);
    if (!accept(comma) && !at(closing)) {
      abandon_list("parameter list", comma, closing);
      return fields;
    }
  }
  list("parameter list", comma, closing, [&] {
    if (const std::optional<Field> field = parameter(closing, nullptr)) fields.push_back(*field);
    return true;
  });
  return fields;
}

std::optional<Field> Parser::parameter(TokenKind closing, Name* first) {
  const bool is_constraint = closing == right_bracket;
  if (first == nullptr && at(name)) first = identifier();
  Field field{first != nullptr ? first->position : token_.position, first};

  if (first != nullptr && at(left_bracket)) {
    field = named_array_or_instance(first);
  } else if (first != nullptr && (at(dot) || (is_constraint && at(Operator::bit_or)))) {
    field.name = nullptr;
    field.type = type_name(first);
  } else if (at(dots)) {
    auto* variadic = make<DotsType>();
    advance();
    variadic->element = optional_type();
    if (variadic->element == nullptr) {
      variadic->element = make<BadExpr>();
      error(token_.position, "... is missing type");
    }
    field.type = variadic;
  } else {
    field.type = is_constraint && at(Operator::tilde) ? type_term() : optional_type();
  }

  if (field.type == nullptr && field.name == nullptr) {
    expected(std::string(spelling(closing)));
    skip_to({comma, closing});
    return std::nullopt;
  }
  if (is_constraint && field.type != nullptr) field.type = type_union(field.type);
  return field;
}

// Either every entry is a type, or every entry has a name and takes the next type that is written.
void Parser::share_parameter_types(std::vector<Field>& fields, bool need_names) {
  const auto is_complete = [](const Field& field) { return field.name != nullptr && field.type != nullptr; };
  if (!need_names && std::ranges::none_of(fields, is_complete)) {
    for (Field& field : fields) {
      if (field.type == nullptr) field.type = std::exchange(field.name, nullptr);
    }
    return;
  }

  Expr* shared = nullptr;
  Position fault;
  const char* missing = nullptr;
  bool is_trailing = true;
  for (size_t index = fields.size(); index-- > 0;) {
    Field& field = fields[index];
    is_trailing = is_trailing && !is_complete(field);
    if (field.type != nullptr) shared = field.type;
    if (field.name == nullptr || shared == nullptr) {
      fault = field.position;
      missing = need_names ? "type parameter name" : "parameter name";
      if (is_trailing && field.name != nullptr) missing = need_names ? "type constraint" : "parameter type";
    }
    if (field.name == nullptr) field.name = blank(field.position);
    field.type = shared != nullptr ? shared : make<BadExpr>(field.position);
  }
  if (missing != nullptr) error(fault, std::string("missing ") + missing);
}

}  // namespace vole::syntax
