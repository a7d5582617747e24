#include "codegen/kernel.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "codegen/stages.h"

namespace vole::codegen {
namespace {

using Functions = llvm::SetVector<llvm::Function*>;

const char* const go_attribute = "vole-go";
const char* const write_barrier = "vole_write_barrier";

// ---- Features

void fold_branches(llvm::Function& function) {
  for (bool changed = true; changed;) {
    changed = false;
    for (llvm::BasicBlock& block : function) {
      changed |= llvm::SimplifyInstructionsInBlock(&block);
      changed |= llvm::ConstantFoldTerminator(&block, /*DeleteDeadConditions=*/true);
    }
    changed |= llvm::removeUnreachableBlocks(function);
  }
}

bool is_set(const llvm::GlobalVariable& flag) {
  return llvm::any_of(flag.users(), [](const llvm::User* user) { return !llvm::isa<llvm::LoadInst>(user); });
}

void make_constant(llvm::GlobalVariable& flag, bool value, Functions& readers) {
  flag.setInitializer(llvm::ConstantInt::get(flag.getValueType(), value ? 1 : 0));
  for (llvm::User* user : llvm::make_early_inc_range(flag.users())) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
      readers.insert(load->getFunction());
      load->replaceAllUsesWith(llvm::ConstantInt::get(load->getType(), value ? 1 : 0));
      load->eraseFromParent();
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
      store->eraseFromParent();
    }
  }
}

auto flags_in_use(llvm::Module& module) {
  return llvm::make_filter_range(module.globals(), [](const llvm::GlobalVariable& variable) {
    return variable.getName().starts_with("vole_uses_") && variable.hasLocalLinkage() &&
           !variable.use_empty();
  });
}

// ---- Barriers

// What the program's interrupt handlers can call. A call through a pointer may reach any function of its type
// whose address is taken.
Functions reachable_from_handlers(llvm::Module& module) {
  Functions reached;
  if (llvm::Function* claim = module.getFunction("vole_claim_interrupt")) {
    for (llvm::User* user : claim->users()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      if (auto* handler = call ? llvm::dyn_cast<llvm::Function>(call->getArgOperand(1)) : nullptr)
        reached.insert(handler);
    }
  }
  llvm::SmallPtrSet<llvm::FunctionType*, 8> indirect_types;
  for (size_t index = 0; index < reached.size(); ++index) {
    for (llvm::Instruction& instruction : llvm::instructions(*reached[index])) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call || call->isInlineAsm()) continue;
      if (auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand())) {
        reached.insert(callee);
      } else if (indirect_types.insert(call->getFunctionType()).second) {
        // A function that ignores its closure may have been declared without it.
        llvm::ArrayRef<llvm::Type*> parameters = call->getFunctionType()->params();
        for (llvm::Function& candidate : module) {
          llvm::ArrayRef<llvm::Type*> taken = candidate.getFunctionType()->params();
          bool fits = taken == parameters || (!parameters.empty() && taken == parameters.drop_back());
          if (fits && candidate.hasAddressTaken()) reached.insert(&candidate);
        }
      }
    }
  }
  return reached;
}

bool holds_pointer(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), holds_pointer);
}

struct Write {
  llvm::Value* address = nullptr;
  llvm::Value* bytes = nullptr;
};

// The memory that the instruction overwrites, if pointers may be in it.
Write pointer_write(llvm::Instruction& instruction) {
  if (auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
    return {bulk->getDest(), bulk->getLength()};
  auto of_value = [&](llvm::Value* address, llvm::Value* value, bool atomic) -> Write {
    llvm::Type* type = value->getType();
    // An atomic operation on a pointer may have been written as one on an integer.
    if (!holds_pointer(type) && !(atomic && llvm::isa<llvm::PtrToIntOperator>(value))) return {};
    uint64_t bytes = instruction.getDataLayout().getTypeStoreSize(type);
    return {address, llvm::ConstantInt::get(llvm::Type::getInt32Ty(type->getContext()), bytes)};
  };
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    return of_value(store->getPointerOperand(), store->getValueOperand(), store->isAtomic());
  }
  if (auto* swap = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    return of_value(swap->getPointerOperand(), swap->getValOperand(), true);
  }
  if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    return of_value(swap->getPointerOperand(), swap->getNewValOperand(), true);
  }
  return {};
}

