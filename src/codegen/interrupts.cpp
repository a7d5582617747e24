#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

#include "codegen/native_symbols.h"
#include "codegen/stages.h"
#include "support/error.h"

namespace vole::codegen {
namespace {

using Claims = std::map<int, std::vector<llvm::Function*>>;

// Cortex-M's table starts with the stack pointer and the reset code, and has interrupt 0 at entry 16.
constexpr int first_interrupt_entry = 16;
constexpr int nmi_number = -14;
constexpr int hard_fault_number = -13;
constexpr int most_interrupts = 496;

// The handlers of each interrupt, as metadata, which follows a function that LLVM replaces.
const char* const dispatched = "vole.dispatched";

// As in firmware/kernel/late_claims.cpp.
const char* const claim_late = "vole_claim_late";
const char* const run_late_claims = "vole_run_late_claims";
const char* const require_late_claim = "vole_require_late_claim";
constexpr int most_late_claims = 8;
constexpr int systick_number = -1;

[[noreturn]] void refuse(const llvm::Instruction& claim, const std::string& why) {
  std::string place = "in " + llvm::demangle(claim.getFunction()->getName());
  if (const llvm::DILocation* location = claim.getDebugLoc()) {
    place = location->getFilename().str() + ":" + std::to_string(location->getLine());
  }
  throw Error(place + ": " + why);
}

void add_claim(Claims& claims, int number, llvm::Function* handler) {
  if (!llvm::is_contained(claims[number], handler)) claims[number].push_back(handler);
}

void take_claim(llvm::CallInst& call, int lowest, int count, Claims& claims) {
  auto* number = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  auto* handler = llvm::dyn_cast<llvm::Function>(call.getArgOperand(1)->stripPointerCastsAndAliases());
  if (!number || !handler) refuse(call, "an interrupt's number and handler must be constants");
  int64_t value = number->getSExtValue();
  if (value < lowest || value >= count) {
    refuse(call, "there is no interrupt " + std::to_string(value) + ": this chip's go from " +
                     std::to_string(lowest) + " to " + std::to_string(count - 1));
  }
  add_claim(claims, static_cast<int>(value), handler);
  call.eraseFromParent();
}

Claims take_claims(llvm::Module& module, const Options& options) {
  Claims claims;
  for (const auto& [name, number] : options.named_handlers) {
    if (llvm::Function* handler = module.getFunction(name)) add_claim(claims, number, handler);
  }
  llvm::Function* marker = module.getFunction("vole_claim_interrupt");
  if (!marker) return claims;
  int lowest = module.getTargetTriple().isRISCV() ? 0 : nmi_number;
  int count = static_cast<int>(options.interrupt_count.value_or(most_interrupts));
  llvm::DenseSet<const llvm::Function*> claimers;
  for (llvm::User* user : marker->users()) {
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) claimers.insert(call->getFunction());
  }
  // In the module's order, which unlike that of the marker's users does not depend on what was inlined.
  for (llvm::Function& function : module) {
    if (!claimers.contains(&function)) continue;
    for (llvm::BasicBlock& block : function) {
      for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        if (call && call->getCalledFunction() == marker) take_claim(*call, lowest, count, claims);
      }
    }
  }
  if (!marker->use_empty()) throw Error("vole_claim_interrupt may only be called directly");
  return claims;
}

llvm::BasicBlock* call_each(llvm::Function& owner, const std::vector<llvm::Function*>& handlers) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(owner.getContext(), "", &owner));
  for (llvm::Function* handler : handlers) {
    builder.CreateCall(llvm::FunctionType::get(builder.getVoidTy(), false), handler)->setTailCall();
  }
  builder.CreateRetVoid();
  return builder.GetInsertBlock();
}

llvm::Function* procedure(llvm::Module& module, const std::string& name) {
  return llvm::cast<llvm::Function>(
      module.getOrInsertFunction(name, llvm::Type::getVoidTy(module.getContext())).getCallee());
}

void build_vector_table(llvm::Module& module, const Claims& claims, const Options& options) {
  int last = std::max(hard_fault_number, claims.empty() ? nmi_number : claims.rbegin()->first);
  llvm::Function* late = module.getFunction(require_late_claim);
  if (options.interrupt_count || late)
    last = std::max(last, static_cast<int>(options.interrupt_count.value_or(most_interrupts)) - 1);
  std::vector<llvm::Constant*> entries(first_interrupt_entry + last + 1, procedure(module, "vole_fault"));
  entries[0] =
      module.getOrInsertGlobal("vole_interrupt_stack_top", llvm::Type::getInt8Ty(module.getContext()));
  entries[1] = procedure(module, "vole_reset");
  if (late) std::fill(entries.begin() + first_interrupt_entry + systick_number, entries.end(), late);
  for (const auto& [number, handlers] : claims) {
    llvm::Function* entry = handlers.front();
    if (handlers.size() > 1) {
      entry = procedure(module, "vole.interrupt." + std::to_string(number));
      entry->setLinkage(llvm::GlobalValue::InternalLinkage);
      call_each(*entry, handlers);
    }
    entries[first_interrupt_entry + number] = entry;
  }
  auto* type = llvm::ArrayType::get(entries[0]->getType(), entries.size());
  llvm::GlobalVariable* table = module.getOrInsertGlobal("vole_vectors", type);
  table->replaceInitializer(llvm::ConstantArray::get(type, entries));
  table->setConstant(true);
  table->setSection(".vectors");
  table->setAlignment(llvm::Align(4));
}

