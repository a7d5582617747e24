// What a program can reach is one fixpoint over functions, data, types and methods:
//
//   - a method is live when its type has a live descriptor and live code calls that method on an interface;
//   - a field of the descriptors is filled, and what it points to is live, when live code selects it;
//   - the block behind a type assertion is live when a live type can satisfy it;
//   - an initialiser without effects is live when its variable is.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "passes/descriptors.h"
#include "passes/dispatch.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Block;
using ir::Function;
using ir::Global;
using ir::Instruction;
using ir::Op;
using ir::Type;

bool is_question(const Instruction* instruction) {
  return instruction && (instruction->op == Op::reached || instruction->op == Op::is_type ||
                         instruction->op == Op::implements);
}

// Keeps the blocks that can run, each after those that must run before it.
void order_blocks(Function& function) {
  std::vector<bool> seen(function.block_count);
  std::vector<std::pair<Block*, size_t>> path = {{function.blocks[0], 2}};
  seen[function.blocks[0]->id] = true;
  function.blocks.clear();
  while (!path.empty()) {
    auto& [block, targets_left] = path.back();
    if (targets_left == 0) {
      function.blocks.push_back(block);
      path.pop_back();
    } else if (Block* next = block->terminator()->targets[--targets_left]; next && !seen[next->id]) {
      seen[next->id] = true;
      path.emplace_back(next, 2);
    }
  }
  std::ranges::reverse(function.blocks);
}

class Reachability {
 public:
  Reachability(ir::Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), descriptors_(program) {}

  void run() {
    for (Function* function : std::exchange(program_.live_functions, {})) function->is_live = false;
    for (Global* global : std::exchange(program_.live_globals, {})) global->is_live = false;
    for (const ir::Initializer& step : program_.initializers) {
      if (!step.only_sets_variables) mark(step.function);
      for (const Global* variable : step.variables) initializer_of_[variable] = step.function;
    }
    mark(program_.main);
    for (Function* exported : program_.exports) mark(exported);

    do {
      drain();
      if (diagnostics_.has_errors()) return;
      revisit();
    } while (!unscanned_symbols_.empty() || !unscanned_blocks_.empty());

    std::erase_if(program_.initializers, [](const ir::Initializer& step) { return !step.function->is_live; });
    for (const Guarded& guarded : guarded_) never_take(*guarded.branch);
    for (Function* function : program_.live_functions) {
      if (!function->is_foreign) order_blocks(*function);
    }
    const std::unordered_map<const Type*, uint16_t> ids = plan_dispatch(program_, use_);
    for (const Type* type : use_.types) descriptors_.write(type, ids.contains(type) ? ids.at(type) : 0);
  }

 private:
  struct Guarded {
    Function* function;
    Instruction* branch;
  };

  void mark(ir::Symbol* symbol) {
    if (!symbol || symbol->is_live) return;
    symbol->is_live = true;
    unscanned_symbols_.push_back(symbol);
  }

  void mark(Function* function, Block* block) {
    if (live_blocks_.insert(block).second) unscanned_blocks_.emplace_back(function, block);
  }

  void drain() {
    while (!unscanned_symbols_.empty() || !unscanned_blocks_.empty()) {
      if (!unscanned_blocks_.empty()) {
        const auto [function, block] = unscanned_blocks_.back();
        unscanned_blocks_.pop_back();
        for (Instruction* instruction : block->instructions) scan(function, *instruction);
        continue;
      }
      ir::Symbol* symbol = unscanned_symbols_.back();
      unscanned_symbols_.pop_back();
      if (Function* function = symbol->function()) {
        scan(*function);
      } else {
        scan(*symbol->global());
      }
    }
  }

  // Goes over the decisions that what has been found since may change.
  void revisit() {
    if (std::exchange(descriptors_are_stale_, false)) {
      for (const Type* type : use_.types) write_descriptor(type);
    }
    // reflect can make a type that no code mentions but an assertion, and must then find this descriptor.
    if (lists_all_types_ || descriptors_.is_used("Uncommon", "PointerTo")) {
      for (const Type* type : std::exchange(asserted_literals_, {})) mark(program_.descriptor(type));
    }
    std::erase_if(guarded_, [&](const Guarded& guarded) {
      if (!may_hold(*guarded.branch->operands[0]->instruction())) return false;
      mark(guarded.function, guarded.branch->targets[0]);
      return true;
    });
  }

