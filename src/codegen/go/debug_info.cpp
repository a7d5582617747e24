#include "codegen/go/debug_info.h"

#include <llvm/IR/Module.h>

#include "support/paths.h"

namespace vole::codegen {
namespace {

using ir::Kind;

constexpr uint64_t bits_per_byte = 8;

// The names that debuggers know from Go's own compiler.
std::string part_name(const ir::Type* type, size_t index) {
  const auto pick = [&](std::initializer_list<const char*> names) { return names.begin()[index]; };
  if (type->is(Kind::string)) return pick({"str", "len"});
  if (type->is(Kind::slice)) return pick({"array", "len", "cap"});
  if (type->is(Kind::interface)) return pick({"_type", "data"});
  return type->fields[index].name;
}

unsigned encoding_of(const ir::Type* type) {
  if (type->is(Kind::bool_)) return llvm::dwarf::DW_ATE_boolean;
  if (type->is_float()) return llvm::dwarf::DW_ATE_float;
  if (type->is_complex()) return llvm::dwarf::DW_ATE_complex_float;
  return type->is_signed() ? llvm::dwarf::DW_ATE_signed : llvm::dwarf::DW_ATE_unsigned;
}

}  // namespace

DebugInfo::DebugInfo(llvm::Module& module, const Sources& sources)
    : module_(module),
      sources_(sources),
      builder_(module),
      // GDB trusts an index of names to cover the whole program, and C++ has none.
      unit_(builder_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_Go),
                                       builder_.createFile("<go>", ""), "Vole", /*isOptimized=*/true, "", 0,
                                       "", llvm::DICompileUnit::FullDebug, 0, true, false,
                                       llvm::DICompileUnit::DebugNameTableKind::None)) {}

llvm::DIFile* DebugInfo::file(const Location& location) {
  if (!location.file) return unit_->getFile();
  llvm::DIFile*& known = files_[location.file];
  if (!known) known = builder_.createFile(absolute_path(location.file->path), "");
  return known;
}

void DebugInfo::enter(const ir::Function& source, llvm::Function& function) {
  const Location at = sources_.locate(source.position);
  subprogram_ =
      builder_.createFunction(unit_, source.name, "", file(at), at.line,
                              builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), at.line,
                              at.file ? llvm::DINode::FlagZero : llvm::DINode::FlagArtificial,
                              llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagOptimized);
  function.setSubprogram(subprogram_);
  last_location_ = nullptr;
  find_scopes(source);
}

// Only a block that declares something is described. The entry's variables belong to the whole function.
void DebugInfo::find_scopes(const ir::Function& source) {
  std::vector<const ir::Instruction*> variables(source.value_count);
  for (const ir::Block* block : llvm::drop_begin(source.blocks)) {
    for (const ir::Instruction* instruction : block->instructions)
      if (instruction->op == ir::Op::alloc && !instruction->text.empty())
        variables[instruction->id] = instruction;
  }
  std::vector<const ir::Instruction*> declares(source.scopes.size());
  for (size_t i = source.scopes.size(); i-- > 0;) {
    for (uint32_t id = source.scopes[i].first; id < source.scopes[i].second; ++id)
      if (variables[id]) declares[i] = std::exchange(variables[id], nullptr);
  }
  scopes_.assign(source.value_count, subprogram_);
  for (size_t i = 0; i < source.scopes.size(); ++i) {
    if (!declares[i]) continue;
    const auto [first, end] = source.scopes[i];
    const Location at = sources_.locate(declares[i]->position);
    std::fill(scopes_.begin() + first, scopes_.begin() + end,
              builder_.createLexicalBlock(scopes_[first], subprogram_->getFile(), at.line, at.column));
  }
  for (const ir::Instruction* instruction : source.blocks[0]->instructions)
    scopes_[instruction->id] = subprogram_;
}

llvm::DILocation* DebugInfo::location(const ir::Instruction& instruction) {
  llvm::DILocalScope* scope = scopes_[instruction.id];
  if (!last_location_ || instruction.position != last_position_ || scope != last_location_->getScope()) {
    const Location at = sources_.locate(instruction.position);
    last_position_ = instruction.position;
    last_location_ = llvm::DILocation::get(module_.getContext(), at.line, at.column, scope);
  }
  return last_location_;
}

