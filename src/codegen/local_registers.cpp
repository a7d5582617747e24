// For each variable, LLVM's own pass goes through all the blocks that come after its first value. That is
// quadratic in a function with thousands of both. Its SSAUpdater goes back from each use instead, which takes
// only as long as the variable lives.
//
// A variable may be replaced by registers when it is only zeroed whole, or loaded and stored in scalars at
// fixed offsets, and any two of those are either the same bytes with the same type or do not overlap.
#include "codegen/local_registers.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <map>

namespace vole::codegen {
namespace {

constexpr size_t most_blocks_left_to_llvm = 2000;

// The loads and stores of a variable, by their offset.
using Accesses = std::map<int64_t, llvm::SmallVector<llvm::Instruction*>>;

bool zeroes_whole(const llvm::User* user, const llvm::Instruction& address) {
  const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(user);
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&address);
  if (!fill || !variable || !variable->isStaticAlloca() || fill->isVolatile()) return false;
  const auto* byte = llvm::dyn_cast<llvm::ConstantInt>(fill->getValue());
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(fill->getLength());
  return byte && byte->isZero() && length &&
         length->equalsInt(*variable->getAllocationSize(address.getDataLayout()));
}

// False if the address is used in some other way.
bool find_accesses(llvm::Instruction& address, int64_t offset, Accesses& accesses) {
  return llvm::all_of(address.users(), [&](llvm::User* user) {
    if (zeroes_whole(user, address)) return true;
    if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
      llvm::APInt distance(address.getDataLayout().getIndexTypeSizeInBits(step->getType()), 0);
      return step->accumulateConstantOffset(address.getDataLayout(), distance) &&
             find_accesses(*step, offset + distance.getSExtValue(), accesses);
    }
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    accesses[offset].push_back(llvm::cast<llvm::Instruction>(user));
    return load ? load->isSimple() : store && store->isSimple() && store->getValueOperand() != &address;
  });
}

bool are_separate(const Accesses& accesses, const llvm::DataLayout& layout) {
  int64_t end = 0;
  for (const auto& [offset, instructions] : accesses) {
    llvm::Type* type = instructions[0]->getAccessType();
    const auto has_that_type = [&](const llvm::Instruction* each) { return each->getAccessType() == type; };
    if (offset < end || !llvm::all_of(instructions, has_that_type)) return false;
    end = offset + static_cast<int64_t>(layout.getTypeStoreSize(type));
  }
  return true;
}

void promote(llvm::AllocaInst& variable) {
  Accesses accesses;
  if (!find_accesses(variable, 0, accesses) || !are_separate(accesses, variable.getDataLayout())) return;
  for (llvm::User* user : llvm::SmallVector<llvm::User*>(variable.users())) {
    if (!zeroes_whole(user, variable)) continue;
    auto* fill = llvm::cast<llvm::Instruction>(user);
    // These stores are about to go, so their address does not matter.
    for (auto& [offset, instructions] : accesses) {
      llvm::Constant* zero = llvm::Constant::getNullValue(instructions[0]->getAccessType());
      instructions.push_back(new llvm::StoreInst(zero, &variable, fill->getIterator()));
    }
    fill->eraseFromParent();
  }
  for (const auto& [offset, instructions] : accesses) {
    llvm::SSAUpdater updater;
    llvm::LoadAndStorePromoter(
        llvm::SmallVector<const llvm::Instruction*>(instructions.begin(), instructions.end()), updater)
        .run(instructions);
  }
}

}  // namespace

void promote_in_long_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.size() <= most_blocks_left_to_llvm) continue;
    llvm::SmallVector<llvm::AllocaInst*> variables;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) variables.push_back(variable);
    }
    for (llvm::AllocaInst* variable : variables) promote(*variable);
  }
}

}  // namespace vole::codegen
