// for and range.
#include <algorithm>

#include "lower/body.h"
#include "lower/variable_use.h"
#include "syntax/walk.h"

namespace vole::lower {
namespace {

using ir::Kind;
using ir::Op;
using ir::Value;

constexpr int first_version_with_fresh_variables = 22;

// The states of the body of a loop over a function. The runtime's panicRangeState knows them too.
enum LoopState : uint8_t { ready, running, left, exhausted };

bool contains_function_literal(const syntax::Node& root) {
  bool found = false;
  syntax::walk(root,
               [&](const syntax::Node& node) { return !(found |= node.kind == syntax::Kind::func_lit); });
  return found;
}

bool wants_second_value(const syntax::RangeStmt& loop) {
  if (loop.variables.size() < 2) return false;
  const auto* name = syntax::unparen(loop.variables[1])->as<syntax::Name>();
  return !name || name->text != "_";
}

}  // namespace

// Each iteration has its own variables, but only a closure or a pointer can tell.
std::vector<types::Object*> Body::variables_to_renew(const syntax::ForStmt& loop) {
  const auto* init = loop.init ? loop.init->as<syntax::AssignStmt>() : nullptr;
  if (!init || !init->defines || origin_.file->language_version < first_version_with_fresh_variables)
    return {};
  const bool has_closure = contains_function_literal(loop);
  std::vector<types::Object*> variables;
  for (const Expr* target : init->left) {
    const auto& name = target->to<syntax::Name>();
    if (name.text != "_" && (has_closure || variable_use().addressed.contains(name.object))) {
      variables.push_back(name.object);
    }
  }
  return variables;
}

void Body::for_statement(const syntax::ForStmt& loop) {
  statement(loop.init);
  const std::vector<types::Object*> renewed = variables_to_renew(loop);
  Values carried;
  for (types::Object* variable : renewed)
    carried.push_back(spill(load(variables_[variable], type_of(variable->type))));
  Value* has_run = renewed.empty() ? nullptr : alloc(types.boolean());

  ir::Block* head = add_block();
  ir::Block* body = add_block();
  const Targets targets = targets_[&loop] = {add_block(), add_block()};
  ++loop_depth;
  continue_in(head);
  if (has_run) {  // The post statement works on the new iteration's variables.
    for (size_t i = 0; i < renewed.size(); ++i) {
      Value* fresh = declare(renewed[i]);
      store(fresh, load(carried[i], type_of(renewed[i]->type)));
    }
    when(load(has_run, types.boolean()), [&] { statement(loop.post); });
  }
  if (loop.condition) condition(*loop.condition, body, targets.break_to);
  continue_in(body);
  statements(loop.body->statements);
  continue_in(targets.continue_to);
  if (has_run) {
    for (size_t i = 0; i < renewed.size(); ++i)
      store(carried[i], load(variables_[renewed[i]], type_of(renewed[i]->type)));
    store(has_run, boolean(true));
  } else {
    statement(loop.post);
  }
  jump(head);
  --loop_depth;
  block = targets.break_to;
}

void Body::range_statement(const syntax::RangeStmt& loop) {
  if (loop.defines && origin_.file->language_version < first_version_with_fresh_variables) {
    for (const Expr* target : loop.variables) {
      if (const auto& name = target->to<syntax::Name>(); name.text != "_") declare(name.object);
    }
  }
  const Type* type = type_of(*loop.range);
  const Type* array = type->is(Kind::pointer) ? type->element : type;
  if (array->is(Kind::array) && !wants_second_value(loop)) {  // Only its length is needed.
    const size_t evaluated_before = evaluated_.size();
    hoist(loop.range);
    // With a call inside, the length is no constant, and the expression is evaluated after all.
    if (evaluated_.size() > evaluated_before) operand(*loop.range);
    counted_loop(loop, integer(array->length), nullptr);
    return;
  }

  Value* range = evaluate(*loop.range);
  if (type->is_integer()) {
    counted_loop(loop, range, nullptr);
  } else if (type->is(Kind::slice)) {
    Value* data = extract(range, ir::data_part);
    counted_loop(loop, extract(range, ir::length_part),
                 [&](Value* index) { return load(element(data, type->element, index), type->element); });
  } else if (array->is(Kind::array)) {
    Value* data = type == array ? spill(range) : range;
    counted_loop(loop, integer(array->length), [&](Value* index) {
      check_not_nil(data);
      return load(element(data, array->element, index), array->element);
    });
  } else if (type->is(Kind::string)) {
    Value* offset = alloc(types.integer());
    range_loop(loop, [&](ir::Block* done) {
      Value* index = load(offset, types.integer());
      when(compare(Op::less_equal, extract(range, ir::length_part), index), [&] { jump(done); });
      const Values decoded = split(call_runtime("stringNext", {range, index}));
      store(offset, decoded[1]);
      return Values{index, decoded[0]};
    });
  } else if (type->is(Kind::map)) {
    Value* iterator = alloc(lowerer_.runtime_type("mapIterator"));
    range_loop(loop, [&](ir::Block* done) {
      const Values entry = split(call_runtime("mapNext", {range, iterator}));
      when(is_null(entry[0]), [&] { jump(done); });
      return Values{load(entry[0], type->key),
                    wants_second_value(loop) ? load(entry[1], type->element) : nullptr};
    });
  } else if (type->is(Kind::chan)) {
    range_loop(loop, [&](ir::Block* done) {
      Value* slot = alloc(type->element);
      when(logical_not(call_runtime("chanReceive", {range, slot})), [&] { jump(done); });
      return Values{load(slot, type->element)};
    });
  } else {
    range_over_function(loop, range);
  }
}

// `next` yields the values of one iteration, or jumps to `done`.
void Body::range_loop(const syntax::RangeStmt& loop, const std::function<Values(ir::Block* done)>& next) {
  const Targets targets = targets_[&loop] = {add_block(), add_block()};
  ++loop_depth;
  continue_in(targets.continue_to);
  assign_range_variables(loop, next(targets.break_to));
  statements(loop.body->statements);
  position = loop.position;
  continue_in(targets.continue_to);
  --loop_depth;
  block = targets.break_to;
}

void Body::counted_loop(const syntax::RangeStmt& loop, Value* count,
                        const std::function<Value*(Value*)>& element_at) {
  Value* counter = alloc(count->type);
  range_loop(loop, [&](ir::Block* done) {
    Value* index = load(counter, count->type);
    when(compare(Op::less_equal, count, index), [&] { jump(done); });
    store(counter, binary(Op::add, index, program.constant(count->type, 1)));
    return Values{index, wants_second_value(loop) ? element_at(index) : nullptr};
  });
}

void Body::assign_range_variables(const syntax::RangeStmt& loop, const Values& values) {
  const bool are_shared = loop.defines && origin_.file->language_version < first_version_with_fresh_variables;
  hoist(loop.variables);
  for (const Expr* target : loop.variables) fix_operands(*target);
  for (size_t i = 0; i < loop.variables.size(); ++i) {
    const Expr& target = *loop.variables[i];
    if (!target_type(target)) continue;
    if (are_shared) {
      store(variable_address(*target.to<syntax::Name>().object), values[i]);
    } else {
      assign(target, values[i]);
    }
  }
}

// The body becomes the yield function. To jump out of it, it notes where to go and returns false.
void Body::range_over_function(const syntax::RangeStmt& loop, Value* iterator) {
  LoopBody shared{&loop, alloc(types.integer()), alloc(types.integer()), {}};
  Value* yield = make_closure(iterator->type->parameters[0], "range", [&](Body& inner) {
    inner.is_inside_outer_ = true;
    inner.loop_body_ = &shared;
    inner.function.forbids_heap = function.forbids_heap;
    Value* state = inner.capture(shared.state);
    Value* found = inner.load(state, types.integer());
    inner.check_runtime(inner.compare(Op::equal, found, integer(ready)), "panicRangeState", {found});
    inner.store(state, integer(running));

    const Targets targets = inner.targets_[&loop] = {inner.add_block(), inner.add_block()};
    const auto finish_iteration = [&](LoopState next) {
      inner.store(state, integer(next));
      inner.return_value(program.constant(inner.function.result, next == ready ? 1 : 0));
    };
    inner.assign_range_variables(loop, inner.function.parameters);
    inner.statements(loop.body->statements);
    inner.continue_in(targets.continue_to);
    finish_iteration(ready);
    inner.block = targets.break_to;
    finish_iteration(left);
  });

  position = loop.position;
  invoke(closure_callee(iterator), {yield});
  check_runtime(compare(Op::not_equal, load(shared.state, types.integer()), integer(running)),
                "panicRangeRecovered");
  store(shared.state, integer(exhausted));
  for (size_t i = 0; i < shared.exits.size(); ++i) {
    Value* number = integer(static_cast<int64_t>(i) + 1);
    when(compare(Op::equal, load(shared.exit_number, types.integer()), number),
         [&] { shared.exits[i](*this); });
  }
}

void Body::leave_loop_body(std::function<void(Body&)> then) {
  loop_body_->exits.push_back(std::move(then));
  store(capture(loop_body_->exit_number), integer(std::ssize(loop_body_->exits)));
  jump(targets_.at(loop_body_->loop).break_to);
}

}  // namespace vole::lower
