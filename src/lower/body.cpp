#include "lower/body.h"

#include <cassert>

#include "lower/variable_use.h"

namespace vole::lower {
namespace {

using ir::Op;
using ir::Value;

constexpr uint64_t largest_captured_copy = 3 * uint64_t{ir::word_size};

bool is_known_address(Value* address) {
  if (const ir::Constant* constant = address->constant()) return !constant->is_zero();
  const ir::Instruction* instruction = address->instruction();
  if (!instruction) return false;
  if (instruction->op == Op::retype || instruction->op == Op::expose || instruction->op == Op::reinterpret)
    return is_known_address(instruction->operands[0]);
  // Whoever calls unsafe.Add answers for its result.
  return instruction->op == Op::alloc || instruction->op == Op::field || instruction->op == Op::bind ||
         instruction->op == Op::offset;
}

}  // namespace

Body::Body(Lowerer& lowerer, ir::Function& function, const Origin& origin, Body* outer)
    : Builder(lowerer.program, function),
      lowerer_(lowerer),
      origin_(origin),
      outer_(outer),
      start_(add_block()) {
  block = start_;
  function.is_runtime = is_runtime();
}

Body::~Body() = default;

Value* Body::call_runtime(std::string_view name, Values arguments) {
  return call(lowerer_.runtime_function(name), std::move(arguments));
}

void Body::check_runtime(Value* condition, std::string_view fault, Values arguments) {
  check(condition, lowerer_.runtime_function(fault), std::move(arguments));
}

void Body::check_not_nil(Value* address) {
  if (is_known_address(address)) return;
  check_runtime(compare(Op::not_equal, address, program.zero(address->type)), "panicNil");
}

Value* Body::is_reached(ir::Function* other) {
  return emit(Op::reached, types.boolean(), {program.address_of(other)});
}

Body::Values Body::split(Value* result) {
  if (!result->type->is(ir::Kind::tuple)) return {result};
  Values parts;
  for (size_t i = 0; i < result->type->part_count(); ++i) parts.push_back(extract(result, i));
  return parts;
}

Value* Body::join(const Values& results) {
  if (results.size() == 1) return results[0];
  TypeList parts;
  for (const Value* result : results) parts.push_back(result->type);
  return compose(types.tuple_of(parts), results);
}

Value* Body::in_entry(const std::function<Value*()>& write) {
  const At at(*this, function.position);
  ir::Block* const saved_block = std::exchange(block, function.blocks[0]);
  const uint16_t saved_depth = std::exchange(loop_depth, 0);
  Value* result = write();
  block = saved_block;
  loop_depth = saved_depth;
  return result;
}

const VariableUse& Body::variable_use() {
  if (outer_) return outer_->variable_use();
  if (!variable_use_) variable_use_ = std::make_unique<VariableUse>(origin_, lowerer_.concrete);
  return *variable_use_;
}

Value* Body::declare(const types::Object* variable) {
  const At at(*this, variable->position);
  return variables_[variable] = alloc(type_of(variable->type), variable->name);
}

Value* Body::variable_address(types::Object& variable) {
  if (variable.package_level) return program.address_of(lowerer_.variable(variable));
  if (const auto known = variables_.find(&variable); known != variables_.end()) return known->second;
  assert(outer_);
  Value* outer_address = outer_->variable_address(variable);
  const Type* type = type_of(variable.type);
  const VariableUse& use = variable_use();
  // A closure may hold a copy of a variable that never changes. The original then need not outlive its
  // function.
  const bool never_changes = !use.assigned.contains(&variable) && !use.addressed.contains(&variable);
  if (!never_changes || type->size() > largest_captured_copy ||
      !program.optimizations.has(ir::Optimization::captures))
    return variables_[&variable] = capture(outer_address);
  Value* copy = capture(outer_address, type);
  return in_entry([&] {
    Value* slot = declare(&variable);
    store(slot, copy);
    return slot;
  });
}

// The outer function's value, as this closure sees it.
Value* Body::capture(Value* outer_value, const Type* pointee) {
  if (!outer_value || (outer_value->constant() && !pointee)) return outer_value;
  Value*& known = captured_[outer_value];
  if (known) return known;
  const Type* type = pointee ? pointee : outer_value->type;
  captures_.push_back({outer_value, pointee});
  closure_fields_.push_back({.name = "v" + std::to_string(captures_.size()), .type = type});
  // Later captures go after this one, so the struct so far gives its place.
  const Type* so_far = types.struct_of(closure_fields_);
  return known = in_entry(
             [&] { return load(field(function.parameters.back(), so_far, captures_.size()), type); });
}

Value* Body::make_closure(const Type* signature, const char* role, const std::function<void(Body&)>& write) {
  TypeList parameters = signature->parameters;
  parameters.push_back(types.address());
  ir::Function* code = program.add_function(function.name + "." + role + std::to_string(++closure_count_),
                                            parameters, types.result_of(signature->results));
  code->position = position;
  code->closure_type = signature->underlying;
  Body inner(lowerer_, *code, origin_, this);
  inner.closure_fields_.push_back({.name = "code", .type = types.address()});
  write(inner);
  inner.finish();
  if (inner.captures_.empty()) return retype(program.address_of(program.static_closure(code)), signature);

  const Type* record = types.struct_of(inner.closure_fields_);
  Value* closure = alloc(record);
  store(field(closure, record, 0), program.address_of(code));
  for (size_t i = 0; i < inner.captures_.size(); ++i) {
    const auto [outer, pointee] = inner.captures_[i];
    store(field(closure, record, i + 1), pointee ? load(outer, pointee) : outer);
  }
  return emit(Op::bind, signature, {closure, program.address_of(code)});
}

Value* Body::function_literal(const syntax::FuncLit& literal) {
  const Type* signature = type_of(literal);
  return make_closure(signature, "func", [&](Body& inner) {
    inner.lower_function(nullptr, *literal.signature, signature, *literal.body);
  });
}

void Body::lower_function(const syntax::Field* receiver, const syntax::FuncType& declared,
                          const Type* signature, const syntax::Block& statements) {
  const auto named = [](const syntax::Field& field) {
    return field.name && field.name->text != "_" ? field.name->object : nullptr;
  };
  in_entry([&] {
    size_t next = 0;
    const auto bind_parameter = [&](const syntax::Field& field) {
      Value* parameter = function.parameters[next++];
      if (!named(field)) return;
      Value* slot = declare(named(field));
      slot->instruction()->index = next;
      store(slot, parameter);
    };
    if (receiver) bind_parameter(*receiver);
    for (const syntax::Field& field : declared.parameters) bind_parameter(field);
    result_types_ = signature->results;
    for (size_t i = 0; i < result_types_.size(); ++i) {
      const types::Object* result = named(declared.results[i]);
      result_slots_.push_back(result ? declare(result) : alloc(result_types_[i]));
    }
    return nullptr;
  });
  exit_ = add_block();
  this->statements(statements.statements);
  position = statements.closing;
  continue_in(exit_);
  write_exit();
}

void Body::lower_initializer(const std::vector<ir::Global*>& variables, const Expr& expr) {
  if (variables.size() == 1) {
    hoist(&expr);
    initialize(program.address_of(variables[0]), expr, variables[0]->type);
  } else {
    const Values values = several_values(expr);
    for (size_t i = 0; i < variables.size(); ++i) {
      store(program.address_of(variables[i]), assignable(values[i], variables[i]->type));
    }
  }
  return_value(nullptr);
}

Value* Body::result_address(size_t index) {
  return is_inside_outer_ ? capture(outer_->result_address(index)) : result_slots_[index];
}

void Body::leave_function() {
  if (loop_body_) {
    leave_loop_body([](Body& outer) { outer.leave_function(); });
  } else {
    jump(exit_);
  }
}

void Body::write_exit() {
  if (defer_frame_) call_runtime("popFrame", {defer_frame_});
  Values results;
  for (size_t i = 0; i < result_slots_.size(); ++i)
    results.push_back(load(result_slots_[i], result_types_[i]));
  return_value(join(results));
}

Value* Body::defer_frame() {
  if (is_inside_outer_) return capture(outer_->defer_frame());
  if (!defer_frame_) defer_frame_ = in_entry([&] { return alloc(lowerer_.runtime_type("deferFrame")); });
  return defer_frame_;
}

Value* Body::claimed_panic() {
  if (is_inside_outer_) return capture(outer_->claimed_panic());
  if (!claimed_panic_) {
    function.address_matters = true;
    claimed_panic_ = in_entry([&] { return call_runtime("claimPanic", {program.address_of(&function)}); });
  }
  return claimed_panic_;
}

void Body::finish() {
  if (is_open()) unreachable();
  position = function.position;
  loop_depth = 0;
  block = function.blocks[0];
  continue_in(add_block());
  if (defer_frame_) call_runtime("pushFrame", {defer_frame_});
  if (may_resume_) {
    when(program_recovers(), [&] {
      // After a recover the function goes on from here, with its registers as they are now.
      const Type* frame = lowerer_.runtime_type("deferFrame");
      Value* point = alloc(lowerer_.runtime_type("resumePoint"));
      store(field(defer_frame_, frame, frame->field_index("resume")), point);
      for (Value* slot : result_slots_) emit(Op::keep, types.nothing(), {slot});
      Value* resumed = call_runtime("markResume", {point});
      when(compare(Op::not_equal, resumed, program.zero(resumed->type)), [&] { jump(exit_); });
    });
  }
  jump(start_);

  for (const ir::Block* each : function.blocks) {
    for (const ir::Instruction* instruction : each->instructions) {
      const Type* type = instruction->op == Op::alloc ? instruction->subject : instruction->type;
      if (type->size() <= ir::largest_object) continue;
      lowerer_.diagnostics.error(instruction->position, "too-large",
                                 "type " + ir::to_string(type) + " is 2 GiB or more");
    }
  }
}

}  // namespace vole::lower
