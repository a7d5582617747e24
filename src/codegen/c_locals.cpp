#include "codegen/c_locals.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "codegen/kernel.h"

namespace vole::codegen {
namespace {

using Functions = llvm::SetVector<llvm::Function*>;

const char* const c_attribute = "vole-c";
const char* const suspend_symbol = "_ZN4vole7suspendEv";
constexpr uint32_t layout_all_pointers = 0x43;
constexpr llvm::Align heap_alignment = llvm::Align::Constant<8>();

bool is_c(const llvm::Function* function) { return function->hasFnAttribute(c_attribute); }

bool starts_goroutines(const llvm::Module& module) {
  const llvm::GlobalVariable* flag = module.getNamedGlobal("vole_go_starts_goroutines");
  return flag && flag->hasInitializer() && !flag->getInitializer()->isNullValue();
}

llvm::FunctionCallee allocator(llvm::Module& module) {
  llvm::IRBuilder<> types(module.getContext());
  return module.getOrInsertFunction("vole_alloc", types.getPtrTy(), types.getInt32Ty(), types.getInt32Ty());
}

// Who may call a function and expect it to return.
class Callers {
 public:
  explicit Callers(llvm::Module& module) {
    for (llvm::Function& caller : module) {
      for (llvm::Instruction& instruction : llvm::instructions(caller)) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (!call || call->isInlineAsm() || call->doesNotReturn()) continue;
        if (const auto* callee =
                llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases())) {
          direct_[callee].insert(&caller);
        } else {
          (is_c(&caller) ? indirect_in_c_[call->getFunctionType()] : indirect_elsewhere_).insert(&caller);
        }
      }
    }
  }

  // Adds the callers, direct or not, of the functions in the set.
  void close(Functions& set, bool only_c) {
    bool has_indirect = false;
    for (size_t i = 0; i < set.size(); ++i) {
      const llvm::Function* callee = set[i];
      const auto add = [&](const Functions& callers) {
        for (llvm::Function* caller : callers) {
          if (!only_c || is_c(caller)) set.insert(caller);
        }
      };
      add(direct_[callee]);
      // C can get hold of its own functions, and of those that Go exports.
      if (callee->hasAddressTaken() && (is_c(callee) || !callee->hasLocalLinkage())) {
        add(indirect_in_c_[callee->getFunctionType()]);
      }
      if (callee->hasAddressTaken() && !std::exchange(has_indirect, true)) add(indirect_elsewhere_);
    }
  }

 private:
  llvm::DenseMap<const llvm::Function*, Functions> direct_;
  llvm::DenseMap<const llvm::FunctionType*, Functions> indirect_in_c_;
  Functions indirect_elsewhere_;
};

// The collector frees the memory, so a panic or longjmp past the function leaks nothing.
llvm::Value* allocate(llvm::IRBuilder<>& builder, llvm::Value* bytes, llvm::Align alignment) {
  llvm::Function& function = *builder.GetInsertBlock()->getParent();
  if (llvm::DISubprogram* scope = function.getSubprogram()) {
    builder.SetCurrentDebugLocation(llvm::DILocation::get(function.getContext(), 0, 0, scope));
  }
  // The spare bytes allow for alignment, and for a pointer just past the end.
  const uint32_t spare = std::max(alignment, heap_alignment).value();
  bytes = builder.CreateAnd(builder.CreateAdd(bytes, builder.getInt32(spare)), builder.getInt32(~7U));
  llvm::Value* memory =
      builder.CreateCall(allocator(*function.getParent()), {bytes, builder.getInt32(layout_all_pointers)});

  // C may keep its only pointer in a global, where the collector does not look.
  llvm::Value* anchor = llvm::IRBuilder<>(&function.front().front()).CreateAlloca(builder.getPtrTy());
  builder.CreateStore(memory, anchor, /*isVolatile=*/true);
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::ReturnInst>(block.getTerminator()) || block.getTerminatingMustTailCall()) continue;
    llvm::IRBuilder<>(block.getTerminator()).CreateLoad(builder.getPtrTy(), anchor, /*isVolatile=*/true);
  }
  if (alignment <= heap_alignment) return memory;
  llvm::Value* address = builder.CreatePtrToInt(memory, builder.getInt32Ty());
  return builder.CreatePtrAdd(memory, builder.CreateAnd(builder.CreateNeg(address), spare - 1));
}

