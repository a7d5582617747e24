// Statements, other than loops and switches.
#include <algorithm>

#include "lower/body.h"
#include "lower/variable_use.h"

namespace vole::lower {
namespace {

using ir::Op;
using ir::Value;
using syntax::Kind;
using syntax::Operator;

bool is_blank(const syntax::Expr& expr) {
  const auto* name = syntax::unparen(&expr)->as<syntax::Name>();
  return name && name->text == "_";
}

const types::Object* newly_declared(const syntax::Expr& expr) {
  const auto* name = expr.as<syntax::Name>();
  return name && name->declares && !is_blank(expr) ? name->object : nullptr;
}

// Notes the instructions that are written while it lives.
class SourceScope {
 public:
  explicit SourceScope(ir::Function& function) : function_(function), index_(function.scopes.size()) {
    function.scopes.emplace_back(function.value_count, 0);
  }
  SourceScope(const SourceScope&) = delete;
  SourceScope& operator=(const SourceScope&) = delete;
  ~SourceScope() { function_.scopes[index_].second = function_.value_count; }

 private:
  ir::Function& function_;
  size_t index_;
};

bool has_own_scope(Kind kind) {
  return kind == Kind::if_stmt || kind == Kind::for_stmt || kind == Kind::range_stmt ||
         kind == Kind::switch_stmt || kind == Kind::type_switch_stmt || kind == Kind::select_stmt;
}

}  // namespace

void Body::statements(const std::vector<syntax::Stmt*>& list) {
  const SourceScope scope(function);
  const uint16_t outer_depth = loop_depth;  // A label may raise it.
  for (const syntax::Stmt* each : list) statement(each);
  loop_depth = outer_depth;
}

void Body::statement(const syntax::Stmt* statement) {
  if (!statement) return;
  position = statement->position;
  std::optional<SourceScope> scope;
  if (has_own_scope(statement->kind)) scope.emplace(function);
  switch (statement->kind) {
    case Kind::block: statements(statement->to<syntax::Block>().statements); break;
    case Kind::expr_stmt: evaluate(*statement->to<syntax::ExprStmt>().expr); break;
    case Kind::send_stmt: send(statement->to<syntax::SendStmt>()); break;
    case Kind::go_stmt: go_statement(statement->to<syntax::GoStmt>()); break;
    case Kind::defer_stmt: defer_statement(statement->to<syntax::DeferStmt>()); break;
    case Kind::return_stmt: return_statement(statement->to<syntax::ReturnStmt>()); break;
    case Kind::if_stmt: if_statement(statement->to<syntax::IfStmt>()); break;
    case Kind::for_stmt: for_statement(statement->to<syntax::ForStmt>()); break;
    case Kind::range_stmt: range_statement(statement->to<syntax::RangeStmt>()); break;
    case Kind::switch_stmt: switch_statement(statement->to<syntax::SwitchStmt>()); break;
    case Kind::type_switch_stmt: type_switch_statement(statement->to<syntax::TypeSwitchStmt>()); break;
    case Kind::select_stmt: select_statement(statement->to<syntax::SelectStmt>()); break;
    case Kind::labeled_stmt:
      continue_in(label_block(statement));
      if (variable_use().looping_labels.contains(statement)) ++loop_depth;
      this->statement(statement->to<syntax::LabeledStmt>().statement);
      break;
    case Kind::branch_stmt: {
      const auto& branch = statement->to<syntax::BranchStmt>();
      go_to(branch.branch, branch.target);
      break;
    }
    case Kind::decl_stmt:
      for (const syntax::Decl* each : statement->to<syntax::DeclStmt>().declarations) {
        if (const auto* variables = each->as<syntax::VarDecl>()) declaration(*variables);
      }
      break;
    case Kind::assign_stmt: {
      const auto& assigned = statement->to<syntax::AssignStmt>();
      if (assigned.op == Operator::none) {
        assignment(assigned.left, assigned.right);
      } else {
        update(*assigned.left[0], assigned.op, assigned.right[0]);
      }
      break;
    }
    case Kind::inc_dec_stmt: {
      const auto& step = statement->to<syntax::IncDecStmt>();
      update(*step.operand, step.op, nullptr);
      break;
    }
    default: break;
  }
}

void Body::declaration(const syntax::VarDecl& declaration) {
  if (!declaration.values.empty()) {
    assignment({declaration.names.begin(), declaration.names.end()}, declaration.values);
    return;
  }
  for (const syntax::Name* name : declaration.names) {
    if (const types::Object* variable = newly_declared(*name)) declare(variable);
  }
}

// Specification, "Assignment statements": first the operands on both sides, then the stores from the left.
void Body::assignment(const std::vector<Expr*>& targets, const std::vector<Expr*>& sources) {
  hoist(targets);
  Values values;
  if (targets.size() != sources.size()) {
    values = several_values(*sources[0]);
  } else {
    hoist(sources);
    if (const types::Object* variable = targets.size() == 1 ? newly_declared(*targets[0]) : nullptr) {
      initialize(declare(variable), *sources[0], type_of(variable->type));
      return;
    }
    for (size_t i = 0; i < sources.size(); ++i) {
      const Type* type = target_type(*targets[i]);
      values.push_back(type ? value_as(*sources[i], type) : value(*sources[i]));
    }
  }
  assign_all(targets, values);
}

void Body::assign_all(const std::vector<Expr*>& targets, const Values& values) {
  for (size_t i = 0; targets.size() > 1 && i < targets.size(); ++i) fix_operands(*targets[i]);
  for (size_t i = 0; i < targets.size(); ++i) assign(*targets[i], values[i]);
}

// Evaluates the indices and pointers in a target, so that an earlier store cannot change what it means.
void Body::fix_operands(const Expr& target) {
  const Expr& inner = *syntax::unparen(&target);
  const auto fix = [&](const Expr& expr) {
    Value* fixed = value(expr);
    evaluated_[&expr] = fixed;
  };
  const auto fix_container = [&](const Expr& expr) {
    const Type* type = type_of(expr);
    if ((type->is(ir::Kind::array) || type->is(ir::Kind::struct_)) && expr.mode == syntax::Mode::variable) {
      fix_operands(expr);
    } else {
      fix(expr);
    }
  };
  if (const auto* index = inner.as<syntax::Index>()) {
    fix_container(*index->operand);
    fix(*index->indices[0]);
  } else if (const auto* selector = inner.as<syntax::Selector>(); selector && selector->selection) {
    // The last embedded pointer on the way is an operand too.
    const std::vector<uint32_t>& path = selector->selection->path;
    size_t to_pointer = 0;
    const Type* type = type_of(*selector->operand);
    for (size_t i = 0; i + 1 < path.size(); ++i) {
      type = (type->is(ir::Kind::pointer) ? type->element : type)->part(path[i]);
      if (type->is(ir::Kind::pointer)) to_pointer = i + 1;
    }
    if (to_pointer == 0) {
      fix_container(*selector->operand);
    } else {
      const auto split = path.begin() + static_cast<ptrdiff_t>(to_pointer);
      Value* pointer = read(walk_fields(operand(*selector->operand), {path.begin(), split}));
      fixed_fields_[&inner] = {pointer, {split, path.end()}};
    }
  } else if (const auto* unary = inner.as<syntax::Unary>()) {
    fix(*unary->operand);
  }
}

// Null for the blank identifier.
const ir::Type* Body::target_type(const Expr& target) {
  if (is_blank(target)) return nullptr;
  const auto* name = syntax::unparen(&target)->as<syntax::Name>();
  return name ? type_of(name->object->type) : type_of(target);
}

void Body::assign(const Expr& target, Value* value) {
  if (is_blank(target)) return;
  value = assignable(value, target_type(target));
  const Expr& inner = *syntax::unparen(&target);
  const auto* index = inner.as<syntax::Index>();
  if (const types::Object* variable = newly_declared(inner)) {
    store(declare(variable), value);
  } else if (const auto* name = inner.as<syntax::Name>()) {
    store(variable_address(*name->object), value);
  } else if (index && type_of(*index->operand)->is(ir::Kind::map)) {
    Value* map = this->value(*index->operand);
    store(map_call("mapInsert", map, value_as(*index->indices[0], map->type->key)), value);
  } else {
    store(address_of(inner), value);
  }
}

// target op= operand, where a missing operand is 1.
void Body::update(const Expr& target, Operator op, const Expr* operand) {
  hoist(&target);
  hoist(operand);
  const Type* type = target_type(target);
  const auto right_side = [&]() -> Value* {
    if (operand) return right_operand(op, *operand);
    const Type* part = type->is_complex() ? type->part(0) : type;
    Value* one = program.constant(part, part->is_float() ? ir::float_bits(1, part) : 1);
    return type->is_complex() ? compose(type, {one, program.zero(part)}) : one;
  };

  const auto* index = syntax::unparen(&target)->as<syntax::Index>();
  if (!index || !type_of(*index->operand)->is(ir::Kind::map)) {
    Value* address = address_of(target);
    Value* right = right_side();
    store(address, arithmetic(op, load(address, type), right));
    return;
  }
  Value* map = value(*index->operand);
  Value* key = value_as(*index->indices[0], map->type->key);
  Value* right = right_side();
  // An operation that panics must not have added the key, so its check is made first.
  if (type->is_integer()) arithmetic(op, program.zero(type), right);
  Value* address = map_call("mapInsert", map, key);
  store(address, arithmetic(op, load(address, type), right));
}

void Body::return_statement(const syntax::ReturnStmt& statement) {
  const TypeList& result_types = source_function().result_types_;
  Values values;
  if (statement.results.size() == result_types.size()) {
    hoist(statement.results);
    for (const Expr* result : statement.results)
      values.push_back(value_as(*result, result_types[values.size()]));
  } else if (!statement.results.empty()) {
    values = several_values(*statement.results[0]);
  }
  for (size_t i = 0; i < values.size(); ++i) store(result_address(i), assignable(values[i], result_types[i]));
  leave_function();
}

void Body::if_statement(const syntax::IfStmt& statement) {
  this->statement(statement.init);
  ir::Block* then = add_block();
  ir::Block* otherwise = add_block();
  ir::Block* after = statement.otherwise ? add_block() : otherwise;
  condition(*statement.condition, then, otherwise);
  block = then;
  statements(statement.then->statements);
  continue_in(after);
  if (!statement.otherwise) return;
  block = otherwise;
  this->statement(statement.otherwise);
  continue_in(after);
}

ir::Block* Body::label_block(const syntax::Stmt* label) {
  ir::Block*& known = labels_[label];
  if (!known) known = add_block();
  return known;
}

void Body::go_to(syntax::Branch branch, const syntax::Stmt* target) {
  if (branch == syntax::Branch::fallthrough) {
    jump(fallthrough_to_);
    return;
  }
  const bool is_goto = branch == syntax::Branch::goto_;
  if (loop_body_) {
    const syntax::Block& body = *loop_body_->loop->body;
    const bool is_inside = is_goto ? body.position < target->position && target->position < body.closing
                                   : targets_.contains(target);
    if (!is_inside) {
      leave_loop_body([=](Body& outer) { outer.go_to(branch, target); });
      return;
    }
  }
  if (is_goto) {
    jump(label_block(target));
  } else {
    jump(branch == syntax::Branch::break_ ? targets_.at(target).break_to : targets_.at(target).continue_to);
  }
}

void Body::send(const syntax::SendStmt& statement) {
  hoist(statement.channel);
  hoist(statement.value);
  Value* channel = value(*statement.channel);
  call_runtime("chanSend", {channel, outgoing(value_as(*statement.value, channel->type->element))});
}

// The address of a copy of a value that another goroutine will get.
Value* Body::outgoing(Value* value) {
  if (value->type->has_pointers()) emit(Op::escape, types.nothing(), {value});
  return spill(value);
}

}  // namespace vole::lower
