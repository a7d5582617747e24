#include "codegen/go_calls.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace vole::codegen {
namespace {

// On a function: the tag for each of its defer statements. An empty tag stands for any number of calls.
const char* const defers_kind = "vole.defers";
const char* const unwind_name = "runtime.unwind";
const char* const print_panics_name = "runtime.printPanics";

bool is_call_of(const llvm::User* user, std::initializer_list<llvm::StringRef> names) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  return call && llvm::is_contained(names, call->getCalledOperand()->getName());
}

// How an object in a frame or on the heap is used, through any of its fields.
struct ObjectUses {
  std::vector<llvm::StoreInst*> pointers_stored;  // In it.
  std::vector<llvm::Use*> others;                 // All but reading it, clearing it and storing in it.

  explicit ObjectUses(llvm::Value& object) { add(object); }

  void add(llvm::Value& address) {
    for (llvm::Use& use : address.uses()) {
      llvm::User* user = use.getUser();
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (store && use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex()) {
        const llvm::Value* value = store->getValueOperand();
        if (value->getType()->isPointerTy() && !llvm::isa<llvm::ConstantPointerNull>(value))
          pointers_stored.push_back(store);
      } else if (llvm::isa<llvm::GetElementPtrInst>(user)) {
        add(*user);
      } else if (!llvm::isa<llvm::LoadInst, llvm::MemSetInst, llvm::LifetimeIntrinsic>(user)) {
        others.push_back(&use);
      }
    }
  }
};

bool is_new_object(const llvm::Value* value) {
  return llvm::isa<llvm::AllocaInst>(value) ||
         (llvm::isa<llvm::CallInst>(value) && is_call_of(llvm::cast<llvm::User>(value), {"vole_alloc"}));
}

// The code of a func value that was made on the spot, or null.
llvm::Function* code_of(llvm::Value* closure) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(closure))
    return global->hasInitializer() ? llvm::dyn_cast<llvm::Function>(global->getInitializer()) : nullptr;
  if (!is_new_object(closure)) return nullptr;
  llvm::SmallSetVector<llvm::Value*, 1> first_words;
  for (llvm::StoreInst* store : ObjectUses(*closure).pointers_stored) {
    if (store->getPointerOperand()->stripPointerCasts() == closure)
      first_words.insert(store->getValueOperand());
  }
  return first_words.size() == 1 ? llvm::dyn_cast<llvm::Function>(first_words[0]) : nullptr;
}

bool can_repeat(llvm::BasicBlock& block) {
  llvm::SmallVector<llvm::BasicBlock*> next(llvm::successors(&block));
  llvm::SmallPtrSet<llvm::BasicBlock*, 32> seen;
  while (!next.empty()) {
    llvm::BasicBlock* reached = next.pop_back_val();
    if (seen.insert(reached).second) llvm::append_range(next, llvm::successors(reached));
  }
  return seen.contains(&block);
}

class GoTagger {
 public:
  explicit GoTagger(llvm::Module& module) : module_(module) {}