  void scan(Function& function) {
    program_.live_functions.push_back(&function);
    function.ensure_lowered();
    if (!function.blocks.empty()) {
      mark(&function, function.blocks[0]);
    } else if (!function.is_foreign && !diagnostics_.has_errors()) {
      diagnostics_.error(function.position, "no-definition",
                         "function " + function.name + " is needed, but has no body for this target");
    }
  }

  void scan(Global& global) {
    program_.live_globals.push_back(&global);
    if (const auto step = initializer_of_.find(&global); step != initializer_of_.end()) mark(step->second);
    if (global.described) {
      add_type(global.described);
    } else {
      for (const auto& [offset, pointee] : global.data.pointers) mark(pointee.symbol);
    }
  }

  void scan(Function* function, Instruction& instruction) {
    if (instruction.op == Op::reached) return;
    for (const ir::Value* operand : instruction.operands) {
      if (const ir::Constant* constant = operand->constant()) mark(constant->symbol);
    }
    switch (instruction.op) {
      case Op::field:
        descriptors_are_stale_ |= descriptors_.note_field(instruction.subject, instruction.index);
        break;
      case Op::load: descriptors_are_stale_ |= descriptors_.note_whole(instruction.type); break;
      case Op::method: add_call(instruction.selector); break;
      case Op::all_types: lists_all_types_ = true; break;
      case Op::is_type:
        if (instruction.subject->name.empty()) asserted_literals_.push_back(instruction.subject);
        break;
      case Op::implements:
        if (asserted_.insert(instruction.subject).second) use_.asserted.push_back(instruction.subject);
        break;
      case Op::jump: mark(function, instruction.targets[0]); break;
      case Op::branch:
        mark(function, instruction.targets[1]);
        if (is_question(instruction.operands[0]->instruction())) {
          guarded_.push_back({function, &instruction});
        } else {
          mark(function, instruction.targets[0]);
        }
        break;
      default: break;
    }
  }

  bool may_hold(const Instruction& question) {
    if (question.op == Op::reached) return question.operands[0]->constant()->symbol->is_live;
    if (question.op == Op::implements) return !implementers(program_, use_, question.subject).empty();
    const Global* descriptor = program_.find_descriptor(question.subject);
    return descriptor && descriptor->is_live;
  }

  static void never_take(Instruction& branch) {
    branch.op = Op::jump;
    branch.operands.clear();
    branch.targets = {branch.targets[1], nullptr};
  }

  void write_descriptor(const Type* type) {
    for (const Global* table : descriptors_.write(type)) {
      for (const auto& [offset, pointee] : table->data.pointers) mark(pointee.symbol);
    }
  }

  void add_type(const Type* type) {
    use_.types.push_back(type);
    write_descriptor(type);
    if (type->is(ir::Kind::interface)) return;
    for (const ir::Selector* method : program_.library->method_set(type)) {
      use_.types_with[method].push_back(type);
      if (called_.contains(method)) mark(program_.library->interface_entry(type, method));
    }
  }

  void add_call(const ir::Selector* method) {
    if (!called_.insert(method).second) return;
    use_.called.push_back(method);
    for (const Type* type : use_.types_with[method]) mark(program_.library->interface_entry(type, method));
  }

  ir::Program& program_;
  Diagnostics& diagnostics_;
  Descriptors descriptors_;
  InterfaceUse use_;
  std::vector<ir::Symbol*> unscanned_symbols_;
  std::vector<std::pair<Function*, Block*>> unscanned_blocks_;
  std::unordered_set<const Block*> live_blocks_;
  std::unordered_map<const Global*, Function*> initializer_of_;
  std::unordered_set<const ir::Selector*> called_;
  std::unordered_set<const Type*> asserted_;
  std::vector<const Type*> asserted_literals_;
  std::vector<Guarded> guarded_;  // Branches whose first target is not known to be live.
  bool descriptors_are_stale_ = false;
  bool lists_all_types_ = false;
};

}  // namespace

void find_reachable(ir::Program& program, Diagnostics& diagnostics) {
  Reachability(program, diagnostics).run();
}

}  // namespace vole::passes
