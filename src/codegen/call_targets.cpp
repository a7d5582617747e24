#include "codegen/call_targets.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/IPO/MergeFunctions.h>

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

// Whether only tables that the compiler made hold the address, such as those of virtual functions.
bool is_only_in_compilers_tables(const llvm::Value& value) {
  return llvm::all_of(value.uses(), [](const llvm::Use& use) {
    const llvm::User* user = use.getUser();
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) return call->isCallee(&use);
    if (llvm::isa<llvm::GlobalVariable>(user))
      return user->getName().starts_with("_ZTV") || user->getName().starts_with("llvm.");
    return llvm::isa<llvm::ConstantAggregate>(user) && is_only_in_compilers_tables(*user);
  });
}

bool is_assembly_that_calls(const llvm::Instruction& instruction) {
  static const llvm::Regex mnemonic("(^|[^a-z0-9_])((bl|blx|bx|jal|jalr|jr|call|tail)[. \t]|pc *,)",
                                    llvm::Regex::IgnoreCase);
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const auto* assembly = call ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly && mnemonic.match(assembly->getAsmString());
}

std::string spelling(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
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
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (is_assembly_that_calls(instruction) && !is_firmware_function(function))
        set_tag(instruction, assembly_tag);
      if (calls_through_pointer(instruction) && !instruction.hasMetadata(tag_kind) &&
          !is_go_function(function))
        set_tag(instruction,
                is_firmware_function(function) && !instruction.getType()->isVoidTy() ? driver_tag : c_tag);
    }
  }
  for (const char* tag : {c_tag, driver_tag}) add_tagged(module, tag, named_by_c);
}

// When LLVM compares two functions it ignores the tags, and takes a pointer and an integer for the same type.
// It does compare attributes, so those hold the tags and the types meanwhile.
void merge_functions(llvm::Module& module) {
  const char* const key = "vole-merging-key";
  for (llvm::Function& function : module) {
    function.addFnAttr(key, spelling(*function.getFunctionType()));
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!calls_through_pointer(instruction)) continue;
      auto& call = llvm::cast<llvm::CallBase>(instruction);
      call.addFnAttr(llvm::Attribute::get(module.getContext(), key,
                                          tag_of(call).str() + spelling(*call.getFunctionType())));
    }
  }
  llvm::MergeFunctionsPass::runOnModule(module);
  // The type of a function that is only called directly does not matter.
  for (llvm::Function& function : module) {
    if (!function.hasAddressTaken()) function.removeFnAttr(key);
  }
  llvm::MergeFunctionsPass::runOnModule(module);
}

bool is_named_by_machine_code(const llvm::Function& function) {
  return !function.isDeclaration() && !function.hasLocalLinkage() && !is_only_a_vector(function) &&
         !(is_firmware_function(function) && function.getName().contains("vole"));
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
    if (is_named_by_machine_code(*function) && !is_firmware_function(*function))
      named_by_objects_.push_back(function);
    if (!can_be_pointed_to(*function)) continue;
    known_to_c_.push_back(function);
    if (is_firmware_function(*function)) continue;
    // C lets a pointer be cast. If no call has the function's own type, that may be how it is called.
    if (!called.contains(function)) {
      miscast_.push_back(function);
    } else if (function->getCallingConv() == llvm::CallingConv::C &&
               !is_only_in_compilers_tables(*function)) {
      castable_.push_back(function);
    }
  }
}

FunctionList CallTargets::by_cast(llvm::FunctionType* type) const {
  FunctionList found;
  llvm::copy_if(castable_, std::back_inserter(found), [&](const llvm::Function* function) {
    return function->arg_size() <= type->getNumParams() &&
           (type->getReturnType()->isVoidTy() || !function->getReturnType()->isVoidTy());
  });
  return found;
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
  llvm::append_range(found, named_by_objects_);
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
  const llvm::StringRef tag = tag_of(instruction);
  FunctionList called = tag == assembly_tag ? known_to_c_ : FunctionList{};
  if (calls_through_pointer(instruction)) {
    called = of_pointer_call(llvm::cast<llvm::CallBase>(instruction));
    if (tag.empty() || tag == c_tag) llvm::append_range(called, named_by_objects_);
  } else {
    llvm::append_range(called, callees_.of(instruction));
  }
  FunctionList entered;
  for (llvm::Function* function : called) llvm::append_range(entered, entered_by(*function));
  return entered;
}

FunctionList CallTargets::entered_by(llvm::Function& function) {
  return function.isDeclaration() ? called_back_by(function.getName()) : FunctionList{&function};
}

}  // namespace vole::codegen
