#include "codegen/go/function_emitter.h"

#include <llvm/IR/InlineAsm.h>

#include "codegen/go/debug_info.h"
#include "codegen/go_calls.h"
#include "codegen/liveness/dead_pointers.h"

namespace vole::codegen {
namespace {

using ir::Op;
using llvm::Value;

// C and unsafe code often align 64-bit values to a word only, and no instruction here needs more.
llvm::Align access_alignment(const ir::Type* type) {
  return llvm::Align(std::min(type->alignment(), ir::word_size));
}

llvm::MaybeAlign element_alignment(const ir::Instruction& instruction) {
  return instruction.subject ? access_alignment(instruction.subject) : llvm::Align();
}

bool may_write(const ir::Instruction& instruction) {
  const Op op = instruction.op;
  return op == Op::store || op == Op::move || op == Op::clear || op == Op::call || op == Op::assembly ||
         (op >= Op::atomic_load && op <= Op::atomic_compare_swap) || op >= Op::jump;
}

}  // namespace

FunctionEmitter::FunctionEmitter(ModuleEmitter& owner, ir::Function& function)
    : owner_(owner),
      source_(function),
      function_(*owner.function(function)),
      builder_(owner.context),
      values_(function.value_count),
      blocks_(function.block_count),
      is_borrowed_(function.value_count) {}

// A large value needs no copy if it is done with before anything can write to where it came from. A call may
// be its last use, since a function copies its parameters before all else.
void FunctionEmitter::find_borrowed_loads() {
  std::vector<uint32_t> last_use(source_.value_count, UINT32_MAX);  // Counted from the end.
  uint32_t now = 0;
  uint32_t next_write = 0;
  for (const ir::Block* block : llvm::reverse(source_.blocks)) {
    for (const Instruction* instruction : llvm::reverse(block->instructions)) {
      ++now;
      if (instruction->op == Op::load)
        is_borrowed_[instruction->id] = last_use[instruction->id] >= next_write;
      if (may_write(*instruction)) next_write = now;
      const bool is_view = (instruction->op == Op::retype || instruction->op == Op::extract) &&
                           owner_.shape(instruction->type).in_memory;
      const uint32_t used_until = is_view ? std::min(now, last_use[instruction->id]) : now;
      for (const ir::Value* used : instruction->operands) {
        if (!used->constant()) last_use[used->id] = std::min(last_use[used->id], used_until);
      }
    }
  }
}

void FunctionEmitter::emit() {
  find_borrowed_loads();
  if (owner_.debug) owner_.debug->enter(source_, function_);
  llvm::Argument* argument = function_.arg_begin() + (owner_.shape(source_.result).in_memory ? 1 : 0);
  for (const ir::Value* parameter : source_.parameters) {
    for (size_t i = owner_.shape(parameter->type).leaves.size(); i > 0; --i)
      values_[parameter->id].push_back(argument++);
  }
  slots_ = llvm::BasicBlock::Create(owner_.context, "", &function_);
  for (const ir::Block* block : source_.blocks)
    blocks_[block->id] = llvm::BasicBlock::Create(owner_.context, "", &function_);
  for (const ir::Block* block : source_.blocks) {
    builder_.SetInsertPoint(blocks_[block->id]);
    for (const Instruction* instruction : block->instructions) {
      if (owner_.debug) builder_.SetCurrentDebugLocation(owner_.debug->location(*instruction));
      values_[instruction->id] = emit(*instruction);
    }
  }
  llvm::BranchInst::Create(blocks_[source_.blocks[0]->id], slots_);
}

FunctionEmitter::Leaves FunctionEmitter::leaves(const ir::Value* value) {
  const ir::Constant* constant = value->constant();
  if (!constant) return values_[value->id];
  if (value->type->is_scalar()) return {owner_.scalar(*constant)};
  const Shape& shape = owner_.shape(value->type);
  if (shape.in_memory) {
    Value* zeros = temporary(value->type);
    clear(zeros, value->type);
    return {zeros};
  }
  Leaves zeros;
  for (const Shape::Leaf& leaf : shape.leaves) zeros.push_back(llvm::Constant::getNullValue(leaf.type));
  return zeros;
}

FunctionEmitter::Leaves FunctionEmitter::emit(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::alloc: return {alloc(instruction)};
    case Op::alloc_bytes: return {heap_block(operand(instruction, 0), operand(instruction, 1))};
    case Op::load: return emit_load(instruction);
    case Op::store:
      store(operand(instruction, 0), instruction.operands[1], instruction.is_volatile);
      return {};
    case Op::move:
      builder_.CreateMemMove(operand(instruction, 0), element_alignment(instruction), operand(instruction, 1),
                             element_alignment(instruction), operand(instruction, 2));
      return {};
    case Op::clear:
      builder_.CreateMemSet(operand(instruction, 0), builder_.getInt8(0), operand(instruction, 1),
                            element_alignment(instruction));
      return {};
    case Op::field: return {at(operand(instruction, 0), instruction.subject->offset(instruction.index))};
    case Op::element:
      return {builder_.CreateGEP(llvm::ArrayType::get(builder_.getInt8Ty(), instruction.subject->size()),
                                 operand(instruction, 0), operand(instruction, 1), "",
                                 llvm::GEPNoWrapFlags::inBounds())};
    case Op::offset: return {builder_.CreatePtrAdd(operand(instruction, 0), operand(instruction, 1))};
    case Op::compose: return compose(instruction);
    case Op::extract: return extract(instruction);
    case Op::retype:
    case Op::bind:
    case Op::hide: return leaves(instruction.operands[0]);
    case Op::call:
      return call(operand(instruction, 0), llvm::ArrayRef(instruction.operands).drop_front(),
                  instruction.type);
    case Op::method: return {method(instruction)};
    case Op::is_type: return {is_type(operand(instruction, 0), instruction.subject)};
    case Op::implements: return {implements(instruction)};
    case Op::check: check(instruction); return {};
    case Op::assembly:
    case Op::keep: return assembly(instruction);
    case Op::reached: return {builder_.getInt1(instruction.operands[0]->constant()->symbol->is_live)};
    case Op::all_types: return all_types();
    case Op::escape: return {};
    case Op::jump: builder_.CreateBr(blocks_[instruction.targets[0]->id]); return {};
    case Op::branch:
      builder_.CreateCondBr(operand(instruction, 0), blocks_[instruction.targets[0]->id],
                            blocks_[instruction.targets[1]->id]);
      return {};
    case Op::return_: return_from(instruction); return {};
    case Op::unreachable: builder_.CreateUnreachable(); return {};
    default: return {arithmetic(instruction)};
  }
}

