#include "analysis/written_types.h"

namespace vole::analysis {
namespace {

using ir::Instruction;
using ir::Kind;
using ir::Op;
using ir::Type;
using ir::Use;
using ir::Value;

const Type* without_arrays(const Type* type) {
  while (type->is(Kind::array)) type = type->element;
  return type;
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

}  // namespace

WrittenTypes::WrittenTypes(ir::Program& program) : program_(program) {
  for (const Type* type : program.exposed_types) give_away(type);
  for (const ir::Function* function : program.live_functions) {
    if (!function->exported_as.empty()) give_away(function->result);
    for (const ir::Block* block : function->blocks) {
      for (const Instruction* instruction : block->instructions) scan(*instruction);
    }
  }
  for (const ir::Global* global : program.live_globals) {
    if (global->is_foreign || !global->section.empty()) give_away(global->type);
  }
  // An interface may hold any type that has a descriptor. This is how reflect gets hold of things.
  for (const ir::Global* global : program.live_globals) {
    if (interface_is_given_away_) give_away(global->described);
  }
}

bool WrittenTypes::may_reach(const ir::Global& global) const {
  if (!global.type || global.is_exposed || named_.contains(&global)) return true;
  // A pointer to a field is noted where it is made. That is out of sight if an initialiser made it at build
  // time, or if it is a variable's field, whose address is a constant.
  const bool may_have_field_pointers =
      global.has_inner_pointers || (global.is_variable && without_arrays(global.type)->is(Kind::struct_));
  return may_have_field_pointers || written_.contains(class_of(global.type));
}

const Type* WrittenTypes::class_of(const Type* type) const {
  return program_.types.essence(without_arrays(type));
}

// The type, and all that can be reached from a value of it.
void WrittenTypes::give_away(const Type* type) {
  if (!type || !given_away_.insert(type).second) return;
  interface_is_given_away_ |= type->is(Kind::interface);
  written_.insert(class_of(type));
  give_away(type->element);
  give_away(type->key);
  for (const ir::Field& field : type->fields) give_away(field.type);
}

void WrittenTypes::scan(const Instruction& instruction) {
  const ir::Function* callee = instruction.callee();
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    Value* operand = instruction.operands[i];
    switch (instruction.use(i)) {
      case Use::read:
        if (!instruction.operand_used_as(Use::written) && instruction.may_change_memory())
          note_write(instruction, operand);  // What is read as volatile or atomic is expected to change.
        break;
      case Use::written:
      case Use::updated: note_write(instruction, operand); break;
      case Use::exposed:
        give_away(instruction.subject);
        note_shared(operand);
        break;
      case Use::argument:
        if (callee && callee->is_foreign) {
          give_away(operand->type->is(Kind::interface) ? operand->type : operand->type->element);
        }
        note_shared(operand);
        break;
      case Use::surrendered: give_away(operand->type->element); [[fallthrough]];
      case Use::forwarded:
      case Use::stored:
      case Use::reinterpreted:
      case Use::hidden:
      case Use::enclosed:
      case Use::returned:
      case Use::pinned:
        if (i != 0 || !is_step(&instruction)) note_shared(operand);
        break;
      case Use::inspected:
      case Use::named:
      case Use::bound:
      case Use::called:
      case Use::kept:
      case Use::released: break;
    }
  }
}

void WrittenTypes::note_write(const Instruction& write, Value* address) {
  const Path path = trace(address);
  if (ir::made_by(path.root, Op::alloc)) return;
  if (const ir::Constant* constant = path.root->constant()) {
    named_.insert(constant->symbol);
    return;
  }
  const Value* stored = write.operand_used_as(Use::stored);
  const Type* type = path.outermost ? path.outermost : write.subject;
  // Only the runtime moves and clears bytes of no type: in its own tables, and on behalf of reflect.
  if (!type) type = stored ? stored->type : write.type;
  written_.insert(class_of(type));
}

// Once a pointer to a field is at large, any write to the field's type may land in the struct.
void WrittenTypes::note_shared(Value* address) {
  const Path path = trace(address);
  if (path.enters_struct && !path.root->constant() && !ir::made_by(path.root, Op::alloc))
    written_.insert(class_of(path.outermost));
}

}  // namespace vole::analysis