  void run() {
    for (llvm::Function& function : module_) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (calls_through_pointer(instruction)) tag(llvm::cast<llvm::CallBase>(instruction));
        if (is_call_of(&instruction, {"runtime.pushFrame"}))
          find_defers(function, *instruction.getOperand(0));
        if (is_call_of(&instruction, {"runtime.spawn"})) note_delayed(instruction.getOperandUse(0), started_);
      }
      for (llvm::Instruction& instruction : llvm::instructions(function))
        instruction.setMetadata(method_targets_kind, nullptr);
    }
    FunctionList values;
    for (llvm::Function& function : module_) {
      if (!llvm::all_of(function.uses(), [&](llvm::Use& use) { return makes_no_func_value(use); }))
        values.push_back(&function);
    }
    add_tagged(module_, go_tag, values);
    add_tagged(module_, goroutine_tag, started_);
    add_tagged(module_, deferred_tag, deferred_);
    if (defers_any_value_) add_tagged(module_, deferred_tag, values);
    // A function's name must last, to be told by.
    for (const char* name : {unwind_name, print_panics_name}) {
      llvm::Function* function = module_.getFunction(name);
      if (function && module_.getFunction(unwind_name)) function->addFnAttr(llvm::Attribute::NoInline);
    }
  }

 private:
  void tag(llvm::CallBase& call) {
    const llvm::StringRef caller = call.getFunction()->getName();
    const auto* code = llvm::dyn_cast<llvm::Instruction>(call.getCalledOperand());
    const llvm::MDNode* methods = code ? code->getMetadata(method_targets_kind) : nullptr;
    if (!methods)
      return set_tag(call, caller == unwind_name || caller == "runtime.popFrame" ? deferred_tag : go_tag);
    auto [entry, is_new] = method_tags_.try_emplace(methods, "method " + std::to_string(method_tags_.size()));
    set_tag(call, entry->second);
    if (!is_new) return;
    FunctionList targets;
    for (const llvm::MDOperand& target : methods->operands())
      targets.push_back(llvm::mdconst::extract<llvm::Function>(target));
    add_tagged(module_, entry->second, targets);
  }

  llvm::Function* note_delayed(llvm::Use& closure, FunctionList& list) {
    llvm::Function* code = code_of(closure.get());
    if (!code) return nullptr;
    delayed_.insert(&closure);
    list.push_back(code);
    return code;
  }

  // A defer statement stores a new record in the function's frame. The record holds the func value, and what
  // the frame held before.
  void find_defers(llvm::Function& function, llvm::Value& frame) {
    llvm::SmallVector<llvm::Metadata*> tags;
    const auto add = [&](const std::string& tag) {
      tags.push_back(llvm::MDString::get(module_.getContext(), tag));
      defers_any_value_ |= tag.empty() || tag == go_tag;
    };
    const ObjectUses uses(frame);
    const auto is_the_runtimes = [](const llvm::Use* use) {
      return is_call_of(use->getUser(), {"runtime.pushFrame", "runtime.popFrame"});
    };
    if (!is_new_object(&frame) || !llvm::all_of(uses.others, is_the_runtimes)) add("");
    for (llvm::StoreInst* link : uses.pointers_stored) {
      llvm::Value* record = link->getValueOperand();
      if (!is_new_object(record) || can_repeat(*link->getParent())) {
        add("");
        continue;
      }
      for (llvm::StoreInst* field : ObjectUses(*record).pointers_stored) {
        const auto* load = llvm::dyn_cast<llvm::LoadInst>(field->getValueOperand());
        if (load && llvm::getUnderlyingObject(load->getPointerOperand()) == &frame) continue;
        llvm::Function* code = note_delayed(field->getOperandUse(0), deferred_);
        const std::string tag = code ? "defer " + std::to_string(deferred_.size()) : go_tag;
        if (code) add_tagged(module_, tag, code);
        add(tag);
      }
    }
    function.setMetadata(defers_kind, llvm::MDNode::get(module_.getContext(), tags));
  }

  // The closure of a go or defer statement is called by the runtime alone.
  bool makes_no_func_value(llvm::Use& use) const {
    llvm::User* user = use.getUser();
    const auto is_delayed = [&](const llvm::Use* each) { return delayed_.contains(each); };
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user))
      return call->isCallee(&use) || is_call_of(call, {"runtime.claimPanic", "runtime.forwardPanic"});
    if (llvm::isa<llvm::GlobalVariable>(user))
      return llvm::all_of(llvm::make_pointer_range(user->uses()), is_delayed);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    llvm::Value* closure = store ? store->getPointerOperand()->stripPointerCasts() : nullptr;
    if (!closure || !is_new_object(closure)) return false;
    const ObjectUses uses(*closure);
    return !uses.others.empty() && llvm::all_of(uses.others, is_delayed);
  }

  llvm::Module& module_;
  std::map<const llvm::MDNode*, std::string> method_tags_;
  llvm::DenseSet<const llvm::Use*> delayed_;
  FunctionList started_;
  FunctionList deferred_;
  bool defers_any_value_ = false;
};

// The most calls that are pending at once: in all, and of each function.
struct Pending {
  uint32_t total = 0;
  llvm::MapVector<llvm::Function*, uint32_t> each;