void DebugInfo::describe(const ir::Instruction& alloc, llvm::Value* address, llvm::BasicBlock* block) {
  llvm::DILocation* at = location(alloc);
  llvm::DIFile* source = subprogram_->getFile();
  llvm::DIType* held = type(alloc.subject);
  llvm::DILocalVariable* variable =
      alloc.index == 0 ? builder_.createAutoVariable(at->getScope(), alloc.text, source, at->getLine(), held)
                       : builder_.createParameterVariable(subprogram_, alloc.text, alloc.index, source,
                                                          at->getLine(), held);
  if (alloc.on_stack) {
    builder_.insertDeclare(address, variable, builder_.createExpression(), at, block);
  } else {
    builder_.insertDbgValueIntrinsic(address, variable, builder_.createExpression({llvm::dwarf::DW_OP_deref}),
                                     at, block);
  }
}

void DebugInfo::describe(const ir::Global& source, llvm::GlobalVariable& variable) {
  const Location at = sources_.locate(source.position);
  variable.addDebugInfo(builder_.createGlobalVariableExpression(unit_, source.name, "", file(at), at.line,
                                                                type(source.type),
                                                                /*IsLocalToUnit=*/false));
}

llvm::DIType* DebugInfo::pointer_to(llvm::DIType* pointee) {
  return builder_.createPointerType(pointee, ir::word_size * bits_per_byte);
}

llvm::DIType* DebugInfo::type(const ir::Type* type) {
  // A type that is made of itself without a struct, such as `type P *P`, finds this null and ends in void.
  if (const auto [entry, is_new] = types_.try_emplace(type); !is_new) return entry->second;
  llvm::DIType* made = make_type(type);
  return types_[type] = made;
}

llvm::DIType* DebugInfo::make_type(const ir::Type* type) {
  const uint64_t bits = type->size() * bits_per_byte;
  if (type->is_address()) {
    llvm::DIType* pointer = pointer_to(type->is(Kind::pointer) ? this->type(type->element) : nullptr);
    const bool needs_name = !type->is(Kind::pointer) || !type->name.empty();
    return needs_name ? builder_.createTypedef(pointer, ir::to_string(type), nullptr, 0, nullptr) : pointer;
  }
  if (type->is_scalar() || type->is_complex())
    return builder_.createBasicType(ir::to_string(type), bits, encoding_of(type));
  if (!type->is(Kind::array)) return make_struct(type);
  llvm::DIType* element = this->type(type->element);
  if (!element) return builder_.createBasicType(ir::to_string(type), bits, llvm::dwarf::DW_ATE_unsigned);
  return builder_.createArrayType(bits, 0, element,
                                  builder_.getOrCreateArray({builder_.getOrCreateSubrange(0, type->length)}));
}

llvm::DIType* DebugInfo::make_struct(const ir::Type* type) {
  llvm::DICompositeType* whole =
      llvm::MDNode::replaceWithDistinct(llvm::TempDICompositeType(builder_.createReplaceableCompositeType(
          llvm::dwarf::DW_TAG_structure_type, ir::to_string(type), nullptr, nullptr, 0, 0,
          type->size() * bits_per_byte, 0, llvm::DINode::FlagZero)));
  types_[type] = whole;
  std::vector<llvm::Metadata*> members;
  for (size_t i = 0; i < type->part_count(); ++i) {
    llvm::DIType* part = nullptr;
    if (i == ir::data_part && type->is(Kind::string)) {
      part = pointer_to(builder_.createBasicType("uint8", bits_per_byte, llvm::dwarf::DW_ATE_unsigned));
    } else if (i == ir::data_part && type->is(Kind::slice)) {
      part = pointer_to(this->type(type->element));
    } else {
      part = this->type(type->part(i));
    }
    if (!part) part = pointer_to(nullptr);
    members.push_back(builder_.createMemberType(
        whole, part_name(type, i), nullptr, 0, type->part(i)->size() * bits_per_byte, 0,
        type->offset(i) * bits_per_byte, llvm::DINode::FlagZero, part));
  }
  builder_.replaceArrays(whole, builder_.getOrCreateArray(members));
  return whole;
}

void DebugInfo::finish() {
  builder_.finalize();
  if (!module_.getModuleFlag("Debug Info Version")) {
    module_.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  }
}

}  // namespace vole::codegen
