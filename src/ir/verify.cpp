#include "ir/verify.h"

#include <algorithm>

#include "ir/control_flow.h"
#include "ir/print.h"
#include "ir/program.h"

namespace vole::ir {
namespace {

// Whether the code generator can pass a value of one type where the other is expected.
bool are_alike(const Type* a, const Type* b) {
  if (a == b) return true;
  return a->size() == b->size() && a->lives_in_memory() == b->lives_in_memory() &&
         a->is_float() == b->is_float();
}

bool needs_address(Use use) {
  switch (use) {
    case Use::read:
    case Use::written:
    case Use::updated:
    case Use::exposed:
    case Use::reinterpreted:
    case Use::hidden:
    case Use::enclosed:
    case Use::bound:
    case Use::called:
    case Use::kept:
    case Use::named: return true;
    case Use::inspected:
    case Use::stored:
    case Use::forwarded:
    case Use::argument:
    case Use::returned:
    case Use::pinned:
    case Use::released:
    case Use::surrendered: break;
  }
  return false;
}

bool names_function(const Value* value) {
  const Constant* constant = value->constant();
  return constant && constant->symbol && constant->symbol->is_function;
}

class FunctionVerifier {
 public:
  FunctionVerifier(const Program& program, const Function& function, std::vector<std::string>& problems)
      : program_(program), function_(function), problems_(problems), homes_(function.value_count) {}

  void run() {
    if (!check_blocks()) return;
    const Dominators dominators(function_);
    const std::vector<bool> in_cycle = find_blocks_in_cycles(function_);
    for (const Value* parameter : function_.parameters)
      homes_[parameter->id] = {parameter, function_.blocks[0]};
    for (const Block* block : function_.blocks) {
      for (const Instruction* instruction : block->instructions) {
        current_ = instruction;
        if (!require(operation(instruction->op).takes(instruction->operands.size()),
                     "wrong number of operands"))
          continue;
        for (size_t i = 0; i < instruction->operands.size(); ++i) check_operand(i, *block, dominators);
        check_types(*instruction);
        if (instruction->op == Op::alloc && in_cycle[block->id])
          require(instruction->loop_depth > 0, "it is in a loop, but its depth is 0");
        if (require(instruction->id < homes_.size() && !homes_[instruction->id].value,
                    "its id is not its own"))
          homes_[instruction->id] = {instruction, block};
      }
    }
  }

 private:
  struct Home {
    const Value* value = nullptr;
    const Block* block = nullptr;
  };

  bool require(bool holds, std::string_view problem) {
    if (!holds)
      problems_.push_back(function_.name + ": " + (current_ ? print(*current_) + ": " : "") +
                          std::string(problem));
    return holds;
  }

  bool check_blocks() {
    const size_t known_problems = problems_.size();
    if (!require(!function_.blocks.empty(), "it has no body")) return false;
    std::vector<const Block*> own(function_.block_count);
    for (const Block* block : function_.blocks) own.at(block->id) = block;
    std::vector<bool> is_entered(function_.block_count);
    is_entered[function_.blocks[0]->id] = true;
    for (const Block* block : function_.blocks) {
      current_ = nullptr;
      require(is_entered[block->id], "no earlier block leads to b" + std::to_string(block->id));
      if (!require(!block->instructions.empty(), "a block is empty")) continue;
      for (const Instruction* instruction : block->instructions) {
        current_ = instruction;
        require((instruction->effect() == Effect::ends_block) == (instruction == block->terminator()),
                "a block must have one terminator, at its end");
      }
      const size_t wanted = current_->op == Op::branch ? 2 : current_->op == Op::jump ? 1 : 0;
      for (size_t i = 0; i < current_->targets.size(); ++i) {
        const Block* target = current_->targets[i];
        if (!require((target != nullptr) == (i < wanted), "wrong number of targets") || !target) continue;
        if (require(target->id < own.size() && own[target->id] == target && target != function_.blocks[0],
                    "its target is the entry, or not in the function")) {
          is_entered[target->id] = true;
        }
      }
    }
    return problems_.size() == known_problems;
  }

  void check_operand(size_t index, const Block& block, const Dominators& dominators) {
    const Value* operand = current_->operands[index];
    const Use use = current_->use(index);
    require(!needs_address(use) || operand->type->is_address(), "an operand must be an address");
    if (const Constant* constant = operand->constant()) {
      require(!constant->symbol || constant->symbol->is_live || use == Use::named, "it uses a dead symbol");
      require(operand->type->is_scalar() || constant->is_zero(), "a constant aggregate must be zero");
      return;
    }
    if (use == Use::released) return;  // Room may be released on a way that never made use of it.
    const Home home = operand->id < homes_.size() ? homes_[operand->id] : Home();
    require(home.value == operand && dominators.dominates(*home.block, block),
            "an operand is not defined on every way here");
  }

  void check_call(const Instruction& call) {
    const std::span<Value* const> arguments = call.arguments();
    if (const Function* callee = call.callee()) {
      require(std::ranges::equal(arguments, callee->parameters, are_alike, &Value::type, &Value::type),
              "the arguments do not fit the parameters");
      require(call.op == Op::check || are_alike(call.type, callee->result), "the result does not fit");
    } else if (call.subject) {
      require(!arguments.empty() && std::ranges::equal(arguments.first(arguments.size() - 1),
                                                       call.subject->parameters, are_alike, &Value::type),
              "the arguments do not fit the func type");
    }
  }

