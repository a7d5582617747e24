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

}  // namespace

FunctionEmitter::FunctionEmitter(ModuleEmitter& owner, ir::Function& function)
    : owner_(owner),
      source_(function),
      function_(*owner.function(function)),
      builder_(owner.context),
      values_(function.value_count),
      blocks_(function.block_count),
      shared_slots_(function.value_count) {}

// A release may come before its object in the order of the blocks, so these slots are made first.
void FunctionEmitter::make_shared_slots() {
  for (const ir::Block* block : source_.blocks) {
    for (const Instruction* instruction : block->instructions) {
      const Instruction* owner =
          instruction->op == Op::release ? instruction->operands[0]->instruction() : nullptr;
      if (owner && !shared_slots_[owner->id])
        shared_slots_[owner->id] = new_slot(owner->op == Op::alloc ? owner->subject : owner->type);
    }
  }
}

void FunctionEmitter::receive_parameters() {
  llvm::Argument* argument = function_.arg_begin() + (owner_.shape(source_.result).in_memory ? 1 : 0);
  for (const ir::Value* parameter : source_.parameters) {
    Leaves& received = values_[parameter->id];
    for (size_t i = owner_.shape(parameter->type).leaves.size(); i > 0; --i) received.push_back(argument++);
    if (ir::owns_memory(*parameter)) received[0] = copy_of(received[0], *parameter);
  }
}

