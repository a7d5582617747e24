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

// A pointer to a field is noted where it is made. That is out of sight if an initialiser made it at build
// time, or if it is a variable's field, whose address is a constant.
bool may_have_field_pointers(const ir::Global& global) {
  return global.has_inner_pointers || (global.is_variable && without_arrays(global.type)->is(Kind::struct_));
}

}  // namespace

WrittenTypes::WrittenTypes(ir::Program& program) : program_(program) {
  for (const Type* type : program.unsafe_types) give_away_pointee(type);
  for (const ir::Function* function : program.live_functions) {
    if (function->is_foreign || !function->exported_as.empty()) give_away_signature(*function);
    for (const ir::Block* block : function->blocks) {
      for (const Instruction* instruction : block->instructions) scan(*instruction);
    }
  }
  for (const ir::Global* global : program.live_globals) {
    if (global->is_foreign || !global->section.empty()) give_away_pointee(global->type);
    if (global->type && may_have_field_pointers(*global)) note_fields_shared(global->type, global->type);
  }
  // An interface may hold any type that has a descriptor, and reflect can make a value from a descriptor
  // alone.
  for (const ir::Global* global : program.live_globals) {
    if (descriptors_are_given_away_) give_away_pointee(global->described);
  }
}

bool WrittenTypes::may_reach(const ir::Global& global) const {
  return !global.type || global.is_exposed || named_.contains(&global) || may_have_field_pointers(global) ||
         written_.contains(class_of(global.type));
}

const Type* WrittenTypes::class_of(const Type* type) const {
  return program_.types.essence(without_arrays(type));
}

// The type, and all that can be reached from a value of it.
void WrittenTypes::give_away(const Type* type) {
  if (!type || !given_away_.insert(type).second) return;
  descriptors_are_given_away_ |= type->is(Kind::interface) || type->package == "internal/abi";
  written_.insert(class_of(type));
  type->is(Kind::array) ? give_away(type->element) : give_away_pointee(type->element);
  give_away(type->key);
  for (const ir::Field& field : type->fields) give_away(field.type);
  for (const Type* parameter : type->parameters) give_away(parameter);
  for (const Type* result : type->results) give_away(result);
}

// From a pointer to a field, code that heeds no types can get to the rest of the struct.
void WrittenTypes::give_away_pointee(const Type* type) {
  give_away(type);
  if (!type || !pointees_.insert(class_of(type)).second) return;
  for (const Type* whole : std::unordered_set(wholes_[class_of(type)])) give_away_pointee(whole);
}

void WrittenTypes::give_away_signature(const ir::Function& function) {
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    if (!function.only_reads_bytes(i)) give_away(function.parameters[i]->type);
  }
  give_away(function.result);
}

// A pointer to this part of the whole, or to any field in that part, may be at large.
void WrittenTypes::note_fields_shared(const Type* whole, const Type* part) {
  if (!whole->has_pointers() || !wholes_[class_of(part)].insert(whole).second) return;
  if (pointees_.contains(class_of(part))) give_away_pointee(whole);
  for (const ir::Field& field : without_arrays(part)->fields) note_fields_shared(whole, field.type);
}

void WrittenTypes::scan(const Instruction& instruction) {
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
      case Use::reinterpreted:
        give_away_pointee(instruction.subject);
        note_shared(operand);
        break;
      case Use::surrendered: give_away(operand->type); [[fallthrough]];
      case Use::argument:
      case Use::forwarded:
      case Use::stored:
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
  if (!path.enters_struct) return;
  if (!path.root->constant() && !ir::made_by(path.root, Op::alloc)) written_.insert(class_of(path.outermost));
  const Instruction& step = *address->instruction();
  note_fields_shared(path.outermost, step.op == Op::field ? step.subject->part(step.index) : step.subject);
}

}  // namespace vole::analysis