  void check_types(const Instruction& instruction) {
    const std::vector<Value*>& operands = instruction.operands;
    const Type* result = instruction.type;
    const Type* first = operands.empty() ? nullptr : operands[0]->type;
    const Type* subject = instruction.subject;
    const auto fits = [&](bool holds) { require(holds, "the types do not fit the operation"); };
    switch (instruction.op) {
      case Op::alloc:
      case Op::expose:
      case Op::reinterpret: fits(subject && result->is_address()); break;
      case Op::alloc_bytes: fits(first->is_integer() && result->is_address()); break;
      case Op::move:
      case Op::clear: fits(operands.back()->type->is_integer()); break;
      case Op::field:
        fits(first->is_address() && subject && instruction.index < subject->part_count());
        break;
      case Op::element: fits(subject != nullptr); [[fallthrough]];
      case Op::offset: fits(first->is_address() && operands[1]->type->is_integer()); break;
      case Op::atomic_load: fits(result->is_scalar()); break;
      case Op::atomic_store:
      case Op::atomic_swap:
      case Op::atomic_add:
      case Op::atomic_and:
      case Op::atomic_or:
      case Op::atomic_compare_swap: fits(operands.back()->type->is_scalar()); break;
      case Op::compose:
        fits(operands.size() == result->part_count());
        for (size_t i = 0; i < std::min(operands.size(), result->part_count()); ++i)
          fits(are_alike(operands[i]->type, result->part(i)));
        break;
      case Op::extract:
        fits(instruction.index < first->part_count() && are_alike(first->part(instruction.index), result));
        break;
      // A pointer becomes a number only by `convert`, where the passes look for it.
      case Op::retype:
        fits(are_alike(first, result) && first->has_pointers() == result->has_pointers());
        break;
      case Op::convert: fits(first->is_scalar() && result->is_scalar()); break;
      case Op::choose:
        fits(first->is(Kind::bool_) && result->is_scalar() && are_alike(operands[1]->type, result) &&
             are_alike(operands[2]->type, result));
        break;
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
        fits(result->is_scalar() && are_alike(first, result) && are_alike(operands.back()->type, result));
        break;
      case Op::shift_left:
      case Op::shift_right:
        fits(result->is_integer() && are_alike(first, result) && operands[1]->type->is_integer());
        break;
      case Op::equal:
      case Op::not_equal:
      case Op::less:
      case Op::less_equal:
      case Op::below:
      case Op::below_equal:
        fits(result->is(Kind::bool_) && first->is_scalar() && are_alike(first, operands[1]->type));
        break;
      case Op::check: fits(first->is(Kind::bool_) && instruction.callee()); [[fallthrough]];
      case Op::call: check_call(instruction); break;
      case Op::bind:
      case Op::reached: fits(names_function(operands.back())); break;
      case Op::promote: fits(first->is(Kind::interface) && result == first); break;
      case Op::method:
        require(instruction.selector && program_.dispatch.contains(instruction.selector->untagged),
                "calls of this method are not planned");
        break;
      case Op::is_type: fits(subject != nullptr); break;
      case Op::implements:
        require(program_.implementers.contains(subject), "this assertion is not planned");
        break;
      case Op::release: {
        const Instruction* alloc = made_by(operands[0], Op::alloc);
        require(alloc ? alloc->on_stack : owns_memory(*operands[0]), "its operand has no room in the frame");
        break;
      }
      case Op::branch: fits(first->is(Kind::bool_)); break;
      case Op::return_:
        fits(operands.size() <= 1 && are_alike(first ? first : program_.types.nothing(), function_.result));
        break;
      case Op::load:
      case Op::store:
      case Op::assembly:
      case Op::all_types:
      case Op::escape:
      case Op::hide:
      case Op::keep:
      case Op::jump:
      case Op::unreachable: break;
    }
    check_constant_write(instruction);
  }

  void check_constant_write(const Instruction& instruction) {
    Value* address = instruction.written_address();
    const Constant* base = address ? base_of(address)->constant() : nullptr;
    const Global* global = base && base->symbol ? base->symbol->global() : nullptr;
    require(!global || !global->read_only, "it writes to data in flash");
  }

  const Program& program_;
  const Function& function_;
  std::vector<std::string>& problems_;
  std::vector<Home> homes_;  // By id, for the values that have been passed.
  const Instruction* current_ = nullptr;
};

void verify(const Global& global, std::vector<std::string>& problems) {
  if (global.data.bytes.size() > global.size) problems.push_back(global.name + ": its data is too long");
  for (const auto& [offset, pointee] : global.data.pointers) {
    if (offset % word_size != 0 || offset + word_size > global.size)
      problems.push_back(global.name + ": a pointer is out of place");
    if (!pointee.symbol->is_live)
      problems.push_back(global.name + ": it points to dead " + pointee.symbol->name);
  }
}

}  // namespace

std::vector<std::string> verify(const Program& program) {
  std::vector<std::string> problems;
  for (const Global* global : program.live_globals) {
    // A descriptor's own tables are part of it, and not live by themselves.
    if (!global->described) verify(*global, problems);
  }
  for (const Function* function : program.live_functions) {
    if (!function->is_foreign) FunctionVerifier(program, *function, problems).run();
  }
  return problems;
}

}  // namespace vole::ir