Value* FunctionEmitter::stack_slot(const ir::Type* type) {
  const bool is_plain = type->is_scalar() && !type->is(ir::Kind::bool_);
  llvm::Type* held =
      is_plain ? owner_.scalar_type(type) : llvm::ArrayType::get(builder_.getInt8Ty(), type->size());
  auto* slot = new llvm::AllocaInst(held, 0, nullptr, llvm::Align(type->alignment()), "", slots_);
  describe_stack_object(*slot, type);
  return slot;
}

Value* FunctionEmitter::heap_block(Value* size, Value* layout) {
  const llvm::FunctionCallee allocate = owner_.module.getOrInsertFunction("vole_alloc", owner_.pointer_type,
                                                                          owner_.word_type, owner_.word_type);
  llvm::CallInst* block =
      builder_.CreateCall(allocate, {size, builder_.CreatePtrToInt(layout, owner_.word_type)});
  block->addRetAttr(llvm::Attribute::NonNull);
  block->addRetAttr(llvm::Attribute::getWithAlignment(owner_.context, llvm::Align(ir::word_size)));
  if (llvm::isa<llvm::ConstantInt>(size))
    block->addRetAttr(llvm::Attribute::NoAlias);  // Empty blocks may coincide.
  return block;
}

Value* FunctionEmitter::temporary(const ir::Type* type) {
  if (type->size() <= owner_.options.largest_temporary) return stack_slot(type);
  return heap_block(owner_.word(type->size()), owner_.scalar(*owner_.program.pointer_layout(type)));
}

