// There are two kinds of check, and each stack has a reserve below its limit for what runs between two
// checks. The build works out the reserves from the machine code, so leaving out a check costs RAM and never
// safety.
//
// A thread's size is not known here, and may well be less than its deepest path needs. So with threads nearly
// every function compares the stack pointer with the limit, and a call of precompiled code asks for the room
// that it needs. The same goes for a main stack that has no guard and whose size the user chose.
//
// The build sizes the other stacks itself, for every path that has no ring. They need a check only in one
// function of each ring, and a stack that hardware guards needs none.
//
// An alloca whose size varies asks for room on any stack, since it could jump a guard.
//
// Precompiled code can take no checks. Where it turns out to have no bound, and no guard lies below, a mark
// at the stack's end is looked at as soon as it returns.
#include "codegen/stack_checks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "codegen/go_calls.h"
#include "codegen/kernel.h"
#include "codegen/liveness/dead_pointers.h"
#include "codegen/stages.h"

namespace vole::codegen {
namespace {

using Functions = llvm::SetVector<llvm::Function*>;

// A larger frame is worth a check even in a function that calls nothing.
constexpr uint64_t small_frame = 64;
// The guard under a main stack is at least sixteen times this.
constexpr uint64_t huge_frame = 1 << 20;

uint64_t local_bytes(llvm::Function& function) {
  uint64_t bytes = 0;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (auto size = local ? local->getAllocationSize(function.getDataLayout()) : std::nullopt) bytes += *size;
  }
  return bytes;
}

bool makes_calls(llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && !call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call);
  });
}

// The firmware's functions carry a mark, and their small frames come out of the reserve.
bool wants_frame_check(llvm::Function* function) {
  if (is_only_a_vector(*function)) return false;
  return local_bytes(*function) > small_frame || (!is_firmware_function(*function) && makes_calls(*function));
}

// Some checks split the first block, and an alloca behind one would no longer be part of the frame.
void gather_locals(llvm::Function& function) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  const auto first_other = entry.getFirstNonPHIOrDbgOrAlloca();
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::make_range(first_other, entry.end()))) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local && local->isStaticAlloca()) local->moveBefore(first_other);
  }
}

// The precompiled routine that the instruction calls, if it may need much stack.
std::string deep_routine(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const auto* callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
  if (!callee || !callee->isDeclaration() || is_small_helper(callee->getName())) return {};
  if (!callee->isIntrinsic()) return callee->getName().str();
  using namespace llvm::Intrinsic;
  const auto library_calls = {llvm::Intrinsic::sin, llvm::Intrinsic::cos, llvm::Intrinsic::tan,
                              llvm::Intrinsic::pow};
  if (!llvm::is_contained(library_calls, callee->getIntrinsicID())) return {};
  return getBaseName(callee->getIntrinsicID()).rsplit('.').second.str() +
         (call->getType()->isFloatTy() ? "f" : "");
}

bool is_recursive_in_c_library(llvm::StringRef routine) {
  const auto routines = {"qsort", "qsort_r", "regcomp", "regexec", "fnmatch", "twalk", "tdestroy"};
  return llvm::is_contained(routines, routine);
}

StackFacts::Names names_of(llvm::ArrayRef<llvm::Function*> functions) {
  StackFacts::Names names;
  for (const llvm::Function* function : functions) names.push_back(function->getName().str());
  return names;
}

class Checker {
 public:
  Checker(llvm::Module& module, const NativeSymbols& native, const StackUse& use)
      : module_(module),
        native_(native),
        use_(use),
        targets_(module, native),
        boot_(module.getFunction("vole_boot")),
        frame_check_(module.getFunction(frame_check)),
        room_check_(module.getFunction(room_check)) {}

