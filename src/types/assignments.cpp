// Assignments, variable declarations and returns.
#include "types/analyzer.h"

namespace vole::types {
namespace {

bool has_comma_ok_form(const Expr& expr) {
  return expr.mode == Mode::map_index || is_receive(expr) || syntax::unparen(&expr)->as<syntax::TypeAssert>();
}

bool all_valid(const Exprs& values) {
  return std::ranges::all_of(values, [](const Expr* value) { return is_valid(*value); });
}

const char* plural(size_t count) { return count == 1 ? "" : "s"; }

}  // namespace

Exprs Analyzer::check_right_side(At at, const Exprs& list, size_t wanted) {
  Exprs values = check_values(list);
  if (values.size() == 1 && wanted == 2 && is_valid(*values[0]) && has_comma_ok_form(*values[0])) {
    values.push_back(new_value(*values[0], basic(Kind::untyped_bool)));
  }
  if (values.size() == wanted) {
    std::ranges::replace_if(values, [](const Expr* value) { return !is_valid(*value); }, nullptr);
    return values;
  }
  if (all_valid(values)) {
    error(at, "assignment-count", "assignment mismatch: {} variable{} but {} value{}",
          {wanted, plural(wanted), values.size(), plural(values.size())});
  }
  return Exprs(wanted);
}

// A variable without a type takes that of its value.
void Analyzer::initialize(Name& variable, Expr* value, std::string_view use) {
  Object& object = *variable.object;
  if (value && (object.type ? assign(*value, object.type, use) : give_default_type(*value, use))) {
    give_type(variable, object.type ? object.type : value->type);
    return;
  }
  object.used = true;
  if (!object.type) give_type(variable, invalid_type());
}

void Analyzer::initialize_all(const std::vector<Name*>& variables, const Exprs& values) {
  const Exprs checked = check_right_side(*variables[0], values, variables.size());
  for (size_t i = 0; i < variables.size(); ++i) initialize(*variables[i], checked[i], "variable declaration");
}

void Analyzer::declare_variable(Object& variable) {
  declare(*here_.scope, variable);
  if (variable.name != "_") here_.function->variables.push_back(&variable);
}

const Type* Analyzer::check_target(Expr& target) {
  if (is_blank(target)) return nullptr;
  // Being assigned to is not a use.
  const Name* name = syntax::unparen(&target)->as<Name>();
  Object* variable = name ? here_.scope->find(name->text) : nullptr;
  const bool was_used = variable && variable->used;
  check_value(target);
  if (variable && variable->kind == ObjectKind::variable) variable->used = was_used;
  require_assignable_place(target);
  return target.type;
}

bool Analyzer::require_assignable_place(Expr& target) {
  if (!is_valid(target)) return false;
  if (target.mode == Mode::variable || target.mode == Mode::map_index) return true;
  const auto* selector = target.as<syntax::Selector>();
  if (selector && selector->operand->mode == Mode::map_index) {
    return reject(target, "not-addressable", "cannot assign to struct field {} in map", {Quoted{target}});
  }
  return reject(target, "not-addressable", "cannot assign to {}: it is neither addressable nor a map index",
                {target});
}

// `type` is the result of check_target.
void Analyzer::assign_to(Expr& target, const Type* type, Expr* value) {
  if (value && (type ? assign(*value, type, "assignment") : give_default_type(*value, "assignment"))) {
    if (!type) set(target, Mode::variable, value->type);
  } else if (const Name* name = target.as<Name>(); name && name->object) {
    name->object->used = true;
  }
}

void Analyzer::check_assignment(syntax::AssignStmt& statement) {
  if (statement.defines) {
    check_short_declaration(statement);
  } else if (statement.op != Operator::none) {
    check_operation_assignment(statement);
  } else {
    Types targets;
    for (Expr* target : statement.left) targets.push_back(check_target(*target));
    const Exprs values = check_right_side(*statement.left[0], statement.right, targets.size());
    for (size_t i = 0; i < targets.size(); ++i) assign_to(*statement.left[i], targets[i], values[i]);
  }
}

void Analyzer::check_short_declaration(syntax::AssignStmt& statement) {
  const Exprs values = check_right_side(*statement.left[0], statement.right, statement.left.size());
  Scope mentioned;
  bool has_errors = false;
  bool has_new = false;
  for (size_t i = 0; i < values.size(); ++i) {
    Expr& target = *statement.left[i];
    Name* name = target.as<Name>();
    if (!name) {
      error(target, "short-declaration", "non-name {} on left side of :=", {Quoted{target}});
      check_for_errors({&target});
      has_errors = true;
    } else if (mentioned.find_here(name->text)) {
      error(target, "short-declaration", "{} repeated on left side of :=", {name->text});
      has_errors = true;
    } else if (name->text == "_" || here_.scope->find_here(name->text)) {
      assign_to(target, check_target(target), values[i]);
      if (name->object) mentioned.insert(name->object);
    } else {
      Object& variable = *new_object(ObjectKind::variable, *name);
      initialize(*name, values[i], "assignment");
      declare_variable(variable);
      mentioned.insert(&variable);
      has_new = true;
    }
  }
  if (!has_new && !has_errors)
    error(statement.position, "short-declaration", "no new variables on left side of :=");
}

void Analyzer::check_operation_assignment(syntax::AssignStmt& statement) {
  syntax::Binary operation;
  operation.position = statement.position;
  operation.op = statement.op;
  operation.left = statement.left[0];
  operation.right = statement.right[0];
  check_value(*operation.left);
  check_value(*operation.right);
  require_assignable_place(*operation.left);
  apply_binary(operation);
}

void Analyzer::check_return(syntax::ReturnStmt& statement) {
  const Types& wanted = here_.function->signature->results;
  const std::vector<syntax::Field>& fields = here_.function->syntax->results;
  if (statement.results.empty() && !fields.empty() && fields[0].name) {
    for (const syntax::Field& result : fields) {
      if (!result.name || result.name->text == "_") continue;
      if (here_.scope->find(result.name->text)->position <= fields.back().name->position) continue;
      error(statement, "shadowed-result", "result parameter {} not in scope at return", {result.name->text});
    }
    return;
  }
  const Exprs values = check_values(statement.results);
  if (values.size() == wanted.size()) {
    for (size_t i = 0; i < values.size(); ++i) assign(*values[i], wanted[i], "return statement");
  } else if (all_valid(values)) {
    const bool too_many = values.size() > wanted.size();
    At at = statement;
    if (!values.empty()) at = *values[too_many ? wanted.size() : values.size() - 1];
    error(at, "return-count", "{} return values: have {}, want {}",
          {too_many ? "too many" : "not enough", values.size(), wanted.size()});
  }
}

}  // namespace vole::types
