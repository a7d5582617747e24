#include "types/analyzer.h"
#include "types/control_flow.h"

namespace vole::types {
namespace {

// Whether the call may stand as a statement.
bool has_effect(const syntax::Call& call) {
  using enum Builtin;
  switch (builtin_of(call)) {
    case none: return call.callee->mode != Mode::type;
    case clear:
    case close:
    case copy:
    case delete_:
    case panic:
    case print:
    case println:
    case recover: return true;
    default: return false;
  }
}

}  // namespace

// The function's block has been opened.
void Analyzer::check_function(const Signature& signature, const syntax::FuncType& written,
                              syntax::Block& body) {
  Function function{&signature, &written};
  const Temporarily entered(here_.function, &function);
  for (const auto* fields : {&written.parameters, &written.results}) {
    for (const syntax::Field& field : *fields) {
      if (field.name && field.name->text != "_") here_.scope->insert(field.name->object);
    }
  }
  check_statements(body.statements);
  if (!check_control_flow(body, diagnostics_) && !signature.results.empty()) {
    error(body.closing, "missing-return", "missing return");
  }
  for (const Object* variable : function.variables) {
    if (!variable->used)
      error(variable->position, "unused-variable", "declared and not used: {}", {variable->name});
  }
}

void Analyzer::check_statements(const std::vector<Stmt*>& statements) {
  for (Stmt* statement : statements) check_statement(statement);
}

void Analyzer::check_statement(Stmt* statement) {
  if (!statement) return;
  using enum syntax::Kind;
  switch (statement->kind) {
    case labeled_stmt: check_statement(statement->to<syntax::LabeledStmt>().statement); break;
    case expr_stmt: check_expression_statement(*statement->to<syntax::ExprStmt>().expr); break;
    case send_stmt: check_send(statement->to<syntax::SendStmt>()); break;
    case assign_stmt: check_assignment(statement->to<syntax::AssignStmt>()); break;
    case inc_dec_stmt: check_inc_dec(statement->to<syntax::IncDecStmt>()); break;
    case go_stmt: check_suspended_call(*statement->to<syntax::GoStmt>().call, "go"); break;
    case defer_stmt: check_suspended_call(*statement->to<syntax::DeferStmt>().call, "defer"); break;
    case return_stmt: check_return(statement->to<syntax::ReturnStmt>()); break;
    case range_stmt: check_range(statement->to<syntax::RangeStmt>()); break;
    case switch_stmt: check_switch(statement->to<syntax::SwitchStmt>()); break;
    case type_switch_stmt: check_type_switch(statement->to<syntax::TypeSwitchStmt>()); break;
    case select_stmt: check_select(statement->to<syntax::SelectStmt>()); break;
    case decl_stmt:
      for (syntax::Decl* each : statement->to<syntax::DeclStmt>().declarations)
        check_local_declaration(*each);
      break;
    case block: {
      const Block opened(*this);
      check_statements(statement->to<syntax::Block>().statements);
      break;
    }
    case if_stmt: {
      const auto& choice = statement->to<syntax::IfStmt>();
      const Block opened(*this);
      check_statement(choice.init);
      check_condition(choice.condition, "if");
      check_statements({choice.then, choice.otherwise});
      break;
    }
    case for_stmt: {
      const auto& loop = statement->to<syntax::ForStmt>();
      const Block opened(*this);
      check_statement(loop.init);
      check_condition(loop.condition, "for");
      check_statements({loop.post, loop.body});
      break;
    }
    default: break;  // Branches are left to check_control_flow.
  }
}

void Analyzer::check_expression_statement(Expr& expr) {
  check_any(expr);
  const auto* call = syntax::unparen(&expr)->as<syntax::Call>();
  if (!is_valid(expr) || is_receive(expr) || (call && has_effect(*call))) return;
  if (require_value(expr)) error(expr, "unused-value", "{} is not used", {expr});
}

void Analyzer::check_suspended_call(Expr& expr, std::string_view keyword) {
  check_any(expr);
  const auto* call = expr.as<syntax::Call>();
  if (!is_valid(expr)) return;
  if (syntax::unparen(&expr)->kind != syntax::Kind::call) {
    error(expr, "not-a-call", "expression in {} must be function call", {keyword});
  } else if (!call) {
    error(expr, "not-a-call", "expression in {} must not be parenthesized", {keyword});
  } else if (call->callee->mode == Mode::type) {
    error(expr, "not-a-call", "{} requires function call, not conversion {}", {keyword, expr});
  } else if (!has_effect(*call)) {
    error(expr, "unused-value", "{} discards result of {}", {keyword, expr});
  }
}

void Analyzer::check_send(syntax::SendStmt& send) {
  const bool has_channel = check_value(*send.channel);
  if (!check_value(*send.value) || !has_channel) return;
  assign(*send.value, channel_element(*send.channel, syntax::ChanDirection::send, "send to"), "send");
}

void Analyzer::check_inc_dec(syntax::IncDecStmt& statement) {
  Expr& operand = *statement.operand;
  if (!check_value(operand) || !require_assignable_place(operand) ||
      types_.all_are(operand.type, trait::numeric))
    return;
  error(operand, "invalid-operator", "operator {} not defined on {}",
        {statement.op == Operator::add ? "++" : "--", operand});
}

void Analyzer::check_condition(Expr* condition, std::string_view keyword) {
  if (!condition || !check_value(*condition)) return;
  if (types_.all_are(condition->type, trait::boolean)) {
    give_default_type(*condition, "condition");
  } else {
    error(*condition, "non-boolean-condition", "non-boolean condition in {} statement", {keyword});
  }
}

void Analyzer::check_range(syntax::RangeStmt& loop) {
  Expr& range = *loop.range;
  const Exprs& variables = loop.variables;
  const std::optional<Types> produced = check_value(range) ? iteration_types(range) : std::nullopt;
  if (produced && variables.size() > produced->size()) {
    error(*variables[produced->size()], "invalid-range", "range over {} permits {} iteration variable{}",
          {range, produced->size(), produced->size() == 1 ? "" : "s"});
  }

  const Block opened(*this);
  for (size_t i = 0; i < variables.size(); ++i) {
    Expr& target = *variables[i];
    Expr* value = produced && i < produced->size() ? new_value(target, (*produced)[i]) : nullptr;
    // An untyped count takes the type of the variable.
    const bool is_count = value && is_untyped(value->type);
    if (is_count) value = &range;
    if (!loop.defines || is_blank(target)) {
      assign_to(target, check_target(target), value);
    } else if (Name* name = target.as<Name>()) {
      new_object(ObjectKind::variable, *name);
      initialize(*name, value, "range clause");
      declare_variable(*name->object);
    } else {
      error(target, "short-declaration", "non-name {} on left side of :=", {Quoted{target}});
    }
    if (is_count && is_valid(range) && !types_.all_are(range.type, trait::integer)) {
      error(target, "invalid-range", "cannot use iteration variable of type {}", {range.type});
    }
  }
  if (loop.defines && std::ranges::all_of(variables, [](const Expr* each) { return is_blank(*each); })) {
    error(*variables[0], "short-declaration", "no new variables on left side of :=");
  }
  if (produced) give_default_type(range, "range clause");
  check_statement(loop.body);
}

std::optional<Types> Analyzer::iteration_types(Expr& range) {
  const Type* index = basic(Kind::int_);
  if (const Type* structure = types_.common_underlying(range.type)) {
    if (has_trait(structure, trait::string)) return Types{index, basic(Kind::int32)};
    if (const Array* array = array_behind(structure)) return Types{index, array->element};
    if (const Slice* slice = structure->as<Slice>()) return Types{index, slice->element};
    if (const Map* map = structure->as<Map>()) return Types{map->key, map->element};
    if (const Signature* function = structure->as<Signature>()) return yielded_types(range, *function);
    if (structure->kind == Kind::chan) {
      const Type* element = channel_element(range, syntax::ChanDirection::receive, "range over");
      return is_valid(range) ? std::optional(Types{element}) : std::nullopt;
    }
    if (has_trait(structure, trait::integer)) {
      require_version(range, 22, "range over an integer");
      return Types{range.type};
    }
  }
  error(range, "invalid-range", "cannot range over {}", {range});
  return std::nullopt;
}

std::optional<Types> Analyzer::yielded_types(Expr& range, const Signature& function) {
  require_version(range, 23, "range over a function");
  const Signature* yield = function.parameters.size() == 1 && function.results.empty()
                               ? types_.common<Signature>(function.parameters[0])
                               : nullptr;
  if (yield && yield->parameters.size() <= 2 && yield->results.size() == 1 &&
      yield->results[0]->kind == Kind::bool_) {
    return yield->parameters;
  }
  error(range, "invalid-range",
        "cannot range over {}: it must be func(yield func(...) bool), with at most two values", {range});
  return std::nullopt;
}

}  // namespace vole::types
