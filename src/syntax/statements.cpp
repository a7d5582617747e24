#include "syntax/grammar.h"
#include "syntax/print.h"

namespace vole::syntax {

// `after` names what comes before the brace, for when that is missing.
Block* Parser::block(const char* after) {
  const Nested nested(*this);
  auto* result = make<Block>();
  if (!accept(left_brace)) {
    expected(std::string("{ after ") + after);
    skip_to({name, right_brace});
    result->closing = token_.position;
    if (accept(right_brace)) return result;
  }
  result->statements = statement_list();
  result->closing = token_.position;
  expect(right_brace);
  return result;
}

Block* Parser::function_body() {
  const HeaderScope scope(*this, false);
  const bool outer = std::exchange(in_function_, true);
  Block* body = block("signature");
  in_function_ = outer;
  return body;
}

std::vector<Stmt*> Parser::statement_list() {
  std::vector<Stmt*> statements;
  while (!at(end) && !at(right_brace) && !at(case_) && !at(default_)) {
    Stmt* statement = optional_statement();
    drop_pragmas();
    if (statement == nullptr) break;
    statements.push_back(statement);
    if (!accept(semicolon) && !at(right_brace)) {
      unexpected(" at end of statement");
      skip_to({semicolon, right_brace, case_, default_});
      accept(semicolon);
    }
  }
  return statements;
}

Stmt* Parser::optional_statement() {
  switch (token_.kind) {
    case name: {
      std::vector<Expr*> left = expression_list();
      if (at(colon) && left.size() == 1 && left[0]->kind == Kind::name) {
        return labeled_statement(&left[0]->to<Name>());
      }
      return simple_statement(std::move(left), false);
    }
    case op:
    case star:
    case arrow:
    case literal:
    case func:
    case left_paren:
    case left_bracket:
    case struct_:
    case map:
    case chan:
    case interface: return simple_statement(expression_list(), false);
    case const_:
    case type:
    case var: {
      auto* statement = make<DeclStmt>();
      declaration(statement->declarations);
      return statement;
    }
    case go: {
      auto* statement = make<GoStmt>();
      statement->call = deferred_call();
      return statement;
    }
    case defer: {
      auto* statement = make<DeferStmt>();
      statement->call = deferred_call();
      return statement;
    }
    case return_: {
      auto* statement = make<ReturnStmt>();
      advance();
      if (!at(semicolon) && !at(right_brace)) statement->results = expression_list();
      return statement;
    }
    case left_brace: return block("statement");
    case if_: return if_statement();
    case for_: return for_statement();
    case switch_: return switch_statement();
    case select: return select_statement();
    case break_: return branch_statement(Branch::break_);
    case continue_: return branch_statement(Branch::continue_);
    case goto_: return branch_statement(Branch::goto_);
    case fallthrough: return branch_statement(Branch::fallthrough);
    case semicolon: return make<EmptyStmt>();
    default: return nullptr;
  }
}

// What follows the statement's first list of expressions.
Stmt* Parser::simple_statement(std::vector<Expr*> left, bool allow_range) {
  if (at(assign) || at(define)) return assignment(std::move(left), allow_range);
  if (left.size() > 1) {
    expected(":= or = or comma");
    skip_to({semicolon, right_brace});
  } else if (at(op_assign)) {
    auto* statement = make<AssignStmt>();
    statement->op = token_.op;
    advance();
    statement->left = std::move(left);
    statement->right.push_back(expression());
    return statement;
  } else if (at(inc_dec)) {
    auto* statement = make<IncDecStmt>();
    statement->op = token_.op;
    statement->operand = left[0];
    advance();
    return statement;
  } else if (at(arrow)) {
    auto* statement = make<SendStmt>();
    advance();
    statement->channel = left[0];
    statement->value = expression();
    return statement;
  }
  auto* statement = make<ExprStmt>(start_of(*left[0]));
  statement->expr = left[0];
  return statement;
}

Stmt* Parser::assignment(std::vector<Expr*> left, bool allow_range) {
  const Position position = token_.position;
  const bool defines = at(define);
  advance();
  if (allow_range && at(range)) return range_clause(std::move(left), defines);
  auto* statement = make<AssignStmt>(position);
  statement->defines = defines;
  statement->left = std::move(left);
  statement->right = expression_list();
  return statement;
}

Stmt* Parser::range_clause(std::vector<Expr*> variables, bool defines) {
  auto* loop = make<RangeStmt>();
  advance();
  loop->variables = std::move(variables);
  loop->defines = defines;
  loop->range = expression();
  return loop;
}

Stmt* Parser::labeled_statement(Name* label) {
  const Nested nested(*this, 2);
  auto* labeled = make<LabeledStmt>(label->position);
  labeled->label = label;
  advance();
  labeled->statement = at(right_brace) ? make<EmptyStmt>() : optional_statement();
  if (labeled->statement != nullptr) return labeled;
  error(label->position, "missing statement after label");
  return nullptr;
}

Stmt* Parser::branch_statement(Branch branch) {
  auto* statement = make<BranchStmt>();
  advance();
  statement->branch = branch;
  if (branch == Branch::goto_ || (branch != Branch::fallthrough && at(name))) statement->label = identifier();
  return statement;
}

Expr* Parser::deferred_call() {
  const std::string keyword(token_.text);
  advance();
  Expr* called = expression();
  if (called->kind == Kind::paren) {
    mild_error(called->position, "expression in " + keyword + " must not be parenthesized");
  }
  return unparen(called);
}

// What stands between `if`, `for` or `switch` and the body. A range clause is given as the condition.
Parser::Header Parser::header(TokenKind keyword) {
  const HeaderScope scope(*this, true);
  advance();
  Header parts;
  if (!at(left_brace) && !at(semicolon)) {
    if (at(var)) {
      advance();
      error(token_.position,
            "var declaration not allowed in " + std::string(spelling(keyword)) + " initializer");
    }
    parts.condition = keyword == for_ && at(range) ? range_clause({}, false)
                                                   : simple_statement(expression_list(), keyword == for_);
    if (parts.condition->kind == Kind::range_stmt) return parts;
  }

  const Token separator = token_;
  if (!at(left_brace)) {
    if (!accept(semicolon)) {
      expected("{");
      skip_to({left_brace, right_brace});
      return {.init = parts.condition};
    }
    parts.init = std::exchange(parts.condition, nullptr);
    if (keyword == for_) {
      for_clause(parts);
    } else if (!at(left_brace)) {
      parts.condition = simple_statement(expression_list(), false);
    }
  }
  if (keyword == if_ && parts.condition == nullptr) {
    error(separator.position, separator.text == "newline" ? "unexpected newline, expected { after if clause"
                                                          : "missing condition in if statement");
  }
  return parts;
}

// [ Condition ] ";" [ PostStmt ]
void Parser::for_clause(Header& parts) {
  if (at(left_brace)) {
    expected("for loop condition");
    return;
  }
  if (!at(semicolon)) parts.condition = simple_statement(expression_list(), false);
  expect(semicolon);
  if (at(left_brace)) return;
  parts.post = simple_statement(expression_list(), false);
  if (const auto* assigned = parts.post->as<AssignStmt>(); assigned != nullptr && assigned->defines) {
    error(assigned->position, "cannot declare in post statement of for loop");
  }
}

Expr* Parser::condition_of(Stmt* statement) {
  if (statement == nullptr) return nullptr;
  if (auto* plain = statement->as<ExprStmt>()) return plain->expr;
  std::string what = statement->kind == Kind::send_stmt ? "send statement" : "assignment";
  if (const auto* assigned = statement->as<AssignStmt>();
      assigned != nullptr && assigned->op == Operator::none) {
    what += " " + to_source(*assigned->left[0]) + (assigned->defines ? " := " : " = ") +
            to_source(*assigned->right[0]);
  }
  error(statement->position, "cannot use " + what + " as value");
  return make<BadExpr>(statement->position);
}

Stmt* Parser::if_statement() {
  const Nested nested(*this, 1);
  auto* statement = make<IfStmt>();
  const Header parts = header(if_);
  statement->init = parts.init;
  statement->condition = parts.condition != nullptr ? condition_of(parts.condition) : make<BadExpr>();
  statement->then = block("if clause");
  if (!accept(else_)) return statement;
  if (at(if_)) {
    statement->otherwise = if_statement();
  } else if (at(left_brace)) {
    statement->otherwise = block("else");
  } else {
    error(token_.position, "else must be followed by if or statement block");
    skip_to({name, right_brace});
  }
  return statement;
}

Stmt* Parser::for_statement() {
  const Position position = token_.position;
  const Header parts = header(for_);
  if (auto* loop = parts.condition != nullptr ? parts.condition->as<RangeStmt>() : nullptr) {
    loop->position = position;
    loop->body = block("for clause");
    return loop;
  }
  auto* loop = make<ForStmt>(position);
  loop->init = parts.init;
  loop->condition = condition_of(parts.condition);
  loop->post = parts.post;
  loop->body = block("for clause");
  return loop;
}

// Null unless the statement is [ name ":=" ] x.(type).
TypeSwitchStmt* Parser::type_switch_guard(Stmt* statement) {
  if (statement == nullptr) return nullptr;
  Expr* value = nullptr;
  Expr* variable = nullptr;
  if (auto* plain = statement->as<ExprStmt>()) {
    value = plain->expr;
  } else if (auto* assigned = statement->as<AssignStmt>(); assigned != nullptr && assigned->defines &&
                                                           assigned->left.size() == 1 &&
                                                           assigned->right.size() == 1) {
    variable = assigned->left[0];
    value = assigned->right[0];
  }
  const auto* guard = value != nullptr ? value->as<TypeAssert>() : nullptr;
  if (guard == nullptr || guard->asserted != nullptr) return nullptr;

  std::erase(stray_guards_, guard);
  auto* result = make<TypeSwitchStmt>();
  result->subject = guard->operand;
  if (variable != nullptr) {
    result->variable = variable->as<Name>();
    if (result->variable == nullptr) {
      error(variable->position, "invalid variable name " + to_source(*variable) + " in type switch");
    }
  }
  return result;
}

void Parser::open_clauses(const char* keyword) {
  if (accept(left_brace)) return;
  error(token_.position, std::string("missing { after ") + keyword + " clause");
  skip_to({case_, default_, right_brace});
}

// Whether the clause starts with `case`.
bool Parser::clause_keyword() {
  if (accept(case_)) return true;
  if (!accept(default_)) {
    expected("case or default or }");
    skip_to({colon, case_, default_, right_brace});
  }
  return false;
}

Stmt* Parser::switch_statement() {
  const Nested nested(*this);
  const Position position = token_.position;
  const Header parts = header(switch_);
  const auto complete = [&](auto* statement) {
    statement->position = position;
    statement->init = parts.init;
    open_clauses("switch");
    while (!at(end) && !at(right_brace)) {
      CaseClause clause{token_.position};
      if (clause_keyword()) clause.values = expression_list();
      expect(colon);
      clause.body = statement_list();
      statement->clauses.push_back(std::move(clause));
    }
    statement->closing = token_.position;
    expect(right_brace);
    return statement;
  };
  if (TypeSwitchStmt* by_type = type_switch_guard(parts.condition)) return complete(by_type);
  auto* by_value = make<SwitchStmt>();
  by_value->subject = condition_of(parts.condition);
  return complete(by_value);
}

Stmt* Parser::select_statement() {
  const Nested nested(*this);
  auto* statement = make<SelectStmt>();
  advance();
  open_clauses("select");
  while (!at(end) && !at(right_brace)) {
    CommClause clause{token_.position};
    if (clause_keyword()) clause.communication = simple_statement(expression_list(), false);
    expect(colon);
    clause.body = statement_list();
    statement->clauses.push_back(std::move(clause));
  }
  statement->closing = token_.position;
  expect(right_brace);
  return statement;
}

}  // namespace vole::syntax
