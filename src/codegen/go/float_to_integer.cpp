// A float that is out of range converts to the nearest integer, and a NaN to 0. Without an FPU, LLVM does
// that with three comparisons of floats beside each conversion, and each of those is a call. The same can be
// told from the float's bits with a few comparisons of integers, so this writes one function for each pair of
// types.
#include "codegen/go/float_to_integer.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace vole::codegen {
namespace {

llvm::Function* write_conversion(llvm::Function& intrinsic) {
  const bool is_signed = intrinsic.getIntrinsicID() == llvm::Intrinsic::fptosi_sat;
  llvm::Type* from = intrinsic.getArg(0)->getType();
  llvm::Type* to = intrinsic.getReturnType();
  const unsigned width = to->getIntegerBitWidth();
  const unsigned float_width = from->getPrimitiveSizeInBits();
  llvm::Function* function = llvm::Function::Create(
      intrinsic.getFunctionType(), llvm::Function::InternalLinkage,
      "runtime.float" + llvm::Twine(float_width) + (is_signed ? "ToInt" : "ToUint") + llvm::Twine(width),
      intrinsic.getParent());
  function->setDoesNotAccessMemory();
  function->setWillReturn();
  function->setDoesNotThrow();
  function->addFnAttr(llvm::Attribute::OptimizeForSize);
  function->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);

  const auto add_block = [&] { return llvm::BasicBlock::Create(function->getContext(), "", function); };
  llvm::IRBuilder<> builder(add_block());
  const auto bits_of = [&](const llvm::APFloat& value) { return builder.getInt(value.bitcastToAPInt()); };
  const llvm::APFloat one(from->getFltSemantics(), 1);
  const llvm::APFloat limit =
      scalbn(one, static_cast<int>(is_signed ? width - 1 : width), llvm::RoundingMode::TowardZero);
  llvm::Value* bits = builder.CreateBitCast(function->getArg(0), builder.getIntNTy(float_width));
  llvm::Value* magnitude = builder.CreateAnd(bits, llvm::APInt::getSignedMaxValue(float_width));
  llvm::BasicBlock* in_range = add_block();
  llvm::BasicBlock* out_of_range = add_block();
  // The bits of positive floats are ordered as their values are, and those of negative ones lie above them
  // all.
  builder.CreateCondBr(builder.CreateICmpULT(is_signed ? magnitude : bits, bits_of(limit)), in_range,
                       out_of_range);

  builder.SetInsertPoint(in_range);
  builder.CreateRet(is_signed ? builder.CreateFPToSI(function->getArg(0), to)
                              : builder.CreateFPToUI(function->getArg(0), to));

  builder.SetInsertPoint(out_of_range);
  const llvm::APInt most =
      is_signed ? llvm::APInt::getSignedMaxValue(width) : llvm::APInt::getMaxValue(width);
  llvm::Value* nearest =
      builder.CreateSelect(builder.CreateIsNeg(bits), builder.getInt(~most), builder.getInt(most));
  llvm::Value* is_nan =
      builder.CreateICmpUGT(magnitude, bits_of(llvm::APFloat::getInf(from->getFltSemantics())));
  builder.CreateRet(builder.CreateSelect(is_nan, builder.getIntN(width, 0), nearest));
  return function;
}

}  // namespace

void shorten_float_conversions(llvm::Module& module, const llvm::TargetMachine& machine) {
  for (llvm::Function& intrinsic : llvm::make_early_inc_range(module)) {
    const llvm::Intrinsic::ID id = intrinsic.getIntrinsicID();
    if ((id != llvm::Intrinsic::fptosi_sat && id != llvm::Intrinsic::fptoui_sat) || intrinsic.use_empty())
      continue;
    const llvm::Function& caller = *llvm::cast<llvm::CallInst>(intrinsic.user_back())->getFunction();
    // A CPU that has a square root for a type of float converts it too.
    const bool has_instruction =
        intrinsic.getReturnType()->getIntegerBitWidth() <= 32 &&
        machine.getTargetTransformInfo(caller).haveFastSqrt(intrinsic.getArg(0)->getType());
    if (!has_instruction) intrinsic.replaceAllUsesWith(write_conversion(intrinsic));
  }
}

}  // namespace vole::codegen
