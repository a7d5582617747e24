// Code and data may be left out when no chain of these rules leads to them from main, an export, or an
// initialiser that has effects. It is one fixpoint over functions, data, types and methods:
//
//   - a method is live when its type has a live descriptor and live code calls that method on an interface;
//   - a field of the descriptors is filled, and what it points to is live, when live code selects it;
//   - the block behind a type assertion is live when a live type can satisfy it;
//   - the block behind a test of reflect's Kind is live when a live type has that kind;
//   - fmt's code for a rare verb is live when a format may hold that verb;
//   - an initialiser without effects is live when its variable is.
#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "ir/control_flow.h"
#include "passes/descriptors.h"
#include "passes/dispatch.h"
#include "passes/format_verbs.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Block;
using ir::Function;
using ir::Global;
using ir::Instruction;
using ir::Op;
using ir::Type;

bool is_reflects(const Type* type) {
  return (type->is(ir::Kind::pointer) ? type->element : type)->package == "reflect";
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
    for (const Guarded& guarded : guarded_) never_take(*guarded.branch, guarded.side);
    for (Function* function : program_.live_functions) {
      if (!function->is_foreign) ir::order_blocks(*function);
    }
    const std::unordered_map<const Type*, uint16_t> ids = plan_dispatch(program_, use_);
    for (const Type* type : use_.types) descriptors_.write(type, ids.contains(type) ? ids.at(type) : 0);
  }

 private:
  struct Guarded {
    Function* function;
    Instruction* branch;
    size_t side;  // The target that is not known to be live.
    std::function<bool()> may_be_taken;
  };

  void mark(ir::Symbol* symbol) {
    if (symbol && symbol->is_function) verbs_.note_unknown_caller(symbol);
    mark_called(symbol);
  }

  void mark_called(ir::Symbol* symbol) {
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
    verbs_.update();
    std::erase_if(guarded_, [&](const Guarded& guarded) {
      if (!guarded.may_be_taken()) return false;
      mark(guarded.function, guarded.branch->targets[guarded.side]);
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
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      const ir::Constant* constant = instruction.operands[i]->constant();
      if (!constant || instruction.use(i) == ir::Use::named) continue;
      if (instruction.use(i) == ir::Use::called && instruction.callee()) {
        mark_called(instruction.callee());
        verbs_.note_call(*function, instruction);
      } else {
        mark(constant->symbol);
      }
    }
    if (instruction.op == Op::branch) {
      scan_branch(function, instruction);
    } else {
      for (Block* target : instruction.targets) {
        if (target) mark(function, target);
      }
    }
    switch (instruction.op) {
      case Op::field:
        descriptors_are_stale_ |= descriptors_.note_field(instruction.subject, instruction.index);
        break;
      case Op::load: descriptors_are_stale_ |= descriptors_.note_whole(instruction.type); break;
      case Op::method: add_call(instruction.selector->untagged); break;
      case Op::all_types: lists_all_types_ = true; break;
      case Op::is_type:
        if (instruction.subject->name.empty()) asserted_literals_.push_back(instruction.subject);
        break;
      case Op::implements:
        if (asserted_.insert(instruction.subject).second) use_.asserted.push_back(instruction.subject);
        break;
      default: break;  // The rest know nothing of descriptors.
    }
  }

  void scan_branch(Function* function, Instruction& branch) {
    Instruction* condition = branch.operands[0]->instruction();
    const size_t side = condition && condition->op == Op::not_equal ? 1 : 0;
    mark(function, branch.targets[1 - side]);
    if (std::function<bool()> guard = condition ? guard_of(*function, *condition) : nullptr) {
      guarded_.push_back({function, &branch, side, std::move(guard)});
    } else {
      mark(function, branch.targets[side]);
    }
  }

  // For a condition that depends on the whole program: whether it may hold, by what has been found so far.
  std::function<bool()> guard_of(const Function& function, Instruction& condition) {
    if (condition.op == Op::reached)
      return [&condition] { return condition.operands[0]->constant()->symbol->is_live; };
    if (const std::optional<char> verb = FormatVerbs::tested_by(function, condition)) {
      if (!program_.optimizations.has(ir::Optimization::format_verbs) || !program_.library->has_known_fmt())
        return nullptr;
      return [this, verb] { return verbs_.may_occur(*verb); };
    }
    if (!program_.optimizations.has(ir::Optimization::branches)) return nullptr;
    if (condition.op == Op::load) {  // As in `if x, ok := y.(T); ok`.
      const std::vector<ir::Value*> sources = locals_.sources(function, &condition);
      Instruction* stored = sources.size() == 1 ? sources[0]->instruction() : nullptr;
      if (stored && (stored->op == Op::is_type || stored->op == Op::implements))
        return guard_of(function, *stored);
    }
    const Type* subject = condition.subject;
    switch (condition.op) {
      case Op::implements: return [this, subject] { return !implementers(program_, use_, subject).empty(); };
      case Op::is_type:
        return [this, subject] {
          const Global* descriptor = program_.find_descriptor(subject);
          return descriptor && descriptor->is_live;
        };
      case Op::equal:
      case Op::not_equal: return kind_guard(function, condition);
      default: return nullptr;
    }
  }

  // A descriptor that reflect makes at run time copies its kind from a live one, so that holds for it too.
  std::function<bool()> kind_guard(const Function& function, const Instruction& comparison) {
    const ir::Constant* wanted = comparison.operands[1]->constant();
    if (!wanted || wanted->is_zero() || wanted->type->name != "Kind" || wanted->type->package != "reflect")
      return nullptr;
    const ir::Selector* method = nullptr;
    for (ir::Value* source : locals_.sources(function, comparison.operands[0])) {
      const Instruction* call = ir::made_by(source, Op::call);
      if (!call) return nullptr;
      if (call->callee() && call->callee()->name == "reflect.Value.Kind") continue;
      const Instruction* dispatch = ir::made_by(call->operands[0], Op::method);
      if (!dispatch || dispatch->selector->name != "Kind" || (method && method != dispatch->selector))
        return nullptr;
      method = dispatch->selector;
    }
    return [this, method, kind = wanted->bits] {
      return live_kinds_.contains(kind) ||
             (method && !std::ranges::all_of(use_.types_with[method], is_reflects));
    };
  }

  static void never_take(Instruction& branch, size_t side) {
    branch.op = Op::jump;
    branch.operands.clear();
    branch.targets = {branch.targets[1 - side], nullptr};
  }

  void write_descriptor(const Type* type) {
    for (const Global* table : descriptors_.write(type)) {
      for (const auto& [offset, pointee] : table->data.pointers) mark(pointee.symbol);
    }
  }

  void add_type(const Type* type) {
    use_.types.push_back(type);
    live_kinds_.insert(static_cast<uint64_t>(type->kind));
    write_descriptor(type);
    if (type->is(ir::Kind::interface)) {
      use_.interfaces.push_back(type);
      return;
    }
    for (const ir::Selector* declared : program_.library->method_set(type)) {
      const ir::Selector* method = declared->untagged;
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
  std::set<uint64_t> live_kinds_;
  analysis::LocalValues locals_;
  FormatVerbs verbs_{locals_};
  std::vector<Guarded> guarded_;
  bool descriptors_are_stale_ = false;
  bool lists_all_types_ = false;
};

}  // namespace

void find_reachable(ir::Program& program, Diagnostics& diagnostics) {
  Reachability(program, diagnostics).run();
}

}  // namespace vole::passes
