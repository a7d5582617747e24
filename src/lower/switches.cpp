// switch and select.
#include "lower/body.h"

namespace vole::lower {
namespace {

using ir::Op;
using ir::Value;

const syntax::Unary& receive_of(const syntax::Stmt& communication) {
  const auto* assignment = communication.as<syntax::AssignStmt>();
  const syntax::Expr* expr = assignment ? assignment->right[0] : communication.to<syntax::ExprStmt>().expr;
  return syntax::unparen(expr)->to<syntax::Unary>();
}

}  // namespace

// Tries the cases in order, and returns the block of each clause's body followed by the one after them all.
std::vector<ir::Block*> Body::choose_clause(
    const syntax::Stmt& statement, const std::vector<syntax::CaseClause>& clauses,
    const std::function<void(const Expr&, ir::Block*, ir::Block*)>& test) {
  std::vector<ir::Block*> blocks;
  for (size_t i = 0; i <= clauses.size(); ++i) blocks.push_back(add_block());
  targets_[&statement] = {blocks.back(), nullptr};
  ir::Block* otherwise = blocks.back();
  for (size_t i = 0; i < clauses.size(); ++i) {
    if (clauses[i].values.empty()) otherwise = blocks[i];
    for (const Expr* expr : clauses[i].values) {
      ir::Block* next = add_block();
      position = expr->position;
      test(*expr, blocks[i], next);
      block = next;
    }
  }
  jump(otherwise);
  return blocks;
}

void Body::switch_statement(const syntax::SwitchStmt& statement) {
  this->statement(statement.init);
  Value* subject = statement.subject ? evaluate(*statement.subject) : nullptr;
  const std::vector<ir::Block*> blocks =
      choose_clause(statement, statement.clauses, [&](const Expr& expr, ir::Block* matched, ir::Block* next) {
        if (!subject && type_of(expr)->is(ir::Kind::bool_)) {
          condition(expr, matched, next);
        } else if (is_untyped_nil(expr)) {
          branch(is_nil(subject), matched, next);
        } else {
          branch(equals(subject ? subject : boolean(true), evaluate(expr)), matched, next);
        }
      });
  ir::Block* const outer_fallthrough = fallthrough_to_;
  for (size_t i = 0; i < statement.clauses.size(); ++i) {
    block = blocks[i];
    fallthrough_to_ = blocks[i + 1];
    statements(statement.clauses[i].body);
    continue_in(blocks.back());
  }
  fallthrough_to_ = outer_fallthrough;
  block = blocks.back();
}

void Body::type_switch_statement(const syntax::TypeSwitchStmt& statement) {
  this->statement(statement.init);
  Value* subject = evaluate(*statement.subject);
  const std::vector<ir::Block*> blocks =
      choose_clause(statement, statement.clauses, [&](const Expr& expr, ir::Block* matched, ir::Block* next) {
        branch(is_untyped_nil(expr) ? is_nil(subject) : has_type(subject, type_of(expr)), matched, next);
      });
  for (size_t i = 0; i < statement.clauses.size(); ++i) {
    const syntax::CaseClause& clause = statement.clauses[i];
    block = blocks[i];
    if (clause.variable) {
      Value* slot = declare(clause.variable);
      store(slot, unbox(subject, type_of(clause.variable->type)));
    }
    statements(clause.body);
    continue_in(blocks.back());
  }
  block = blocks.back();
}

void Body::select_statement(const syntax::SelectStmt& statement) {
  const std::vector<syntax::CommClause>& clauses = statement.clauses;
  ir::Block* after = add_block();
  targets_[&statement] = {after, nullptr};
  if (clauses.empty()) {
    call_runtime("blockForever", {});
    unreachable();
    block = after;
    return;
  }
  if (clauses.size() == 1 &&
      !(clauses[0].communication && clauses[0].communication->as<syntax::AssignStmt>())) {
    this->statement(clauses[0].communication);
    statements(clauses[0].body);
    continue_in(after);
    return;
  }

  const Type* case_type = lowerer_.runtime_type("selectCase");
  Values cases;
  std::vector<Operand> received(clauses.size());
  bool blocks = true;
  for (size_t i = 0; i < clauses.size(); ++i) {
    const syntax::Stmt* communication = clauses[i].communication;
    blocks &= communication != nullptr;
    if (!communication) continue;
    const auto* sending = communication->as<syntax::SendStmt>();
    Value* channel = evaluate(sending ? *sending->channel : *receive_of(*communication).operand);
    const Type* type = channel->type->element;
    Value* slot = null();
    if (sending) {
      slot = outgoing(evaluate(*sending->value, type));
    } else if (communication->as<syntax::AssignStmt>()) {
      slot = alloc(type);
      received[i] = {slot, type, true};
    }
    cases.push_back(compose(case_type, {channel, slot, boolean(sending != nullptr)}));
  }
  position = statement.position;
  const Values outcome =
      split(call_runtime("chanSelect", {new_slice(types.slice_of(case_type), cases), boolean(blocks)}));

  int64_t next_case = 0;
  for (size_t i = 0; i < clauses.size(); ++i) {
    const syntax::Stmt* communication = clauses[i].communication;
    when(compare(Op::equal, outcome[0], integer(communication ? next_case++ : -1)), [&] {
      if (received[i].value) {
        const std::vector<Expr*>& targets = communication->to<syntax::AssignStmt>().left;
        hoist(targets);
        assign_all(targets, {read(received[i]), outcome[1]});
      }
      statements(clauses[i].body);
      jump(after);
    });
  }
  unreachable();
  block = after;
}

}  // namespace vole::lower
