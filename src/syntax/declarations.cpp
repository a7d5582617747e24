#include "syntax/grammar.h"

namespace vole::syntax {
namespace {

// Whether the expression can only be a type or a constraint, whatever its names mean.
bool is_surely_type(const Expr& expr) {
  if (const auto* paren = expr.as<Paren>()) return is_surely_type(*paren->inner);
  if (const auto* unary = expr.as<Unary>())
    return unary->op == Operator::tilde || is_surely_type(*unary->operand);
  if (const auto* binary = expr.as<Binary>())
    return is_surely_type(*binary->right) || is_surely_type(*binary->left);
  return expr.kind >= Kind::array_type;
}

// The leftmost term of `a | b | c`.
Expr*& first_term(Expr*& expr) {
  auto* binary = expr->as<Binary>();
  return binary != nullptr && binary->op == Operator::bit_or ? first_term(binary->left) : expr;
}

}  // namespace

bool Parser::package_clause() {
  drop_pragmas();
  if (!accept(package)) {
    error(token_.position, "package statement must be first");
    return false;
  }
  Name* package_name = identifier();
  if (!file_.has_syntax_errors) file_.package_name = package_name;
  expect(semicolon);
  return !file_.has_syntax_errors;
}

void Parser::top_level_declarations() {
  std::vector<Decl*>& declarations = file_.declarations;
  while (!at(end)) {
    if (at(import)) {
      if (!declarations.empty()) error(token_.position, "imports must appear before other declarations");
      std::vector<Decl*> imports;
      declaration(imports);
      for (Decl* each : imports) file_.imports.push_back(&each->to<ImportDecl>());
    } else if (at(const_) || at(type) || at(var)) {
      declaration(declarations);
    } else if (at(func)) {
      declarations.push_back(function_declaration());
    } else {
      const FuncDecl* previous = declarations.empty() ? nullptr : declarations.back()->as<FuncDecl>();
      error(token_.position, at(left_brace) && previous != nullptr && previous->body == nullptr
                                 ? "unexpected semicolon or newline before {"
                                 : "non-declaration statement outside function body");
      skip_to({import, const_, type, var, func});
      continue;
    }
    drop_pragmas();
    if (!at(end) && !accept(semicolon)) {
      unexpected(" after top level declaration");
      skip_to({import, const_, type, var, func});
    }
  }
}

// keyword ( Spec | "(" { Spec ";" } ")" )
void Parser::declaration(std::vector<Decl*>& declarations) {
  const TokenKind keyword = token_.kind;
  uint32_t iota = 0;
  const ConstDecl* last_with_values = nullptr;
  const auto one = [&] {
    std::vector<Pragma> pragmas = take_pragmas();
    if (keyword != var || in_function_) refuse_embed(pragmas);
    Decl* declared = specification(keyword);
    if (declared == nullptr) return true;
    declared->pragmas = std::move(pragmas);
    if (auto* constant = declared->as<ConstDecl>()) {
      constant->iota = iota++;
      if (constant->type == nullptr && constant->values.empty()) {
        constant->repeats = last_with_values;
      } else {
        last_with_values = constant;
      }
    }
    declarations.push_back(declared);
    return true;
  };

  advance();
  if (at(left_paren)) {
    drop_pragmas();
    advance();
    list("grouped declaration", semicolon, right_paren, one);
  } else {
    one();
  }
}

Decl* Parser::specification(TokenKind keyword) {
  switch (keyword) {
    case import: return import_spec();
    case const_: return const_spec();
    case var: return var_spec();
    default: return type_spec();
  }
}

// Null without a usable path.
ImportDecl* Parser::import_spec() {
  auto* spec = make<ImportDecl>();
  if (at(name) || at(dot)) {
    spec->local_name = make<Name>();
    spec->local_name->text = token_.text;
    advance();
  }
  if (!at(literal)) {
    error(token_.position, "missing import path; require quoted string");
    skip_to({semicolon, right_paren});
    return nullptr;
  }
  spec->path = basic_literal();
  if (spec->path->malformed) return nullptr;
  if (spec->path->literal == LiteralKind::string) return spec;
  error(spec->path->position, "import path must be a string");
  return nullptr;
}

ConstDecl* Parser::const_spec() {
  auto* spec = make<ConstDecl>();
  spec->names = identifier_list(identifier());
  spec->type = optional_type();
  if (accept_assign()) spec->values = expression_list();
  return spec;
}

VarDecl* Parser::var_spec() {
  auto* spec = make<VarDecl>();
  spec->names = identifier_list(identifier());
  if (!at(assign) && !at(define)) spec->type = required_type();
  if (accept_assign()) spec->values = expression_list();
  return spec;
}

TypeDecl* Parser::type_spec() {
  auto* spec = make<TypeDecl>();
  spec->name = identifier();
  if (at(left_bracket)) {
    array_or_type_parameters(*spec);
    if (spec->type != nullptr) return spec;
  }
  spec->is_alias = accept_assign();
  spec->type = optional_type();
  if (spec->type == nullptr) {
    spec->type = make<BadExpr>();
    unexpected(" in type declaration");
    skip_to({semicolon, right_paren});
  }
  return spec;
}

// After `type T`, a bracket starts an array's length or type parameters. See "Type parameter declarations".
void Parser::array_or_type_parameters(TypeDecl& declaration) {
  const Position opening = token_.position;
  advance();
  Expr* length = nullptr;
  if (at(name)) {
    length = identifier();
    if (!at(left_bracket)) {
      const HeaderScope scope(*this, false);
      length = binary_expression(length, 0);
    }
    if (const std::optional<Field> first = as_type_parameter(length)) {
      declaration.type_parameters = parameters(right_bracket, first);
      return;
    }
  }
  declaration.type = array_or_slice_type(opening, length);
}

// `P *C` and `P (C)` have been read as a product and a call. They declare P only if a comma follows, or if
// they could not be a length.
std::optional<Field> Parser::as_type_parameter(Expr* expr) {
  if (auto* alone = expr->as<Name>()) {
    if (at(right_bracket)) return std::nullopt;
    return Field{alone->position, alone};
  }

  Expr*& term = first_term(expr);
  Name* declared = nullptr;
  Expr* constraint = nullptr;
  if (auto* product = term->as<Binary>(); product != nullptr && product->op == Operator::multiply) {
    auto* pointer = make<Unary>(product->position);
    pointer->op = Operator::dereference;
    pointer->operand = product->right;
    declared = product->left->as<Name>();
    constraint = pointer;
  } else if (auto* called = term->as<Call>();
             called != nullptr && called->arguments.size() == 1 && !called->has_dots) {
    auto* paren = make<Paren>(called->position);
    paren->inner = called->arguments[0];
    declared = called->callee->as<Name>();
    constraint = paren;
  }
  if (declared == nullptr || !(at(comma) || is_surely_type(*constraint) || is_surely_type(*expr))) {
    return std::nullopt;
  }
  term = constraint;
  return Field{declared->position, declared, expr};
}

FuncDecl* Parser::function_declaration() {
  auto* function = make<FuncDecl>();
  function->pragmas = take_pragmas();
  refuse_embed(function->pragmas);
  advance();

  const bool is_method = accept(left_paren);
  if (is_method) {
    const std::vector<Field> receivers = parameters(right_paren);
    if (!receivers.empty()) function->receiver = file_.nodes.make<Field>(receivers.front());
    if (receivers.size() != 1) {
      error(token_.position, receivers.empty() ? "method has no receiver" : "method has multiple receivers");
    }
  }
  if (at(name)) {
    function->name = identifier();
  } else {
    function->name = blank(token_.position);
    expected(is_method ? "name" : "name or (");
    skip_to({left_brace, semicolon});
    function->signature = make<FuncType>();
  }

  if (function->signature == nullptr) {
    if (!is_method && accept(left_bracket)) {
      if (at(right_bracket)) error(token_.position, "empty type parameter list");
      function->type_parameters = parameters(right_bracket);
    }
    function->signature = signature(token_.position, "method");
  }
  if (at(left_brace)) function->body = function_body();
  return function;
}

}  // namespace vole::syntax
