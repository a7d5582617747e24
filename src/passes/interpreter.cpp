#include "passes/interpreter.h"

#include <utility>

#include "analysis/plain_variables.h"

namespace vole::passes {
namespace {

using ir::Instruction;
using ir::Op;

// An initialiser that computes gets so many steps. One that builds a table from a long literal gets more for
// each instruction and each constant byte that it is made of, so that the literal's length is no obstacle.
constexpr uint64_t steps_for_each_run = 2'000'000;
constexpr uint64_t steps_for_each_instruction = 200;
constexpr uint64_t steps_for_each_byte = 200;
constexpr uint64_t bytes_per_step = 64;
constexpr uint32_t deepest_calls = 200;

Datum moved(Datum pointer, uint64_t bytes) {
  pointer.bits = static_cast<uint32_t>(pointer.bits + bytes);
  return pointer;
}

uint64_t number(const Datum& value) {
  if (value.target.object) throw Uncertain();
  return value.bits;
}

}  // namespace

void Interpreter::run(const ir::Function& initializer) {
  ++runs_;
  steps_left_ = steps_for_each_run;
  depth_ = 0;
  goroutine_locals_ = nullptr;
  call(initializer, {});
}

void Interpreter::spend(uint64_t steps) {
  if (steps > steps_left_) throw Uncertain();
  steps_left_ -= steps;
}

const Interpreter::FunctionFacts& Interpreter::enter(const ir::Function& function) {
  const auto [entry, is_new] = facts_.try_emplace(&function);
  FunctionFacts& facts = entry->second;
  if (is_new) facts.is_plain = analysis::find_plain_variables(function);
  if (std::exchange(facts.entered_in_run, runs_) != runs_)
    steps_left_ += steps_for_each_instruction * function.value_count;
  return facts;
}

Datum Interpreter::call(const ir::Function& function, std::vector<Datum> arguments) {
  if (function.is_foreign) return call_foreign(function);
  if (++depth_ > deepest_calls || !function.is_live || arguments.size() != function.parameters.size())
    throw Uncertain();
  const std::vector<bool>& is_plain = enter(function).is_plain;
  std::vector<Datum> values = std::move(arguments);
  values.resize(function.value_count);
  std::vector<Datum> operands;
  for (const ir::Block* block = function.blocks[0];;) {
    for (const Instruction* instruction : block->instructions) {
      spend(1 + (instruction->type->size() / bytes_per_step));
      operands.clear();
      for (const ir::Value* operand : instruction->operands) {
        const ir::Constant* constant = operand->constant();
        operands.push_back(constant ? Datum{constant->bits, {memory_.object_of(constant->symbol)}}
                                    : values[operand->id]);
      }
      Datum& result = values[instruction->id];
      if (is_plain[instruction->id]) memory_.release(result.target.object);
      result = execute(*instruction, operands);
      if (result.target.object && instruction->type->is_integer())
        result.target.object->address_is_number = true;
    }
    const Instruction& last = *block->terminator();
    if (last.op == Op::return_) break;
    block = last.targets[last.op == Op::branch && operands[0].bits == 0 ? 1 : 0];
  }
  for (size_t id = 0; id < values.size(); ++id) {
    if (is_plain[id]) memory_.release(values[id].target.object);
  }
  --depth_;
  return operands.empty() ? Datum() : operands[0];
}

const Bytes& Interpreter::readable(const Datum& pointer) {
  const Object* object = pointer.target.object;
  const ir::Global* unread = object && !object->is_loaded ? object->symbol->global() : nullptr;
  if (unread && unread->read_only) steps_left_ += steps_for_each_byte * unread->size;
  return memory_.readable(pointer);
}

void Interpreter::store(const Datum& pointer, const Datum& value, const ir::Type* type) {
  write(memory_.writable(pointer), pointer.bits, value, type);
  memory_.note_written(pointer, type->size());
}

void Interpreter::move_or_clear(const Instruction& instruction, const std::vector<Datum>& operands) {
  const uint64_t size = number(operands.back());
  spend(size / bytes_per_step);
  if (size == 0) return;
  Bytes& to = memory_.writable(operands[0]);
  if (instruction.op == Op::clear) {
    clear(to, operands[0].bits, size);
  } else {
    copy(to, operands[0].bits, readable(operands[1]), operands[1].bits, size);
    memory_.note_written(operands[0], size);
  }
}

// These two are all that defer needs while nothing panics.
Datum Interpreter::call_foreign(const ir::Function& function) {
  if (function.name == "vole_go_mark") return {};
  if (function.name != "vole_go_locals") throw Uncertain();
  if (!goroutine_locals_)
    goroutine_locals_ = memory_.allocate(function.result->element->size(), function.result->element);
  return {0, {goroutine_locals_}};
}

Datum Interpreter::execute(const Instruction& instruction, std::vector<Datum>& operands) {
  if (instruction.is_volatile) throw Uncertain();
  const auto type_of = [&](size_t operand) { return instruction.operands[operand]->type; };
  switch (instruction.op) {
    case Op::alloc:
      if (instruction.is_scratch) return {};
      return {0, {memory_.allocate(instruction.subject->size(), instruction.subject)}};
    case Op::alloc_bytes: return allocate_bytes(instruction, operands);
    case Op::load:
    case Op::atomic_load: return read(readable(operands[0]), operands[0].bits, instruction.type);
    case Op::store:
    case Op::atomic_store: store(operands[0], operands[1], type_of(1)); return {};
    case Op::move:
    case Op::clear: move_or_clear(instruction, operands); return {};
    case Op::field:
      operands[0].target.is_inner |= instruction.subject->is(ir::Kind::struct_);
      return moved(operands[0], instruction.subject->offset(instruction.index));
    case Op::element: return moved(operands[0], number(operands[1]) * instruction.subject->size());
    case Op::offset: return moved(operands[0], number(operands[1]));
    case Op::atomic_swap:
    case Op::atomic_add:
    case Op::atomic_and:
    case Op::atomic_or:
    case Op::atomic_compare_swap: return atomic(instruction, operands);
    case Op::compose: {
      auto whole = std::make_shared<Bytes>(instruction.type->size());
      for (size_t i = 0; i < operands.size(); ++i)
        write(*whole, instruction.type->offset(i), operands[i], type_of(i));
      return {.aggregate = std::move(whole)};
    }
    case Op::extract:
      if (!operands[0].aggregate) return {};
      return read(*operands[0].aggregate, type_of(0)->offset(instruction.index), instruction.type);
    case Op::expose: memory_.mark_unsafe(operands[0].target.object); [[fallthrough]];
    case Op::reinterpret:
      if (cast_types_.insert(instruction.subject).second)
        program_.unsafe_types.push_back(instruction.subject);
      return operands[0];
    case Op::promote:  // reflect.StructOf needs `all_types`, so no value here is of a type that it made.
    case Op::retype:
    case Op::bind:
    case Op::hide: return operands[0];
    case Op::choose: return operands[operands[0].bits != 0 ? 1 : 2];
    case Op::call: {
      const Object* code = operands[0].target.object;
      if (!code || !code->symbol || !code->symbol->is_function) throw Uncertain();
      return call(*code->symbol->function(), {operands.begin() + 1, operands.end()});
    }
    case Op::method:
    case Op::is_type:
    case Op::implements: return ask_about_type(instruction, operands[0]);
    case Op::check:
      if (operands[0].bits == 0) throw Uncertain();
      return {};
    case Op::reached: return {operands[0].target.object->symbol->is_live ? 1U : 0U};
    case Op::escape:
    case Op::keep:
    case Op::release:
    case Op::jump:
    case Op::branch:
    case Op::return_: return {};
    case Op::assembly:
    case Op::all_types:
    case Op::unreachable: throw Uncertain();
    case Op::convert:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::remainder:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::negate:
    case Op::count_leading_zeros:
    case Op::count_trailing_zeros:
    case Op::shift_left:
    case Op::shift_right:
    case Op::equal:
    case Op::not_equal:
    case Op::less:
    case Op::less_equal:
    case Op::below:
    case Op::below_equal: break;
  }
  return calculate(instruction.op, type_of(0), instruction.type, operands[0], operands.back());
}

Datum Interpreter::allocate_bytes(const Instruction& instruction, const std::vector<Datum>& operands) {
  const uint64_t size = number(operands[0]);
  const ir::Type* element = instruction.subject;
  const bool is_array = element && element->size() > 0;
  Object* object = memory_.allocate(
      size,
      is_array ? program_.types.array_of(element, static_cast<int64_t>(size / element->size())) : nullptr);
  object->layout = operands[1];
  return {0, {object}};
}

Datum Interpreter::atomic(const Instruction& instruction, const std::vector<Datum>& operands) {
  const ir::Type* type = instruction.operands[1]->type;
  Datum result = read(memory_.writable(operands[0]), operands[0].bits, type);
  Datum next = operands.back();
  if (instruction.op == Op::atomic_compare_swap) {
    result = calculate(Op::equal, type, instruction.type, result, operands[1]);
    if (result.bits == 0) return result;
  } else if (instruction.op != Op::atomic_swap) {
    const Op bitwise = instruction.op == Op::atomic_and ? Op::bit_and : Op::bit_or;
    next = calculate(instruction.op == Op::atomic_add ? Op::add : bitwise, type, type, result, next);
  }
  store(operands[0], next, type);
  return result;
}

Datum Interpreter::ask_about_type(const Instruction& instruction, const Datum& descriptor) {
  const Object* object = descriptor.target.object;
  if (!object) return {};
  const ir::Type* type = object->symbol ? object->symbol->global()->described : nullptr;
  if (!type) throw Uncertain();
  if (instruction.op == Op::method) {
    return {0, {memory_.object_of(program_.library->interface_entry(type, instruction.selector->untagged))}};
  }
  const bool holds = instruction.op == Op::is_type
                         ? type == instruction.subject
                         : ir::has_methods(program_.library->method_set(type), instruction.subject);
  return {holds ? 1U : 0U};
}

}  // namespace vole::passes