  void add(const Pending& other) {
    total += other.total;
    for (auto [function, count] : other.each) each[function] += count;
  }
  void raise_to(const Pending& other) {
    total = std::max(total, other.total);
    for (auto [function, count] : other.each) each[function] = std::max(each[function], count);
  }
};

class PendingCounter {
 public:
  PendingCounter(llvm::Module& module, const NativeSymbols& native)
      : module_(module), targets_(module, native) {
    llvm::DenseMap<llvm::Function*, FunctionList> callers;
    for (llvm::Function& function : module) {
      if (function.hasMetadata(defers_kind)) leads_to_defer_.insert(&function);
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (!llvm::isa<llvm::CallBase>(instruction) || tag_of(instruction) == deferred_tag) continue;
        for (llvm::Function* callee : targets_.entered_by(instruction)) {
          if (callees_[&function].insert(callee)) callers[callee].push_back(&function);
        }
      }
    }
    for (size_t index = 0; index < leads_to_defer_.size(); ++index)
      leads_to_defer_.insert_range(callers.lookup(leads_to_defer_[index]));
  }

  std::optional<Pending> count_all() {
    Pending most;
    for (llvm::Function* function : leads_to_defer_) {
      const std::optional<Pending> pending = count(*function);
      if (!pending) return std::nullopt;
      most.raise_to(*pending);
    }
    return most;
  }

 private:
  // With more, the bound would take much more RAM than the program is likely to need.
  static constexpr uint32_t most_pending = 8;

  std::optional<Pending> count(llvm::Function& function) {
    if (!leads_to_defer_.contains(&function)) return Pending{};
    // A function that is met again before it is done has no count.
    if (auto [known, is_new] = counts_.try_emplace(&function); !is_new) return known->second;
    Pending pending;
    for (llvm::Function* callee : callees_.lookup(&function)) {
      const std::optional<Pending> below = count(*callee);
      if (!below) return std::nullopt;
      pending.raise_to(*below);
    }
    const llvm::MDNode* tags = function.getMetadata(defers_kind);
    for (const llvm::MDOperand& tag : tags ? tags->operands() : llvm::ArrayRef<llvm::MDOperand>()) {
      const std::optional<Pending> own = count_statement(llvm::cast<llvm::MDString>(tag)->getString());
      if (!own) return std::nullopt;
      pending.add(*own);
    }
    if (pending.total > most_pending) return std::nullopt;
    return counts_[&function] = pending;
  }

  std::optional<Pending> count_statement(llvm::StringRef tag) {
    if (tag.empty()) return std::nullopt;
    Pending most;
    for (llvm::Function* deferred : targets_.of_pointer_call(tag, plain_closure_type(module_.getContext()))) {
      std::optional<Pending> inside = count(*deferred);
      if (!inside) return std::nullopt;
      ++inside->total;
      ++inside->each[deferred];
      most.raise_to(*inside);
    }
    return most;
  }

  llvm::Module& module_;
  CallTargets targets_;
  llvm::DenseMap<llvm::Function*, llvm::SetVector<llvm::Function*>> callees_;
  llvm::SetVector<llvm::Function*> leads_to_defer_;
  llvm::DenseMap<llvm::Function*, std::optional<Pending>> counts_;
};

}  // namespace

void tag_go_calls(llvm::Module& module) { GoTagger(module).run(); }

std::optional<uint32_t> count_pending_calls(llvm::Module& module, const NativeSymbols& native) {
  if (!module.getFunction("runtime.pushFrame")) return 0;
  const std::optional<Pending> pending = PendingCounter(module, native).count_all();
  for (llvm::Function& function : module) function.setMetadata(defers_kind, nullptr);
  if (!pending) return std::nullopt;
  for (auto [function, count] : pending->each) add_tagged(module, pending_tag, FunctionList(count, function));
  return pending->total;
}

// The runtime's own checks never fail. So it starts to unwind once for the first panic, once for each
// deferred call, and once more if printing the panic panics, which then ends the program.
uint32_t most_active_calls(llvm::StringRef function, uint32_t pending_calls) {
  if (pending_calls == 0) return 0;
  return function == unwind_name ? pending_calls + 2 : function == print_panics_name ? 1 : 0;
}

}  // namespace vole::codegen
