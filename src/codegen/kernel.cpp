#include "codegen/kernel.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "codegen/callees.h"
#include "codegen/native_symbols.h"
#include "codegen/stack_checks.h"
#include "codegen/stages.h"

namespace vole::codegen {
namespace {

using Functions = llvm::SetVector<llvm::Function*>;

const char* const go_attribute = "vole-go";
const char* const firmware_attribute = "vole-firmware";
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

bool is_flag(const llvm::GlobalVariable& variable) { return variable.getName().starts_with("vole_uses_"); }

auto flags_in_use(llvm::Module& module) {
  return llvm::make_filter_range(module.globals(), [](const llvm::GlobalVariable& variable) {
    return is_flag(variable) && variable.hasLocalLinkage() && !variable.use_empty();
  });
}

// The store counts only if it is reachable, as with the kernel's own.
void set_flag_in(llvm::Function& function, const char* name) {
  llvm::GlobalVariable* flag = function.getParent()->getNamedGlobal(name);
  if (!flag || function.isDeclaration()) return;
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(builder.getInt8(1), flag);
}

void set_flag_where_program_uses(llvm::Value* value, const char* flag) {
  if (!value) return;
  for (llvm::User* user : value->users()) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
    if (instruction && !is_firmware_function(*instruction->getFunction()))
      set_flag_in(*instruction->getFunction(), flag);
  }
}

// ---- Barriers

// Each function that a handler can reach, and the call by which it first does.
using CallsByCallee = llvm::MapVector<llvm::Function*, const llvm::Instruction*>;

CallsByCallee reachable_from_handlers(llvm::Module& module, const Options& options,
                                      llvm::function_ref<bool(const llvm::CallBase&)> follows) {
  Callees callees(module);
  CallsByCallee reached;
  for (const auto& [name, number] : options.named_handlers) {
    if (llvm::Function* handler = module.getFunction(name)) reached.insert({handler, nullptr});
  }
  if (llvm::Function* claim = module.getFunction("vole_claim_interrupt")) {
    auto* handler_type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), false);
    for (llvm::User* user : claim->users()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      if (!call) continue;
      // The argument may become a constant only when the caller is inlined.
      auto* named = llvm::dyn_cast<llvm::Function>(call->getArgOperand(1));
      for (llvm::Function* handler : named ? std::vector{named} : callees.of_type(handler_type))
        reached.insert({handler, nullptr});
    }
  }
  for (size_t index = 0; index < reached.size(); ++index) {
    for (const llvm::Instruction& instruction : llvm::instructions(*reached.begin()[index].first)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call || !follows(*call)) continue;
      for (llvm::Function* callee : callees.of(*call)) reached.insert({callee, call});
    }
  }
  return reached;
}

// A panic ends the handler anyway, a select with a default case does not wait, and too many functions have
// the type func() for a guess to be worth a warning.
bool is_worth_a_warning(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee) return call.getFunctionType() != plain_closure_type(call.getContext());
  llvm::StringRef name = callee->getName();
  if (name == "runtime.chanSelect") {
    return llvm::none_of(call.args(), [](const llvm::Use& argument) {
      const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(argument.get());
      return constant && constant->getBitWidth() <= 8 && constant->isZero();
    });
  }
  return !name.starts_with("runtime.panic") &&
         !llvm::isa<llvm::UnreachableInst>(call.getParent()->getTerminator());
}

const char* offence_of(const llvm::Function& function) {
  return llvm::StringSwitch<const char*>(function.getName())
      .Cases({"vole_alloc", "vole_go_spawn"}, "allocate")
      .Cases({"vole_go_send", "vole_go_receive", "vole_go_select", "vole_go_sleep", "vole_go_wait_in"},
             "wait")
      .Default(nullptr);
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

void insert_barriers_in(llvm::Function& function, llvm::Function& barrier) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    Write write = pointer_write(instruction);
    if (!write.address || llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(write.address))) continue;
    llvm::IRBuilder<> builder(&instruction);
    locate(*builder.CreateCall(
        &barrier, {write.address, builder.CreateZExtOrTrunc(write.bytes, builder.getInt32Ty())}));
  }
}

}  // namespace

bool is_go_function(const llvm::Function& function) { return function.hasFnAttribute(go_attribute); }

void mark_go_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr(go_attribute);
  }
}

bool is_firmware_function(const llvm::Function& function) {
  return function.hasFnAttribute(firmware_attribute);
}

void mark_firmware_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr(firmware_attribute);
  }
}

