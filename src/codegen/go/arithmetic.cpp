// Go defines a result wherever LLVM does not: for long shifts, and for the most negative number over -1.
#include "codegen/go/function_emitter.h"

namespace vole::codegen {
namespace {

using ir::Op;
using llvm::Value;

}  // namespace

Value* FunctionEmitter::arithmetic(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool is_float = instruction.type->is_float();
  Value* a = operand(instruction, 0);
  Value* b = instruction.operands.size() > 1 ? operand(instruction, 1) : nullptr;
  switch (op) {
    case Op::convert: return convert(a, instruction.operands[0]->type, instruction.type);
    case Op::choose: return builder_.CreateSelect(a, b, operand(instruction, 2));
    case Op::add: return is_float ? builder_.CreateFAdd(a, b) : builder_.CreateAdd(a, b);
    case Op::subtract: return is_float ? builder_.CreateFSub(a, b) : builder_.CreateSub(a, b);
    case Op::multiply: return is_float ? builder_.CreateFMul(a, b) : builder_.CreateMul(a, b);
    case Op::divide: return is_float ? builder_.CreateFDiv(a, b) : divide(instruction);
    case Op::remainder: return divide(instruction);
    case Op::bit_and: return builder_.CreateAnd(a, b);
    case Op::bit_or: return builder_.CreateOr(a, b);
    case Op::bit_xor: return builder_.CreateXor(a, b);
    case Op::negate: return is_float ? builder_.CreateFNeg(a) : builder_.CreateNeg(a);
    case Op::count_leading_zeros:
      return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, a, builder_.getFalse());
    case Op::count_trailing_zeros:
      return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, a, builder_.getFalse());
    default: llvm_unreachable("not an operation on numbers");
  }
}

Value* FunctionEmitter::convert(Value* value, const ir::Type* from, const ir::Type* to) {
  llvm::Type* type = owner_.scalar_type(to);
  if (from->is_address()) return builder_.CreatePtrToInt(value, type);
  if (to->is_address()) return builder_.CreateIntToPtr(value, type);
  if (from->is_float() && to->is_float()) return builder_.CreateFPCast(value, type);
  if (to->is_float())
    return from->is_signed() ? builder_.CreateSIToFP(value, type) : builder_.CreateUIToFP(value, type);
  if (!from->is_float()) return builder_.CreateIntCast(value, type, from->is_signed());
  // Out of range, Go allows any value. The nearest is the same on every CPU and at every level of
  // optimisation.
  return builder_.CreateIntrinsic(to->is_signed() ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
                                  {type, value->getType()}, {value});
}

Value* FunctionEmitter::divide(const Instruction& instruction) {
  Value* a = operand(instruction, 0);
  Value* b = operand(instruction, 1);
  const bool wants_quotient = instruction.op == Op::divide;
  if (!instruction.type->is_signed())
    return wants_quotient ? builder_.CreateUDiv(a, b) : builder_.CreateURem(a, b);
  llvm::Type* type = a->getType();
  Value* is_minus_one = builder_.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(type));
  Value* divisor = builder_.CreateSelect(is_minus_one, llvm::ConstantInt::get(type, 1), b);
  if (!wants_quotient) return builder_.CreateSRem(a, divisor);
  return builder_.CreateSDiv(builder_.CreateSelect(is_minus_one, builder_.CreateNeg(a), a), divisor);
}

Value* FunctionEmitter::shift(const Instruction& instruction) {
  Value* value = operand(instruction, 0);
  Value* given = operand(instruction, 1);
  llvm::Type* type = value->getType();
  const unsigned width = type->getIntegerBitWidth();
  Value* is_short = builder_.CreateICmpULT(given, llvm::ConstantInt::get(given->getType(), width));
  Value* count = builder_.CreateZExtOrTrunc(given, type);
  if (instruction.op == Op::shift_right && instruction.type->is_signed()) {
    return builder_.CreateAShr(
        value, builder_.CreateSelect(is_short, count, llvm::ConstantInt::get(type, width - 1)));
  }
  Value* shifted =
      instruction.op == Op::shift_left ? builder_.CreateShl(value, count) : builder_.CreateLShr(value, count);
  if (is_short == builder_.getTrue()) return shifted;
  return builder_.CreateSelect(is_short, shifted, llvm::Constant::getNullValue(type));
}

Value* FunctionEmitter::compare(const Instruction& instruction) {
  using llvm::CmpInst;
  const ir::Type* type = instruction.operands[0]->type;
  const auto by_type = [&](CmpInst::Predicate floating, CmpInst::Predicate with_sign,
                           CmpInst::Predicate without) {
    if (type->is_float()) return floating;
    return type->is_signed() ? with_sign : without;
  };
  CmpInst::Predicate predicate = instruction.op == Op::below ? CmpInst::ICMP_ULT : CmpInst::ICMP_ULE;
  switch (instruction.op) {
    case Op::equal: predicate = by_type(CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ, CmpInst::ICMP_EQ); break;
    case Op::not_equal: predicate = by_type(CmpInst::FCMP_UNE, CmpInst::ICMP_NE, CmpInst::ICMP_NE); break;
    case Op::less: predicate = by_type(CmpInst::FCMP_OLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT); break;
    case Op::less_equal: predicate = by_type(CmpInst::FCMP_OLE, CmpInst::ICMP_SLE, CmpInst::ICMP_ULE); break;
    default: break;
  }
  return builder_.CreateCmp(predicate, operand(instruction, 0), operand(instruction, 1));
}

Value* FunctionEmitter::atomic(const Instruction& instruction) {
  using llvm::AtomicRMWInst;
  constexpr auto order = llvm::AtomicOrdering::SequentiallyConsistent;
  Value* address = operand(instruction, 0);
  const ir::Type* type = instruction.op == Op::atomic_load ? instruction.type : instruction.operands[1]->type;
  const llvm::Align alignment(type->size());
  const auto modify = [&](AtomicRMWInst::BinOp op) {
    return builder_.CreateAtomicRMW(op, address, operand(instruction, 1), alignment, order);
  };
  switch (instruction.op) {
    case Op::atomic_load: {
      llvm::LoadInst* load = builder_.CreateAlignedLoad(owner_.scalar_type(type), address, alignment);
      load->setAtomic(order);
      return load;
    }
    case Op::atomic_store: {
      llvm::StoreInst* store = builder_.CreateAlignedStore(operand(instruction, 1), address, alignment);
      store->setAtomic(order);
      return store;
    }
    case Op::atomic_swap: return modify(AtomicRMWInst::Xchg);
    case Op::atomic_add: return modify(AtomicRMWInst::Add);
    case Op::atomic_and: return modify(AtomicRMWInst::And);
    case Op::atomic_or: return modify(AtomicRMWInst::Or);
    default:
      return builder_.CreateExtractValue(
          builder_.CreateAtomicCmpXchg(address, operand(instruction, 1), operand(instruction, 2), alignment,
                                       order, order),
          1);
  }
}

}  // namespace vole::codegen