Value* FunctionEmitter::alloc(const Instruction& instruction) {
  const ir::Type* type = instruction.subject;
  if (type->size() == 0) return owner_.empty_object();
  if (instruction.is_scratch)
    return instruction.on_stack ? stack_slot(type) : llvm::Constant::getNullValue(builder_.getPtrTy());
  Value* address = instruction.on_stack ? stack_slot(type)
                                        : heap_block(owner_.word(type->size()),
                                                     owner_.scalar(*owner_.program.pointer_layout(type)));
  if (owner_.debug && !instruction.text.empty())
    owner_.debug->describe(instruction, address, builder_.GetInsertBlock());
  if (instruction.on_stack) clear(address, type);
  return address;
}

Value* FunctionEmitter::at(Value* address, uint64_t offset) {
  return offset == 0 ? address : builder_.CreateInBoundsPtrAdd(address, owner_.word(offset));
}

void FunctionEmitter::clear(Value* address, const ir::Type* type) {
  if (type->is_scalar() && !type->is(ir::Kind::bool_)) {
    builder_.CreateAlignedStore(llvm::Constant::getNullValue(owner_.scalar_type(type)), address,
                                access_alignment(type));
  } else {
    builder_.CreateMemSet(address, builder_.getInt8(0), owner_.word(type->size()), access_alignment(type));
  }
}

// For a type that lives in memory this is a view, not a copy.
FunctionEmitter::Leaves FunctionEmitter::load(Value* address, const ir::Type* type, bool is_volatile) {
  const Shape& shape = owner_.shape(type);
  if (shape.in_memory) return {address};
  Leaves result;
  for (const Shape::Leaf& leaf : shape.leaves) {
    const bool is_bool = leaf.type->isIntegerTy(1);
    Value* value =
        builder_.CreateAlignedLoad(is_bool ? builder_.getInt8Ty() : leaf.type, at(address, leaf.offset),
                                   llvm::commonAlignment(access_alignment(type), leaf.offset), is_volatile);
    result.push_back(is_bool ? builder_.CreateTrunc(value, leaf.type, "", /*IsNUW=*/true) : value);
  }
  return result;
}

FunctionEmitter::Leaves FunctionEmitter::emit_load(const Instruction& instruction) {
  const ir::Type* type = instruction.type;
  Value* address = operand(instruction, 0);
  if (!owner_.shape(type).in_memory || is_borrowed_[instruction.id])
    return load(address, type, instruction.is_volatile);
  Value* copy = temporary(type);
  builder_.CreateMemCpy(copy, access_alignment(type), address, access_alignment(type),
                        owner_.word(type->size()));
  return {copy};
}

void FunctionEmitter::store(Value* address, const ir::Value* value, bool is_volatile) {
  const ir::Type* type = value->type;
  const Shape& shape = owner_.shape(type);
  const llvm::Align alignment = access_alignment(type);
  if (shape.in_memory && value->constant()) {
    clear(address, type);
    return;
  }
  const Leaves parts = leaves(value);
  if (shape.in_memory) {
    // Two arrays can overlap in part, when both were converted from one slice.
    builder_.CreateMemTransferInst(
        type->is(ir::Kind::array) ? llvm::Intrinsic::memmove : llvm::Intrinsic::memcpy, address, alignment,
        parts[0], alignment, owner_.word(type->size()));
    return;
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    Value* part =
        parts[i]->getType()->isIntegerTy(1) ? builder_.CreateZExt(parts[i], builder_.getInt8Ty()) : parts[i];
    const uint32_t offset = shape.leaves[i].offset;
    builder_.CreateAlignedStore(part, at(address, offset), llvm::commonAlignment(alignment, offset),
                                is_volatile);
  }
}