void FunctionEmitter::emit() {
  if (owner_.debug) owner_.debug->enter(source_, function_);
  slots_ = llvm::BasicBlock::Create(owner_.context, "", &function_);
  make_shared_slots();
  for (const ir::Block* block : source_.blocks)
    blocks_[block->id] = llvm::BasicBlock::Create(owner_.context, "", &function_);
  builder_.SetInsertPoint(blocks_[source_.blocks[0]->id]);
  if (owner_.debug)
    builder_.SetCurrentDebugLocation(owner_.debug->location(*source_.blocks[0]->instructions[0]));
  receive_parameters();
  for (const ir::Block* block : source_.blocks) {
    builder_.SetInsertPoint(blocks_[block->id]);
    for (const Instruction* instruction : block->instructions) {
      // A release is no part of the source, and belongs to no scope.
      if (owner_.debug && instruction->op != Op::release)
        builder_.SetCurrentDebugLocation(owner_.debug->location(*instruction));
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
    Value* zeros = temporary(*value);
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
    case Op::expose:
    case Op::reinterpret:
    case Op::bind:
    case Op::hide: return leaves(instruction.operands[0]);
    case Op::call:
      return call(operand(instruction, 0), llvm::ArrayRef(instruction.operands).drop_front(), instruction);
    case Op::promote: return promote(instruction);
    case Op::method: return {method(instruction)};
    case Op::is_type: return {is_type(operand(instruction, 0), instruction.subject)};
    case Op::implements: return {implements(instruction)};
    case Op::check: check(instruction); return {};
    case Op::assembly:
    case Op::keep: return assembly(instruction);
    case Op::reached: return {builder_.getInt1(instruction.operands[0]->constant()->symbol->is_live)};
    case Op::all_types: return all_types();
    case Op::escape: return {};
    case Op::release: builder_.CreateLifetimeEnd(shared_slots_[instruction.operands[0]->id]); return {};
    case Op::jump: builder_.CreateBr(blocks_[instruction.targets[0]->id]); return {};
    case Op::branch:
      builder_.CreateCondBr(operand(instruction, 0), blocks_[instruction.targets[0]->id],
                            blocks_[instruction.targets[1]->id]);
      return {};
    case Op::return_: return_from(instruction); return {};
    case Op::unreachable: builder_.CreateUnreachable(); return {};
    case Op::atomic_load:
    case Op::atomic_store:
    case Op::atomic_swap:
    case Op::atomic_add:
    case Op::atomic_and:
    case Op::atomic_or:
    case Op::atomic_compare_swap: return {atomic(instruction)};
    case Op::equal:
    case Op::not_equal:
    case Op::less:
    case Op::less_equal:
    case Op::below:
    case Op::below_equal: return {compare(instruction)};
    case Op::shift_left:
    case Op::shift_right: return {shift(instruction)};
    case Op::convert:
    case Op::choose:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::remainder:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::negate:
    case Op::count_leading_zeros:
    case Op::count_trailing_zeros: return {arithmetic(instruction)};
  }
  llvm_unreachable("every operation has its case");
}

Value* FunctionEmitter::new_slot(const ir::Type* type) {
  const bool is_plain = type->is_scalar() && !type->is(ir::Kind::bool_);
  llvm::Type* held =
      is_plain ? owner_.scalar_type(type) : llvm::ArrayType::get(builder_.getInt8Ty(), type->size());
  auto* slot = new llvm::AllocaInst(held, 0, nullptr, llvm::Align(type->alignment()), "", slots_);
  describe_stack_object(*slot, type);
  return slot;
}

// LLVM lets slots share memory if it is told when each is in use.
Value* FunctionEmitter::stack_slot(const ir::Type* type, const ir::Value* owner) {
  Value* slot = owner->constant() ? new_slot(type) : shared_slots_[owner->id];
  if (!slot) return new_slot(type);
  builder_.CreateLifetimeStart(slot);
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

Value* FunctionEmitter::temporary(const ir::Value& owner) {
  const ir::Type* type = owner.type;
  if (type->size() <= owner_.program.largest_temporary) return stack_slot(type, &owner);
  return heap_block(owner_.word(type->size()), owner_.scalar(*owner_.program.pointer_layout(type)));
}

Value* FunctionEmitter::copy_of(Value* address, const ir::Value& owner) {
  Value* copy = temporary(owner);
  const llvm::Align alignment = access_alignment(owner.type);
  builder_.CreateMemCpy(copy, alignment, address, alignment, owner_.word(owner.type->size()));
  return copy;
}

Value* FunctionEmitter::alloc(const Instruction& instruction) {
  const ir::Type* type = instruction.subject;
  if (type->size() == 0) return owner_.empty_object();
  if (instruction.is_scratch)
    return instruction.on_stack ? stack_slot(type, &instruction)
                                : llvm::Constant::getNullValue(builder_.getPtrTy());
  Value* address = instruction.on_stack ? stack_slot(type, &instruction)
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
  Value* address = operand(instruction, 0);
  if (ir::owns_memory(instruction)) return {copy_of(address, instruction)};
  return load(address, instruction.type, instruction.is_volatile);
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
  Value* whole = temporary(instruction);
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
                                              const Instruction& result) {
  const Shape& shape = owner_.shape(result.type);
  llvm::SmallVector<Value*, 8> inputs;
  if (shape.in_memory) inputs.push_back(temporary(result));
  llvm::SmallVector<Value*> zeros;  // Large ones, which are written out for this call alone.
  for (const ir::Value* argument : arguments) {
    inputs.append(leaves(argument));
    if (argument->constant() && argument->type->lives_in_memory() &&
        llvm::isa<llvm::AllocaInst>(inputs.back()))
      zeros.push_back(inputs.back());
  }
  const Signature signature = owner_.signature(arguments, result.type);
  llvm::CallInst* made = builder_.CreateCall(signature.type, code, inputs);
  made->setAttributes(signature.attributes);
  if (code->getName() == "vole_go_mark") made->addFnAttr(llvm::Attribute::ReturnsTwice);
  for (Value* slot : zeros) builder_.CreateLifetimeEnd(slot);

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
      call(fault, arguments, instruction);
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

// Null unless the program can make structs at run time that have the methods of an embedded field.
llvm::Function* FunctionEmitter::promotion_hook(std::string_view name) {
  ir::Function* hook = owner_.program.library->runtime_function(name);
  return hook->is_live ? owner_.function(*hook) : nullptr;
}

FunctionEmitter::Leaves FunctionEmitter::promote(const Instruction& instruction) {
  llvm::Function* hook = promotion_hook("promotedValue");
  return hook ? call(hook, instruction.operands, instruction) : leaves(instruction.operands[0]);
}

Value* FunctionEmitter::method(const Instruction& instruction) {
  const ir::Dispatch& dispatch = owner_.program.dispatch.at(instruction.selector->untagged);
  if (dispatch.targets.empty()) return llvm::PoisonValue::get(owner_.pointer_type);  // The interface was nil.
  if (dispatch.is_direct) return owner_.function(*dispatch.targets[0]);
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
  if (llvm::Function* hook = promotion_hook("promotedType"))
    descriptor = builder_.CreateCall(hook, descriptor);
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