void replace(llvm::AllocaInst& local, llvm::Value* place) {
  for (llvm::User* user : llvm::make_early_inc_range(local.users())) {
    if (auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) marker->eraseFromParent();
  }
  local.replaceAllUsesWith(place);
  local.eraseFromParent();
}

bool may_be_kept(const llvm::Value& address) {
  return llvm::PointerMayBeCaptured(&address, /*ReturnCaptures=*/false);
}

// A struct that is passed on the stack becomes a local like any other.
void copy_kept_parameters(llvm::Function& function) {
  for (llvm::Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr() || !may_be_kept(parameter)) continue;
    llvm::IRBuilder<> builder(&function.front().front());
    llvm::AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, {}, &parameter, {},
                         function.getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
  }
}

void move_locals(llvm::Function& function) {
  copy_kept_parameters(function);
  const llvm::DataLayout& layout = function.getDataLayout();
  std::vector<llvm::AllocaInst*> kept;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local && may_be_kept(*local)) kept.push_back(local);
  }

  // Those of a fixed size share one allocation.
  std::vector<std::pair<llvm::AllocaInst*, uint64_t>> offsets;
  uint64_t size = 0;
  llvm::Align alignment;
  for (llvm::AllocaInst* local : kept) {
    const uint64_t each = layout.getTypeAllocSize(local->getAllocatedType());
    if (local->isStaticAlloca()) {
      offsets.emplace_back(local, llvm::alignTo(size, local->getAlign()));
      size =
          offsets.back().second + each * llvm::cast<llvm::ConstantInt>(local->getArraySize())->getZExtValue();
      alignment = std::max(alignment, local->getAlign());
    } else {
      llvm::IRBuilder<> builder(local);
      llvm::Value* count = builder.CreateZExtOrTrunc(local->getArraySize(), builder.getInt32Ty());
      replace(*local, allocate(builder, builder.CreateMul(count, builder.getInt32(each)), local->getAlign()));
    }
  }
  if (offsets.empty()) return;
  llvm::IRBuilder<> builder(&function.front().front());
  llvm::Value* frame = allocate(builder, builder.getInt32(size), alignment);
  std::vector<llvm::Value*> places;
  for (const auto& [local, offset] : offsets)
    places.push_back(builder.CreatePtrAdd(frame, builder.getInt32(offset)));
  for (size_t i = 0; i < offsets.size(); ++i) replace(*offsets[i].first, places[i]);
}

}  // namespace

void mark_c_functions(llvm::Module& module) {
  if (!starts_goroutines(module)) return;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !is_go_function(function)) function.addFnAttr(c_attribute);
  }
  allocator(module);
}

void move_c_locals_to_heap(llvm::Module& module) {
  llvm::Function* suspend = module.getFunction(suspend_symbol);
  if (!suspend || llvm::none_of(module, [](const llvm::Function& function) { return is_c(&function); }))
    return;
  Callers callers(module);
  Functions waiting;
  waiting.insert(suspend);
  callers.close(waiting, /*only_c=*/false);
  // C that waits in the kernel blocks its thread, and its frames stay where they are.
  waiting.remove_if([](const llvm::Function* function) { return !is_go_function(*function); });
  callers.close(waiting, /*only_c=*/true);
  for (llvm::Function* function : waiting) {
    if (is_c(function)) move_locals(*function);
  }
}

}  // namespace vole::codegen
