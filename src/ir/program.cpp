#include "ir/program.h"

#include <algorithm>

namespace vole::ir {

Function* Program::add_function(std::string name, const std::vector<const Type*>& parameters,
                                const Type* result) {
  Function& function = functions_.emplace_back();
  function.is_function = true;
  function.name = std::move(name);
  function.result = result;
  for (const Type* type : parameters) {
    function.parameters.push_back(
        &parameters_.emplace_back(Form::parameter, false, function.value_count++, type));
  }
  return &function;
}

Global* Program::add_global(std::string name, const Type* type) {
  Global& global = globals_.emplace_back();
  global.name = std::move(name);
  global.type = type;
  if (type) {
    global.size = type->size();
    global.alignment = type->alignment();
  }
  return &global;
}

Global* Program::add_table(std::string name, uint32_t size, uint32_t alignment) {
  Global* global = add_global(std::move(name), nullptr);
  global->size = size;
  global->alignment = alignment;
  global->read_only = true;
  return global;
}

Block* Program::add_block(Function& function) {
  Block* block = &blocks_.emplace_back();
  block->id = function.block_count++;
  function.blocks.push_back(block);
  return block;
}

Instruction* Program::add_instruction(Function& function, Op op, const Type* type) {
  Instruction& instruction = instructions_.emplace_back();
  instruction.form = Form::instruction;
  instruction.id = function.value_count++;
  instruction.type = type;
  instruction.op = op;
  return &instruction;
}

Constant* Program::constant(const Type* type, uint64_t bits) {
  Constant& constant = constants_.emplace_back();
  constant.type = type;
  constant.bits = bits == 0 ? 0 : truncate(bits, type);
  return &constant;
}

Constant* Program::address_of(Symbol* symbol, uint64_t offset) {
  Constant* address = constant(types.address(), offset);
  address->symbol = symbol;
  return address;
}

Global* Program::bytes(std::string_view content, uint32_t alignment) {
  auto found = bytes_.find(content);
  if (found == bytes_.end()) {
    Global* global = add_table("bytes", content.size(), alignment);
    global->data.bytes = content;
    global->is_mergeable = true;
    found = bytes_.emplace(global->data.bytes, global).first;
  }
  found->second->alignment = std::max(found->second->alignment, alignment);
  return found->second;
}

Global* Program::descriptor(const Type* type) {
  Global*& global = descriptors_[type];
  if (!global) {
    global = add_table("type:" + to_string(type), 0, word_size);
    global->described = type;
  }
  return global;
}

Global* Program::side_table(const void* owner, std::string_view role) {
  Global*& global = side_tables_[{owner, role}];
  if (!global) global = add_table("type:" + std::string(role), 0, word_size);
  return global;
}

Global* Program::find_descriptor(const Type* type) const {
  const auto found = descriptors_.find(type);
  return found == descriptors_.end() ? nullptr : found->second;
}

Global* Program::static_closure(Function* code) {
  Global*& global = static_closures_[code];
  if (!global) {
    global = add_table(code->name + "$value", word_size, word_size);
    global->data.put_pointer(0, code);
  }
  return global;
}

}  // namespace vole::ir