// A call that can be inlined needs a location in any function that has debug information.
llvm::CallInst* located(llvm::CallInst* call) {
  llvm::DISubprogram* scope = call->getFunction()->getSubprogram();
  if (scope && !call->getDebugLoc())
    call->setDebugLoc(llvm::DILocation::get(call->getContext(), 0, 0, scope));
  return call;
}

void insert_barriers_in(llvm::Function& function, llvm::Function& barrier) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    Write write = pointer_write(instruction);
    if (!write.address || llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(write.address))) continue;
    llvm::IRBuilder<> builder(&instruction);
    located(builder.CreateCall(
        &barrier, {write.address, builder.CreateZExtOrTrunc(write.bytes, builder.getInt32Ty())}));
  }
}

// ---- Stack checks

uint64_t local_bytes(llvm::Function& function) {
  uint64_t bytes = 0;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (auto size = local ? local->getAllocationSize(function.getDataLayout()) : std::nullopt) bytes += *size;
  }
  return bytes;
}

bool is_only_a_vector(const llvm::Function& function) {
  const llvm::GlobalVariable* vectors = function.getParent()->getNamedGlobal("vole_vectors");
  return vectors && function.hasLocalLinkage() && llvm::all_of(function.users(), [&](const llvm::User* user) {
           return user == vectors->getInitializer();
         });
}

// Each stack has a margin for the kernel's own calls, and for a last small frame.
bool needs_stack_check(llvm::Function& function) {
  constexpr uint64_t small_frame = 64;
  if (function.isDeclaration() || function.hasFnAttribute(llvm::Attribute::Naked)) return false;
  if (is_only_a_vector(function)) return false;
  if (local_bytes(function) > small_frame) return true;
  llvm::StringRef name = function.getName();
  bool kernel = name.starts_with("vole_") || name.starts_with("_ZN4vole") || name.starts_with("_ZNK4vole");
  return !kernel && llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && !call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call);
  });
}

}  // namespace

void mark_go_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr(go_attribute);
  }
}

std::vector<std::string> declare_kernel_hooks(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  for (const char* name : {write_barrier, frame_check}) {
    module.getOrInsertFunction(name, llvm::Type::getVoidTy(context), llvm::PointerType::getUnqual(context),
                               llvm::Type::getInt32Ty(context));
  }
  return {write_barrier, frame_check};
}

// Code that one flag guards may hold the only store to another, so this goes round until nothing changes.
KernelFeatures resolve_kernel_features(llvm::Module& module, Optimizer& optimizer) {
  Functions readers;
  llvm::GlobalVariable* goroutines = module.getNamedGlobal("vole_go_starts_goroutines");
  if (goroutines && goroutines->hasDefinitiveInitializer()) {
    make_constant(*goroutines, !goroutines->getInitializer()->isNullValue(), readers);
  }
  for (;;) {
    for (llvm::GlobalVariable& flag : flags_in_use(module)) {
      if (!is_set(flag)) make_constant(flag, false, readers);
    }
    if (readers.empty()) break;
    for (llvm::Function* function : readers.takeVector()) fold_branches(*function);
    optimizer.remove_dead_code(module);
  }
  llvm::StringSet<> used;
  for (llvm::GlobalVariable& flag : flags_in_use(module)) {
    used.insert(flag.getName());
    make_constant(flag, true, readers);
  }
  return {.threads = used.contains("vole_uses_threads"),
          .handlers = used.contains("vole_uses_handlers"),
          .heap = used.contains("vole_uses_heap")};
}

// Any function can be started on any thread, so with threads all of them need barriers.
void insert_write_barriers(llvm::Module& module, KernelFeatures features) {
  llvm::Function* barrier = module.getFunction(write_barrier);
  if (!barrier || !features.heap || !(features.threads || features.handlers)) return;
  Functions preempting = reachable_from_handlers(module);
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(go_attribute)) continue;
    if (features.threads || preempting.contains(&function)) insert_barriers_in(function, *barrier);
  }
}

void insert_stack_checks(llvm::Module& module) {
  llvm::Function* check = module.getFunction(frame_check);
  if (!check || check->isDeclaration()) return;
  for (llvm::Function& function : module) {
    if (!needs_stack_check(function)) continue;
    llvm::IRBuilder<> builder(&function.getEntryBlock(),
                              function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    llvm::CallInst* call = located(
        builder.CreateCall(check, {builder.CreateStackSave(), builder.getInt32(local_bytes(function))}));
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined);
  }
  if (check->use_empty()) check->eraseFromParent();
}

}  // namespace vole::codegen
