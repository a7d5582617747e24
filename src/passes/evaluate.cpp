// Runs initialisers at build time, in order. One that cannot be finished is undone and left for start-up,
// where it will run after later ones have already had their effect. So whatever it could touch is then closed
// to those: they may not write what it may read, nor read what it may write.
#include <utility>
#include "passes/interpreter.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Op;

class Evaluation {
 public:
  explicit Evaluation(ir::Program& program) : program_(program), memory_(program) {}

  void run() {
    std::vector<ir::Initializer> left;
    for (ir::Initializer& step : program_.initializers) {
      if (!try_step(step)) left.push_back(std::move(step));
    }
    program_.initializers = std::move(left);
    memory_.save();
  }

 private:
  bool try_step(const ir::Initializer& step) {
    // The order of initialisation says that nothing earlier uses the step's own variables, even where the
    // rough search below could not rule it out.
    std::vector<std::pair<Object*, Exposure>> own;
    for (ir::Global* variable : step.variables) {
      Object* object = memory_.object_of(variable);
      own.emplace_back(object, std::exchange(object->exposure, Exposure::none));
    }
    bool is_done = true;
    memory_.begin_step();
    try {
      Interpreter(program_, memory_).call(*step.function, {});
    } catch (const Uncertain&) {
      memory_.undo_step();
      is_done = false;
      expose(*memory_.object_of(step.function), Exposure::written);
    }
    for (const auto& [object, exposure] : own) expose(*object, exposure);
    spread();
    return is_done;
  }

  void expose(Object& object, Exposure exposure) {
    const ir::Global* global = object.symbol ? object.symbol->global() : nullptr;
    if (global && global->read_only) exposure = std::min(exposure, Exposure::read);
    if (exposure <= object.exposure) return;
    if (std::exchange(object.exposure, exposure) == Exposure::none) pending_.push_back(&object);
  }

  void spread() {
    while (!pending_.empty()) {
      Object& object = *pending_.back();
      pending_.pop_back();
      if (object.symbol && object.symbol->is_function) {
        expose_uses(*object.symbol->function());
      } else {
        for (Object* pointee : memory_.pointees(object)) expose(*pointee, Exposure::written);
      }
    }
  }

  void expose_uses(const ir::Function& function) {
    const auto expose_code = [&](const std::vector<ir::Function*>& functions) {
      for (ir::Function* each : functions) expose(*memory_.object_of(each), Exposure::written);
    };
    if (function.is_foreign) expose_code(program_.exports);
    if (!function.is_live) return;
    for (const ir::Block* block : function.blocks) {
      for (const ir::Instruction* instruction : block->instructions) {
        if (instruction->op == Op::reached) continue;
        if (instruction->op == Op::method) expose_code(program_.dispatch.at(instruction->selector).targets);
        for (const ir::Value* operand : instruction->operands) {
          const ir::Constant* constant = operand->constant();
          if (!constant || !constant->symbol) continue;
          expose(*memory_.object_of(constant->symbol),
                 instruction->op == Op::load ? Exposure::read : Exposure::written);
        }
      }
    }
  }

  ir::Program& program_;
  StaticMemory memory_;
  std::vector<Object*> pending_;
};

}  // namespace

void evaluate_initializers(ir::Program& program) { Evaluation(program).run(); }

}  // namespace vole::passes
