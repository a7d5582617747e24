// An initialiser may run at build time when the interpreter can finish it without knowing anything of the
// chip, and it keeps clear of all that the earlier ones that were left for start-up could touch.
//
// Those will run after it has already had its effect. So it may not write what they may read, nor read what
// they may write. One that cannot be finished is undone, and left for start-up too.
#include <utility>

#include "passes/interpreter.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Op;

class Evaluation {
 public:
  explicit Evaluation(ir::Program& program)
      : program_(program), memory_(program), interpreter_(program, memory_) {}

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
      object->is_being_initialized = true;
    }
    bool is_done = true;
    memory_.begin_step();
    try {
      interpreter_.run(*step.function);
      for (const auto& [object, exposure] : own) refuse_zeros_in_section(*object);
    } catch (const Uncertain&) {
      memory_.undo_step();
      is_done = false;
      expose(*memory_.object_of(step.function), Exposure::written);
    }
    for (const auto& [object, exposure] : own) {
      object->is_being_initialized = false;
      expose(*object, exposure);
    }
    spread();
    memory_.drop_garbage();
    return is_done;
  }

  // Start-up may leave a section as it finds it. The linker reports a first value that would be lost so, but
  // it cannot tell zeros from no value.
  void refuse_zeros_in_section(Object& variable) {
    const bool is_zero = variable.content.bytes.find_first_not_of('\0') == std::string::npos &&
                         memory_.pointees(variable).empty();
    if (is_zero && !variable.symbol->section.empty() && !is_in_flash(*variable.symbol)) throw Uncertain();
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
        if (instruction->op == Op::method)
          expose_code(program_.dispatch.at(instruction->selector->untagged).targets);
        for (size_t i = 0; i < instruction->operands.size(); ++i) {
          const ir::Constant* constant = instruction->operands[i]->constant();
          if (!constant || !constant->symbol || instruction->use(i) == ir::Use::named) continue;
          expose(*memory_.object_of(constant->symbol),
                 instruction->use(i) == ir::Use::read ? Exposure::read : Exposure::written);
        }
      }
    }
  }

  ir::Program& program_;
  StaticMemory memory_;
  Interpreter interpreter_;
  std::vector<Object*> pending_;
};

}  // namespace

bool is_in_flash(const ir::Symbol& symbol) {
  return symbol.section.starts_with(".rodata") || symbol.section.starts_with(".text");
}

void evaluate_initializers(ir::Program& program) { Evaluation(program).run(); }

}  // namespace vole::passes