std::vector<std::string> declare_kernel_hooks(llvm::Module& module) {
  llvm::IRBuilder<> types(module.getContext());
  module.getOrInsertFunction(write_barrier, types.getVoidTy(), types.getPtrTy(), types.getInt32Ty());
  module.getOrInsertFunction(frame_check, types.getVoidTy(), types.getPtrTy());
  module.getOrInsertFunction(room_check, types.getVoidTy(), types.getInt32Ty());
  for (const char* name : {end_marker, end_check}) module.getOrInsertFunction(name, types.getVoidTy());
  std::vector<std::string> hooks = {write_barrier};
  llvm::append_range(hooks, stack_hooks);
  return hooks;
}

void set_implied_features(llvm::Module& module, const NativeSymbols& native, const Options& options) {
  const char* const own_vectors = "vole_uses_own_vectors";
  set_flag_where_program_uses(module.getNamedGlobal("errno"), "vole_uses_errno");
  set_flag_where_program_uses(module.getFunction("vole_claim_interrupt"), own_vectors);
  for (llvm::Function& function : module) {
    if (function.hasFnAttribute("interrupt") && !is_firmware_function(function))
      set_flag_in(function, own_vectors);
  }
  // A named handler may be machine code, and is always in the table. One for faults ends no wait.
  llvm::Function* start = module.getFunction("vole_start");
  if (start && !start->isDeclaration() && native.program_needs("errno"))
    set_flag_in(*start, "vole_uses_errno");
  for (const auto& [name, number] : options.named_handlers) {
    const llvm::Function* handler = module.getFunction(name);
    if (start && handler && !is_firmware_function(*handler) && name != "HardFault_Handler")
      set_flag_in(*start, own_vectors);
  }
}

// Code that one flag guards may hold the only store to another, so this goes round until nothing changes.
KernelFeatures resolve_kernel_features(llvm::Module& module, const NativeSymbols& native,
                                       Optimizer& optimizer) {
  Functions readers;
  llvm::StringSet<> used;
  // An object that was compiled with the kernel's headers may set any flag that it names.
  for (llvm::GlobalVariable& flag : module.globals()) {
    if (!is_flag(flag) || flag.hasLocalLinkage() || !native.program_defines(flag.getName())) continue;
    used.insert(flag.getName());
    make_constant(flag, true, readers);
  }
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
  for (llvm::GlobalVariable& flag : flags_in_use(module)) {
    used.insert(flag.getName());
    make_constant(flag, true, readers);
  }
  return {.threads = used.contains("vole_uses_threads"),
          .handlers = used.contains("vole_uses_handlers"),
          .heap = used.contains("vole_uses_heap")};
}

// Any function can be started on any thread, so with threads all of them need barriers.
void insert_write_barriers(llvm::Module& module, const Options& options, KernelFeatures features) {
  llvm::Function* barrier = module.getFunction(write_barrier);
  if (!barrier || !features.heap || !(features.threads || features.handlers)) return;
  CallsByCallee preempting =
      reachable_from_handlers(module, options, [](const llvm::CallBase&) { return true; });
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(go_attribute)) continue;
    if (features.threads || preempting.contains(&function)) insert_barriers_in(function, *barrier);
  }
}

std::string warn_about_handlers(llvm::Module& module, const Options& options) {
  CallsByCallee reached = reachable_from_handlers(module, options, [](const llvm::CallBase& call) {
    return !offence_of(*call.getFunction()) && is_worth_a_warning(call);
  });
  std::string warnings;
  for (auto [function, last_call] : reached) {
    const char* offence = offence_of(*function);
    if (!offence || !last_call || !last_call->getFunction()->hasFnAttribute(go_attribute)) continue;
    std::string chain;
    std::string place;
    for (const llvm::Instruction* call = last_call; call;
         call = reached.lookup(const_cast<llvm::Function*>(call->getFunction()))) {
      const llvm::Function& caller = *call->getFunction();
      if (!caller.hasFnAttribute(go_attribute) || caller.getName().contains('$')) continue;
      chain = caller.getName().str() + (chain.empty() ? "" : " -> ") + chain;
      const llvm::DILocation* location = call->getDebugLoc();
      if (location && (place.empty() || caller.getName().starts_with("main."))) {
        place = llvm::formatv("{0}:{1}:{2}: ", location->getFilename(), location->getLine(),
                              location->getColumn());
      }
    }
    warnings += llvm::formatv(
        "{0}warning: an interrupt handler may {1}, which stops the program: {2} [handler-{1}s]\n", place,
        offence, chain);
  }
  return warnings;
}

void locate(llvm::Instruction& call) {
  llvm::DISubprogram* scope = call.getFunction()->getSubprogram();
  if (scope && !call.getDebugLoc()) call.setDebugLoc(llvm::DILocation::get(call.getContext(), 0, 0, scope));
}

}  // namespace vole::codegen