  StackFacts run() {
    // A function without a symbol could not be found in the machine code.
    for (llvm::Function& function : module_) {
      if (!function.hasName()) function.setName("unnamed");
      if (function.hasPrivateLinkage()) function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    FunctionList all;
    for (llvm::Function& function : module_) {
      if (function.isDeclaration()) continue;
      describe(function);
      if (!llvm::is_contained(stack_hooks, function.getName())) all.push_back(&function);
    }
    // Machine code may call any function on the main stack, from a constructor for one.
    const Functions handlers = describe_entries();
    const Functions unguarded =
        use_.main == MainStack::unguarded ? Functions(llvm::from_range, all) : reached_from(handlers);
    const Functions room_rings = one_in_each_ring(unguarded.getArrayRef(), /*limited_rings_count=*/false, {});

    const bool every_frame = use_.threads || use_.main == MainStack::unguarded_of_given_size;
    Functions frames;
    if (every_frame) {
      frames.insert_range(llvm::make_filter_range(all, wants_frame_check));
      frames.insert_range(one_in_each_ring(all, /*limited_rings_count=*/true, frames));
    }
    // Start-up code of the program's own puts the stack where it likes, so there is no limit to check
    // against.
    if (!boot_ || boot_->isDeclaration()) all.clear();
    for (llvm::Function* function : all) {
      if (function->hasFnAttribute(llvm::Attribute::Naked)) continue;
      StackFacts::Function& known = facts_of(*function);
      known.checks_room = room_rings.contains(function) || local_bytes(*function) > huge_frame;
      known.frame_varies = check_allocas(*function);
      known.checks_frame =
          every_frame && (frames.contains(function) || known.checks_room || known.frame_varies);
      gather_locals(*function);
      if (every_frame) check_deep_calls(*function);
      if (every_frame || unguarded.contains(function)) watch_calls(*function);
      if (known.checks_room || known.checks_frame) check_entry(*function, known.checks_room);
    }
    if (!facts_.watched_calls.empty()) {
      llvm::IRBuilder<> builder(&*boot_->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      locate(*builder.CreateCall(module_.getFunction(end_marker)));
    }
    for (const char* hook : stack_hooks)
      module_.getFunction(hook)->setLinkage(llvm::GlobalValue::InternalLinkage);
    for (const llvm::Function& function : module_) note_direct_calls(function);
    return std::move(facts_);
  }

 private:
  StackFacts::Function& facts_of(const llvm::Function& function) {
    return facts_.functions[function.getName().str()];
  }
  uint32_t pending_calls() const { return use_.pending_calls.value_or(0); }
  bool is_limited(const llvm::Instruction& call) const {
    return pending_calls() != 0 && tag_of(call) == deferred_tag;
  }

  void describe(llvm::Function& function) {
    StackFacts::Function& known = facts_of(function);
    known.most_active_calls = most_active_calls(function.getName(), pending_calls());
    known.is_visible = is_named_by_machine_code(function);
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction); local && local->getAlign() > 8)
        known.alignment = std::max<uint32_t>(known.alignment, local->getAlign().value());
      known.assembly_calls |= tag_of(instruction) == assembly_tag;
      if (!calls_through_pointer(instruction)) continue;
      if (is_limited(instruction)) {
        known.runs_deferred = true;
        continue;
      }
      const auto& call = llvm::cast<llvm::CallBase>(instruction);
      const FunctionList& list = targets_.of_pointer_call(call);
      auto [entry, is_new] = list_indexes_.try_emplace(&list, facts_.target_lists.size());
      if (is_new) facts_.target_lists.push_back(names_of(list));
      known.pointer_calls.insert(entry->second);
      if (is_new && (tag_of(call).empty() || tag_of(call) == c_tag)) {
        facts_.lists_of_c.insert(entry->second);
        facts_.cast_targets[entry->second] = names_of(targets_.by_cast(call.getFunctionType()));
      }
      if (tag_of(instruction) == driver_tag) facts_.lists_of_drivers.insert(entry->second);
    }
  }

  void note_direct_calls(const llvm::Function& function) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call && llvm::isa<llvm::GlobalValue>(call->getCalledOperand()) && call->getIntrinsicID() == 0)
        facts_of(function).direct_calls.insert(call->getCalledOperand()->getName().str());
    }
  }

  // Returns the functions that start on the interrupt stack.
  Functions describe_entries() {
    const llvm::StringRef features = room_check_->getFnAttribute("target-features").getValueAsString();
    facts_.is_riscv = module_.getTargetTriple().isRISCV();
    facts_.has_fpu = llvm::is_contained(llvm::split(features, ','), facts_.is_riscv ? "+f" : "+vfp2sp");
    facts_.has_threads = use_.threads;
    facts_.known_to_c = names_of(targets_.known_to_c());
    for (const llvm::Function* function : targets_.known_to_c()) {
      const llvm::FunctionType* type = function->getFunctionType();
      // `put` takes a character and the stream, and `get` and `flush` the stream. `seek` takes more.
      const bool compares = type->getNumParams() == 2 && type->getParamType(0)->isPointerTy();
      if (type->getReturnType()->isIntegerTy() && !compares)
        facts_.stream_methods.push_back(function->getName().str());
    }
    facts_.pending = names_of(targets_.tagged(pending_tag));
    facts_.most_pending = pending_calls();
    if (const llvm::GlobalVariable* top = module_.getNamedGlobal("vole_shared_stack_top");
        top && !top->use_empty()) {
      FunctionList starts;
      for (const char* tag : {goroutine_tag, go_tag})
        llvm::append_range(starts, targets_.of_pointer_call(tag, plain_closure_type(module_.getContext())));
      if (llvm::Function* exit = module_.getFunction("vole_go_exit")) starts.push_back(exit);
      facts_.goroutines = names_of(starts);
    }

    Functions entries;
    for (const FunctionList& handlers : handlers_by_interrupt(module_)) {
      facts_.handlers.push_back(names_of(handlers));
      for (llvm::Function* handler : handlers) entries.insert_range(targets_.entered_by(*handler));
    }
    for (const char* name : {"vole_dispatch_interrupt", "_ZN4vole14switch_threadsEPv"}) {
      if (llvm::Function* function = module_.getFunction(name)) entries.insert(function);
    }
    return entries;
  }

  Functions reached_from(Functions functions) {
    for (size_t index = 0; index < functions.size(); ++index) {
      for (const llvm::Instruction& instruction : llvm::instructions(functions[index]))
        functions.insert_range(targets_.entered_by(instruction));
    }
    return functions;
  }

  // A search from the roots meets one function of each ring again while it is still on the path.
  Functions one_in_each_ring(llvm::ArrayRef<llvm::Function*> roots, bool limited_rings_count,
                             const Functions& checked) {
    Functions found;
    Functions starts(llvm::from_range, roots);
    llvm::DenseMap<llvm::Function*, bool> on_path;
    const std::function<void(llvm::Function*)> visit = [&](llvm::Function* function) {
      if (checked.contains(function)) return;
      if (auto [entry, is_new] = on_path.try_emplace(function, true); !is_new) {
        if (entry->second) found.insert(function);
        return;
      }
      for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        if (!llvm::isa<llvm::CallBase>(instruction)) continue;
        for (llvm::Function* callee : targets_.entered_by(instruction)) {
          if (!limited_rings_count && (is_limited(instruction) || facts_of(*callee).most_active_calls != 0)) {
            starts.insert(callee);
          } else {
            visit(callee);
          }
        }
      }
      on_path[function] = false;
    };
    for (size_t index = 0; index < starts.size(); ++index) visit(starts[index]);
    return found;
  }

  void ask_for_room(llvm::IRBuilder<>& builder, llvm::Value* bytes) {
    locate(*builder.CreateCall(room_check_, {bytes}));
  }

  bool check_allocas(llvm::Function& function) {
    bool varies = false;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (!local || local->isStaticAlloca()) continue;
      varies = true;
      // The size in bytes may not fit in a word.
      llvm::IRBuilder<> builder(local);
      const uint64_t each =
          std::max<uint64_t>(function.getDataLayout().getTypeAllocSize(local->getAllocatedType()), 1);
      llvm::Value* count = builder.CreateBinaryIntrinsic(
          llvm::Intrinsic::umin, local->getArraySize(),
          llvm::ConstantInt::get(local->getArraySize()->getType(), INT32_MAX / each));
      llvm::Value* bytes =
          builder.CreateMul(builder.CreateZExtOrTrunc(count, builder.getInt32Ty()), builder.getInt32(each));
      ask_for_room(builder, builder.CreateAdd(bytes, builder.getInt32(local->getAlign().value() + 16)));
    }
    return varies;
  }

  void check_deep_calls(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const std::string routine = deep_routine(instruction);
      if (routine.empty() || !native_.defines(routine)) continue;
      facts_.checked_calls.insert(routine);
      llvm::IRBuilder<> builder(&instruction);
      ask_for_room(builder, builder.CreatePtrToInt(from_build(room_symbol(routine)), builder.getInt32Ty()));
    }
  }

  void watch_calls(llvm::Function& function) {
    std::vector<std::pair<llvm::CallInst*, std::string>> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      std::string routine = deep_routine(instruction);
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call && !call->doesNotReturn() && !call->isMustTailCall() &&
          (native_.program_defines(routine) || is_recursive_in_c_library(routine)))
        calls.emplace_back(call, std::move(routine));
    }
    for (const auto& [call, routine] : calls) {
      facts_.watched_calls.insert(routine);
      llvm::IRBuilder<> builder(call->getNextNode());
      llvm::Value* is_unbounded = builder.CreateIsNotNull(from_build(unbounded_symbol(routine)));
      builder.SetInsertPoint(
          llvm::SplitBlockAndInsertIfThen(is_unbounded, builder.GetInsertPoint(), /*Unreachable=*/false));
      locate(*builder.CreateCall(module_.getFunction(end_check)));
    }
  }

  // The symbol is weak, since a trial link comes before its value is known.
  llvm::GlobalVariable* from_build(const std::string& symbol) {
    llvm::GlobalVariable* global =
        module_.getOrInsertGlobal(symbol, llvm::Type::getInt8Ty(module_.getContext()));
    global->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
    return global;
  }

  void check_entry(llvm::Function& function, bool on_any_stack) {
    llvm::BasicBlock& entry = function.getEntryBlock();
    llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    llvm::CallInst* call = on_any_stack ? builder.CreateCall(room_check_, {builder.getInt32(0)})
                                        : builder.CreateCall(frame_check_, {builder.CreateStackSave()});
    locate(*call);
    if (local_bytes(function) > small_frame) clear_frame_after(*call);
    if (on_any_stack) return;
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined);
  }

  llvm::Module& module_;
  const NativeSymbols& native_;
  const StackUse& use_;
  CallTargets targets_;
  llvm::Function* boot_;  // Null if the program brings start-up code of its own.
  llvm::Function* frame_check_;
  llvm::Function* room_check_;
  llvm::DenseMap<const FunctionList*, size_t> list_indexes_;
  StackFacts facts_;
};

}  // namespace

StackFacts insert_stack_checks(llvm::Module& module, const NativeSymbols& native, const StackUse& use) {
  return Checker(module, native, use).run();
}

// Each line is "file:line:name", the bytes, and "static" or "dynamic", apart by tabs.
void add_frames(StackFacts& facts, llvm::StringRef frames) {
  for (llvm::StringRef line : llvm::split(frames, '\n')) {
    auto [place, bytes] = line.rsplit('\t').first.rsplit('\t');
    uint32_t size = 0;
    if (bytes.getAsInteger(10, size)) continue;
    // A name may hold colons too.
    for (size_t colon = place.find(':'); colon != llvm::StringRef::npos; colon = place.find(':', colon + 1)) {
      const auto function = facts.functions.find(place.substr(colon + 1).str());
      if (function == facts.functions.end()) continue;
      function->second.frame += size;
      break;
    }
  }
}

}  // namespace vole::codegen