FunctionEmitter::Leaves FunctionEmitter::compose(const Instruction& instruction) {
  Leaves result;
  if (!owner_.shape(instruction.type).in_memory) {
    for (const ir::Value* part : instruction.operands) result.append(leaves(part));
    return result;
  }
  Value* whole = temporary(instruction.type);
  for (size_t i = 0; i < instruction.operands.size(); ++i)
    store(at(whole, instruction.type->offset(i)), instruction.operands[i]);
  return {whole};
}

FunctionEmitter::Leaves FunctionEmitter::extract(const Instruction& instruction) {
  const ir::Type* type = instruction.operands[0]->type;
  const Leaves whole = leaves(instruction.operands[0]);
  if (owner_.shape(type).in_memory)
    return load(at(whole[0], type->offset(instruction.index)), instruction.type);
  size_t first = 0;
  for (size_t i = 0; i < instruction.index; ++i) first += owner_.shape(type->part(i)).leaves.size();
  return Leaves(llvm::ArrayRef(whole).slice(first, owner_.shape(instruction.type).leaves.size()));
}

FunctionEmitter::Leaves FunctionEmitter::call(Value* code, llvm::ArrayRef<ir::Value*> arguments,
                                              const ir::Type* result) {
  const Shape& shape = owner_.shape(result);
  llvm::SmallVector<Value*, 8> inputs;
  if (shape.in_memory) inputs.push_back(temporary(result));
  for (const ir::Value* argument : arguments) inputs.append(leaves(argument));
  const Signature signature = owner_.signature(arguments, result);
  llvm::CallInst* made = builder_.CreateCall(signature.type, code, inputs);
  made->setAttributes(signature.attributes);
  if (code->getName() == "vole_go_mark") made->addFnAttr(llvm::Attribute::ReturnsTwice);

  if (shape.in_memory) return {inputs[0]};
  if (shape.leaves.size() == 1) return {made};
  Leaves outputs;
  for (unsigned i = 0; i < shape.leaves.size(); ++i) outputs.push_back(builder_.CreateExtractValue(made, i));
  return outputs;
}

void FunctionEmitter::check(const Instruction& instruction) {
  const llvm::ArrayRef<ir::Value*> arguments = llvm::ArrayRef(instruction.operands).drop_front(2);
  // Faults without arguments share a block, which the code generator would merge anyway.
  llvm::BasicBlock* unshared = nullptr;
  llvm::BasicBlock*& failed = arguments.empty() ? shared_faults_[instruction.callee()] : unshared;
  const bool is_new = !failed;
  if (is_new) failed = llvm::BasicBlock::Create(owner_.context, "", &function_);
  llvm::BasicBlock* passed =
      llvm::BasicBlock::Create(owner_.context, "", &function_, builder_.GetInsertBlock()->getNextNode());
  builder_.CreateCondBr(operand(instruction, 0), passed, failed);

  if (is_new) {
    builder_.SetInsertPoint(failed);
    llvm::Function* fault = owner_.function(*instruction.callee());
    fault->removeFnAttr(llvm::Attribute::AlwaysInline);
    for (const auto attribute : {llvm::Attribute::NoInline, llvm::Attribute::NoReturn, llvm::Attribute::Cold})
      fault->addFnAttr(attribute);
    if (owner_.options.panic_traps) {
      builder_.CreateIntrinsic(llvm::Intrinsic::trap, {});
    } else {
      call(fault, arguments, instruction.type);
    }
    builder_.CreateUnreachable();
  } else if (owner_.debug) {
    for (llvm::Instruction& shared : *failed)
      shared.applyMergedLocation(shared.getDebugLoc(), builder_.getCurrentDebugLocation());
  }
  builder_.SetInsertPoint(passed);
}

void FunctionEmitter::return_from(const Instruction& instruction) {
  const Shape& shape = owner_.shape(source_.result);
  if (shape.in_memory) store(function_.getArg(0), instruction.operands[0]);
  if (shape.in_memory || shape.leaves.empty()) {
    builder_.CreateRetVoid();
    return;
  }
  const Leaves results = leaves(instruction.operands[0]);
  if (results.size() == 1) {
    builder_.CreateRet(results[0]);
  } else {
    builder_.CreateAggregateRet(results.data(), results.size());
  }
}

