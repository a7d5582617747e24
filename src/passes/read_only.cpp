// Finds the data that nothing writes after build time.
//
// A global whose address gets to no write is plainly such. Where that cannot be followed, types decide: safe
// Go writes to a T only through a pointer to T, an element of a slice or array of T, or a pointer to one of
// T's fields. If no reachable code does any of that, no T changes. Anything that package unsafe, reflect or C
// could get hold of counts as written.
#include <unordered_set>

#include "passes/passes.h"
#include "passes/write_flow.h"

namespace vole::passes {
namespace {

using ir::Instruction;
using ir::Kind;
using ir::Op;
using ir::Type;
using ir::Value;

const Type* without_arrays(const Type* type) {
  while (type->is(Kind::array)) type = type->element;
  return type->underlying;
}

// An address, followed back through fields and elements.
struct Path {
  Value* root = nullptr;
  const Type* outermost = nullptr;
  bool enters_struct = false;
};

bool is_step(const Instruction* instruction) {
  return instruction && (instruction->op == Op::field || instruction->op == Op::element);
}

Path trace(Value* address) {
  Path path{address};
  for (const Instruction* step = address->instruction(); is_step(step); step = path.root->instruction()) {
    path.root = step->operands[0];
    path.outermost = step->subject;
    path.enters_struct |= step->op == Op::field && step->subject->is(Kind::struct_);
  }
  return path;
}

class Writes {
 public:
  explicit Writes(ir::Program& program) : program_(program) {}

  void run() {
    bool has_reflect = false;
    for (const ir::Function* function : program_.live_functions) {
      has_reflect |=
          function->name.starts_with("reflect.") || function->name.starts_with("internal/reflectlite.");
      if (!function->exported_as.empty()) give_away(function->result);
      for (const ir::Block* block : function->blocks) {
        for (const Instruction* instruction : block->instructions) scan(*instruction);
      }
    }
    for (const ir::Global* global : program_.live_globals) {
      if (global->described && has_reflect) give_away(global->described);
      if (global->is_foreign || global->has_inner_pointers) give_away(global->type);
    }
    for (ir::Global* global : program_.live_globals) global->read_only |= is_never_written(*global);
  }

 private:
  bool is_never_written(const ir::Global& global) const {
    if (global.is_foreign || !global.section.empty() || written_.contains(&global)) return false;
    // Zeros are cheaper in RAM than in flash, and LLVM folds a small variable that is only loaded.
    if (global.data.bytes.empty() && global.data.pointers.empty()) return false;
    if (!open_to_writes_.contains(&global)) return true;
    if (!global.type || global.has_inner_pointers) return false;
    const Type* type = without_arrays(global.type);
    // The address of a variable's field is a constant, which does not show that it is a field's.
    return !written_types_.contains(type) && !(global.is_variable && type->is(Kind::struct_));
  }

  // The type, and all that can be reached from a value of it.
  void give_away(const Type* type) {
    if (!type || !given_away_.insert(type).second) return;
    written_types_.insert(without_arrays(type));
    give_away(type->element);
    give_away(type->key);
    for (const ir::Field& field : type->fields) give_away(field.type);
  }

  void scan(const Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::retype) scan_retype(instruction);
    const bool is_foreign =
        op == Op::assembly || (op == Op::call && instruction.callee() && instruction.callee()->is_foreign);
    const bool writes = op == Op::store || op == Op::move || op == Op::clear || instruction.is_volatile ||
                        (op >= Op::atomic_load && op <= Op::atomic_compare_swap);
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      Value* operand = instruction.operands[i];
      if (is_foreign) give_away(operand->type->element);
      if (i == 0 && writes) {
        note_write(instruction);
      } else if (!(i == 0 && (op == Op::load || is_step(&instruction))) && !(i == 1 && op == Op::move)) {
        note_shared(operand);
      }
    }
  }

  void scan_retype(const Instruction& retype) {
    give_away(retype.subject);
    // A conversion may drop or add tags, and the two struct types are then one for this purpose.
    const Type* from = retype.operands[0]->type;
    const Type* to = retype.type;
    if (from->element && to->element && without_arrays(from->element) != without_arrays(to->element)) {
      give_away(from->element);
    } else if (from->is(Kind::struct_) && from->underlying != to->underlying) {
      give_away(from);
    }
  }

  void note_write(const Instruction& write) {
    const Path path = trace(write.operands[0]);
    if (ir::made_by(path.root, Op::alloc)) return;
    if (const ir::Constant* constant = path.root->constant()) {
      written_.insert(constant->symbol);
      return;
    }
    const Type* type = path.outermost ? path.outermost : write.subject;
    if (!type && write.op != Op::move && write.op != Op::clear) {
      type = write.operands.size() > 1 ? write.operands[1]->type : write.type;
    }
    if (type) written_types_.insert(without_arrays(type));
  }

  void note_shared(Value* address) {
    const Path path = trace(address);
    if (path.enters_struct && !path.root->constant() && !ir::made_by(path.root, Op::alloc))
      written_types_.insert(without_arrays(path.outermost));
  }

  ir::Program& program_;
  std::unordered_set<const ir::Symbol*> written_;
  std::unordered_set<const ir::Global*> open_to_writes_ = globals_open_to_writes(program_);
  std::unordered_set<const Type*> written_types_;
  std::unordered_set<const Type*> given_away_;
};

}  // namespace

void find_read_only(ir::Program& program) { Writes(program).run(); }

}  // namespace vole::passes
