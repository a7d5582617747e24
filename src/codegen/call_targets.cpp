#include "codegen/call_targets.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "codegen/kernel.h"

namespace vole::codegen {
namespace {

const char* const lists_name = "vole.tagged";
const char* const tag_kind = "vole.calls";

// The firmware's calls of Go's func values pass the code through this: see Closure in kernel/system.h.
void tag_closure_calls(llvm::Module& module) {
  llvm::Function* marker = module.getFunction("vole_go_code");
  if (!marker) return;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* marked = llvm::cast<llvm::CallInst>(user);
    for (llvm::Use& use : marked->uses()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (call && call->isCallee(&use)) {
        set_tag(*call, go_tag);
        continue;
      }
      // Clang has merged this call with another.
      for (llvm::Instruction& instruction : llvm::instructions(marked->getFunction())) {
        if (calls_through_pointer(instruction)) set_tag(instruction, "");
      }
      break;
    }
    marked->replaceAllUsesWith(marked->getArgOperand(0));
    marked->eraseFromParent();
  }
  marker->eraseFromParent();
}

// LLVM also counts an address as taken if it is only compared, called as another type, or given to the
// hardware or to the firmware's own assembly.
bool can_be_pointed_to(const llvm::Function& function) {
  const bool is_firmware = is_firmware_function(function);
  if (!function.hasAddressTaken() || is_only_a_vector(function) || function.getName() == "vole_reset" ||
      (is_firmware && function.hasFnAttribute(llvm::Attribute::Naked)))
    return false;
  return llvm::any_of(function.uses(), [&](const llvm::Use& use) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    if (!call) return !llvm::isa<llvm::ICmpInst>(use.getUser());
    return !call->isCallee(&use) && !(is_firmware && call->isInlineAsm());
  });
}

}  // namespace

bool calls_through_pointer(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && !call->isInlineAsm() &&
         !llvm::isa<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
}

void set_tag(llvm::Instruction& call, llvm::StringRef tag) {
  call.setMetadata(tag_kind,
                   llvm::MDNode::get(call.getContext(), llvm::MDString::get(call.getContext(), tag)));
}

llvm::StringRef tag_of(const llvm::Instruction& call) {
  const llvm::MDNode* tag = call.getMetadata(tag_kind);
  return tag ? llvm::cast<llvm::MDString>(tag->getOperand(0))->getString() : "";
}

void add_tagged(llvm::Module& module, llvm::StringRef tag, llvm::ArrayRef<llvm::Function*> functions) {
  llvm::SmallVector<llvm::Metadata*> list = {llvm::MDString::get(module.getContext(), tag)};
  for (llvm::Function* function : functions) list.push_back(llvm::ValueAsMetadata::get(function));
  module.getOrInsertNamedMetadata(lists_name)
      ->addOperand(llvm::MDNode::getDistinct(module.getContext(), list));
}

void tag_c_calls(llvm::Module& module) {
  tag_closure_calls(module);
  FunctionList named_by_c;
  for (llvm::Function& function : module) {
    if (!is_go_function(function) || !function.hasLocalLinkage()) named_by_c.push_back(&function);
    if (is_go_function(function)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (calls_through_pointer(instruction) && !instruction.hasMetadata(tag_kind))
        set_tag(instruction,
                is_firmware_function(function) && !instruction.getType()->isVoidTy() ? driver_tag : c_tag);
    }
  }
  for (const char* tag : {c_tag, driver_tag}) add_tagged(module, tag, named_by_c);
}

bool is_small_helper(llvm::StringRef name) {
  return llvm::StringSwitch<bool>(name)
      .Cases({"memcpy", "memmove", "memset", "memcmp", "memchr", "bcmp", "strlen", "strcmp"}, true)
      .Default(name.starts_with("__aeabi_mem") || name == "__aeabi_read_tp");
}

CallTargets::CallTargets(llvm::Module& module, const NativeSymbols& native)
    : module_(module), native_(native), callees_(module) {
  if (const llvm::NamedMDNode* lists = module.getNamedMetadata(lists_name)) {
    for (const llvm::MDNode* list : lists->operands()) {
      FunctionList& functions = tagged_[llvm::cast<llvm::MDString>(list->getOperand(0))->getString()];
      for (const llvm::MDOperand& entry : llvm::drop_begin(list->operands())) {
        auto* value = llvm::mdconst::extract_or_null<llvm::Constant>(entry);
        if (auto* function =
                value ? llvm::dyn_cast<llvm::Function>(value->stripPointerCastsAndAliases()) : nullptr)
          functions.push_back(function);
      }
    }
  }
  llvm::DenseSet<llvm::FunctionType*> types;
  for (llvm::Function& function : module) {
    if (is_go_function(function)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (calls_through_pointer(instruction))
        types.insert(llvm::cast<llvm::CallBase>(instruction).getFunctionType());
    }
  }
  llvm::DenseSet<llvm::Function*> called;
  for (llvm::FunctionType* type : types) called.insert_range(callees_.of_type(type));
  for (llvm::Function* function : tagged_[c_tag]) {
    if (!can_be_pointed_to(*function)) continue;
    known_to_c_.push_back(function);
    // C lets a pointer be cast. If no call has the function's own type, that may be how it is called.
    if (!is_firmware_function(*function) && !called.contains(function)) miscast_.push_back(function);
  }
}

const FunctionList& CallTargets::of_pointer_call(const llvm::CallBase& call) {
  return of_pointer_call(tag_of(call), call.getFunctionType());
}

const FunctionList& CallTargets::of_pointer_call(llvm::StringRef tag, llvm::FunctionType* type) {
  auto [entry, is_new] = by_pointer_.try_emplace({tag, type});
  FunctionList& found = entry->second;
  if (!is_new) return found;
  found = callees_.of_type(type);
  if (!tag.empty()) {
    const llvm::DenseSet<llvm::Function*> allowed(llvm::from_range, tagged_[tag]);
    std::erase_if(found, [&](llvm::Function* function) { return !allowed.contains(function); });
  }
  std::erase_if(found, [](llvm::Function* function) { return !can_be_pointed_to(*function); });
  if (tag.empty() || tag == c_tag) llvm::append_range(found, miscast_);
  return found;
}

const FunctionList& CallTargets::called_back_by(llvm::StringRef routine) {
  auto [entry, is_new] = called_back_.try_emplace(routine);
  FunctionList& found = entry->second;
  if (!is_new || is_small_helper(routine) || !native_.defines(routine)) return found;
  found = known_to_c_;
  llvm::SetVector<llvm::StringRef> names;
  names.insert(routine);
  for (size_t index = 0; index < names.size(); ++index) {
    llvm::Function* function = module_.getFunction(names[index]);
    if (function && !function->isDeclaration() && !function->hasLocalLinkage()) {
      found.push_back(function);
    } else {
      names.insert_range(native_.needs_of(names[index]));
    }
  }
  return found;
}

FunctionList CallTargets::entered_by(const llvm::Instruction& instruction) {
  const FunctionList called = calls_through_pointer(instruction)
                                  ? of_pointer_call(llvm::cast<llvm::CallBase>(instruction))
                                  : callees_.of(instruction);
  FunctionList entered;
  for (llvm::Function* function : called) llvm::append_range(entered, entered_by(*function));
  return entered;
}

FunctionList CallTargets::entered_by(llvm::Function& function) {
  return function.isDeclaration() ? called_back_by(function.getName()) : FunctionList{&function};
}

}  // namespace vole::codegen