Value* FunctionEmitter::method(const Instruction& instruction) {
  const ir::Dispatch& dispatch = owner_.program.dispatch.at(instruction.selector);
  if (dispatch.targets.empty()) return llvm::PoisonValue::get(owner_.pointer_type);  // The interface was nil.
  if (dispatch.targets.size() == 1) return owner_.function(*dispatch.targets[0]);
  Value* slot = at(operand(instruction, 0), -uint64_t{ir::word_size} * (dispatch.slot + 1));
  llvm::LoadInst* code = builder_.CreateLoad(owner_.pointer_type, slot);
  code->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(owner_.context, {}));
  llvm::SmallVector<llvm::Metadata*> targets;
  for (ir::Function* target : dispatch.targets)
    targets.push_back(llvm::ValueAsMetadata::get(owner_.function(*target)));
  code->setMetadata(method_targets_kind, llvm::MDNode::get(owner_.context, targets));
  return code;
}

Value* FunctionEmitter::is_type(Value* descriptor, const ir::Type* type) {
  ir::Global* wanted = owner_.program.find_descriptor(type);
  return wanted && wanted->is_live ? builder_.CreateICmpEQ(descriptor, owner_.address(wanted))
                                   : builder_.getFalse();
}

Value* FunctionEmitter::implements(const Instruction& instruction) {
  const ir::Implementers& found = owner_.program.implementers.at(instruction.subject);
  Value* descriptor = operand(instruction, 0);
  Value* holds = builder_.getFalse();
  if (!found.bitmap) {
    for (const ir::Global* each : found.descriptors)
      holds = builder_.CreateOr(is_type(descriptor, each->described), holds);
    return holds;
  }
  // A nil interface reads the ID 0 from a stand-in.
  Value* readable = builder_.CreateSelect(
      builder_.CreateIsNull(descriptor),
      owner_.address(owner_.program.bytes(std::string(ir::word_size, '\0'), ir::word_size)), descriptor);
  Value* id = builder_.CreateZExt(
      builder_.CreateLoad(builder_.getInt16Ty(), at(readable, ir::type_id_offset)), owner_.word_type);
  Value* byte = builder_.CreateLoad(
      builder_.getInt8Ty(),
      builder_.CreateInBoundsPtrAdd(owner_.address(found.bitmap), builder_.CreateLShr(id, 3)));
  return builder_.CreateTrunc(
      builder_.CreateLShr(builder_.CreateZExt(byte, owner_.word_type), builder_.CreateAnd(id, 7)),
      holds->getType());
}

FunctionEmitter::Leaves FunctionEmitter::all_types() {
  ir::Global* table = owner_.program.side_table(nullptr, "all");
  if (table->size == 0) {
    for (ir::Global* global : owner_.program.live_globals) {
      if (!global->described) continue;
      table->data.put_pointer(table->size, global);
      table->size += ir::word_size;
    }
  }
  Value* count = owner_.word(table->size / ir::word_size);
  return {owner_.address(table), count, count};
}

FunctionEmitter::Leaves FunctionEmitter::assembly(const Instruction& instruction) {
  const bool has_output = instruction.type->is_scalar();
  std::string constraints = has_output ? "=&r," : "";
  Leaves inputs;
  for (const ir::Value* input : instruction.operands) {
    inputs.append(leaves(input));
    constraints += "r,";
  }
  llvm::FunctionType* type = owner_.signature(instruction.operands, instruction.type).type;
  Value* output = builder_.CreateCall(
      llvm::InlineAsm::get(type, instruction.text, constraints + "~{memory},~{cc}", /*hasSideEffects=*/true),
      inputs);
  return has_output ? Leaves{output} : Leaves{};
}

}  // namespace vole::codegen
