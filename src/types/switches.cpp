// Switch and select statements.
#include "types/analyzer.h"

namespace vole::types {
namespace {

bool is_communication(const Stmt& statement) {
  if (const auto* alone = statement.as<syntax::ExprStmt>()) return is_receive(*alone->expr);
  if (const auto* assignment = statement.as<syntax::AssignStmt>()) {
    return assignment->op == Operator::none && assignment->right.size() == 1 &&
           is_receive(*assignment->right[0]);
  }
  return statement.kind == syntax::Kind::send_stmt;
}

}  // namespace

void Analyzer::check_default(Position clause, Position& earlier) {
  if (earlier)
    error(clause, "duplicate-case", "multiple defaults", {}, "the first is at " + line_of(earlier));
  if (!earlier) earlier = clause;
}

void Analyzer::check_switch(syntax::SwitchStmt& statement) {
  const Block opened(*this);
  check_statement(statement.init);
  syntax::BadExpr implied_true;
  set(implied_true, Mode::value, basic(Kind::bool_));
  Expr& subject = statement.subject ? *statement.subject : implied_true;
  if (statement.subject && check_value(subject) && give_default_type(subject, "switch expression") &&
      !types_.comparable(subject.type) && !types_.has_nil(subject.type)) {
    reject(subject, "incomparable", "cannot switch on {}", {subject});
  }

  ConstantSet seen;
  Position first_default;
  for (const syntax::CaseClause& clause : statement.clauses) {
    if (clause.values.empty()) check_default(clause.position, first_default);
    for (Expr* value : clause.values) check_case(*value, subject, seen);
    const Block body(*this);
    check_statements(clause.body);
  }
}

void Analyzer::check_case(Expr& value, Expr& subject, ConstantSet& seen) {
  if (!check_value(value) || !is_valid(subject) || !match_operands(value, value, subject) ||
      !require_comparable(value, Operator::equal, value, subject)) {
    return;
  }
  // Equal booleans are allowed: a switch without a subject may well have two conditions that are constant.
  if (!is_constant(value) || value.constant->is_bool() || seen.insert(types_, value)) return;
  error(value, "duplicate-case", "duplicate case {} in expression switch", {value});
}

void Analyzer::check_type_switch(syntax::TypeSwitchStmt& statement) {
  const Block opened(*this);
  check_statement(statement.init);
  Expr& subject = *statement.subject;
  if (check_value(subject)) require_interface(subject);
  Name* name = statement.variable;
  if (name && name->text == "_") {
    error(*name, "short-declaration", "no new variable on left side of :=");
    name = nullptr;
  }

  Types seen;
  Position first_default;
  bool is_used = !is_valid(subject);
  for (syntax::CaseClause& clause : statement.clauses) {
    if (clause.values.empty()) check_default(clause.position, first_default);
    const Type* type = subject.type;
    for (Expr* written : clause.values) {
      const Type* listed = check_type_case(*written, subject, seen);
      if (clause.values.size() == 1 && !is_nil(listed)) type = listed;
    }
    const Block body(*this);
    if (name) {
      clause.variable = new_object(ObjectKind::variable, *name, type);
      declare(*here_.scope, *clause.variable);
    }
    check_statements(clause.body);
    is_used |= name && clause.variable->used;
  }
  if (!name) return;
  new_object(ObjectKind::variable, *name, subject.type);
  if (!is_used) error(*name, "unused-variable", "declared and not used: {}", {name->text});
}

const Type* Analyzer::check_type_case(Expr& written, const Expr& subject, Types& seen) {
  const Name* name = syntax::unparen(&written)->as<Name>();
  const Object* object = name ? here_.scope->find(name->text) : nullptr;
  if (object && object->kind == ObjectKind::nil) {
    check_value(written);
  } else {
    check_value_type(written);
  }
  const Type* type = written.type;
  if (!is_valid(written)) return type;
  if (std::ranges::any_of(seen, [&](const Type* earlier) { return types_.identical(earlier, type); })) {
    error(written, "duplicate-case", "duplicate case {} in type switch", {Quoted{written}});
  } else if (std::string why; !is_nil(type) && is_valid(subject) && !can_hold(subject.type, type, &why)) {
    error(written, "impossible-assertion", "impossible type switch case: {} cannot have dynamic type {}{}",
          {subject, type, because(why)});
  }
  seen.push_back(type);
  return type;
}

void Analyzer::check_select(syntax::SelectStmt& statement) {
  Position first_default;
  for (const syntax::CommClause& clause : statement.clauses) {
    const Block body(*this);
    if (!clause.communication) {
      check_default(clause.position, first_default);
    } else if (!is_communication(*clause.communication)) {
      error(*clause.communication, "invalid-select", "select case must be receive, send or assign recv");
      continue;
    }
    check_statement(clause.communication);
    check_statements(clause.body);
  }
}

}  // namespace vole::types