void build_dispatcher(llvm::Module& module, const Claims& claims) {
  llvm::Function* dispatcher = module.getFunction("vole_run_handlers");
  if (!dispatcher || !dispatcher->isDeclaration()) return;
  dispatcher->setSubprogram(nullptr);  // Debug information for a declaration is not valid on a definition.
  dispatcher->setLinkage(llvm::GlobalValue::InternalLinkage);
  dispatcher->addFnAttr(llvm::Attribute::AlwaysInline);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", dispatcher));
  const auto dispatch_to = [&](const std::vector<llvm::Function*>& handlers, int interrupts) {
    llvm::BasicBlock* calls = call_each(*dispatcher, handlers);
    // Inlined, a handler's frame would be on the stack once for every interrupt that nests.
    for (llvm::Instruction& call : llvm::drop_end(*calls)) llvm::cast<llvm::CallInst>(call).setIsNoInline();
    llvm::SmallVector<llvm::Metadata*> list;
    for (llvm::Function* handler : handlers) list.push_back(llvm::ValueAsMetadata::get(handler));
    for (; interrupts != 0; --interrupts)
      module.getOrInsertNamedMetadata(dispatched)
          ->addOperand(llvm::MDNode::getDistinct(module.getContext(), list));
    return calls;
  };
  llvm::Function* late = module.getFunction(require_late_claim);
  llvm::SwitchInst* choice = builder.CreateSwitch(
      dispatcher->getArg(0), late ? dispatch_to({late}, most_late_claims)
                                  : call_each(*dispatcher, {procedure(module, "vole_fault")}));
  for (const auto& [number, handlers] : claims)
    choice->addCase(builder.getInt32(number), dispatch_to(handlers, 1));
}

// Machine code may claim an interrupt that has a handler already.
void admit_late_claims(llvm::Module& module, Claims& claims) {
  llvm::Function* entry = module.getFunction(claim_late);
  if (!entry) return;
  for (auto& [number, handlers] : claims) {
    if (number >= systick_number) handlers.push_back(module.getFunction(run_late_claims));
  }
  if (llvm::Function* marker = module.getFunction("vole_claim_interrupt")) marker->eraseFromParent();
  entry->setName("vole_claim_interrupt");
}

}  // namespace

std::vector<std::string> declare_late_claims(llvm::Module& module, const NativeSymbols& native) {
  if (!native.program_needs("vole_claim_interrupt")) return {};
  llvm::IRBuilder<> types(module.getContext());
  module.getOrInsertFunction(claim_late, types.getVoidTy(), types.getInt32Ty(), types.getPtrTy());
  for (const char* name : {run_late_claims, require_late_claim}) procedure(module, name);
  return {claim_late, run_late_claims, require_late_claim};
}

void resolve_interrupt_claims(llvm::Module& module, const Options& options) {
  Claims claims = take_claims(module, options);
  admit_late_claims(module, claims);
  if (module.getTargetTriple().isRISCV()) {
    build_dispatcher(module, claims);
  } else {
    build_vector_table(module, claims, options);
  }
}

std::vector<std::vector<llvm::Function*>> handlers_by_interrupt(llvm::Module& module) {
  std::vector<std::vector<llvm::Function*>> interrupts;
  if (llvm::GlobalVariable* vectors = module.getNamedGlobal("vole_vectors")) {
    int late_entries = 0;
    for (llvm::Value* entry : llvm::drop_begin(vectors->getInitializer()->operand_values(), 2)) {
      auto* handler = llvm::cast<llvm::Function>(entry->stripPointerCastsAndAliases());
      if (handler->getName() == require_late_claim && ++late_entries > most_late_claims) continue;
      if (handler->getName() != "vole_fault") interrupts.push_back({handler});
    }
  }
  for (const llvm::MDNode* list : module.getOrInsertNamedMetadata(dispatched)->operands()) {
    std::vector<llvm::Function*>& handlers = interrupts.emplace_back();
    for (const llvm::MDOperand& entry : list->operands()) {
      // One that is gone has been merged with another like it.
      auto* handler = llvm::mdconst::dyn_extract_or_null<llvm::Function>(entry);
      if (!handler) handler = module.getFunction("vole_dispatch_interrupt");
      if (handler) handlers.push_back(handler);
    }
  }
  return interrupts;
}

}  // namespace vole::codegen
