#include "codegen/liveness/dead_pointers.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

#include "codegen/kernel.h"
#include "codegen/liveness/annotations.h"
#include "codegen/liveness/collecting_calls.h"
#include "codegen/liveness/frame_words.h"
#include "codegen/liveness/hidden_uses.h"
#include "codegen/liveness/stack_objects.h"
#include "ir/type.h"

namespace vole::codegen {
namespace {

using namespace liveness;

// Stops soon after it has too many.
void list_pointers(const ir::Type* type, int64_t offset, llvm::SmallVectorImpl<int64_t>& offsets) {
  if (!type->has_pointers()) return;
  if (type->is_scalar()) offsets.push_back(offset);
  const size_t first = type->is(ir::Kind::interface) ? ir::value_part : 0;
  for (size_t i = first; i < type->part_count() && offsets.size() <= most_separate_words; ++i)
    list_pointers(type->part(i), offset + static_cast<int64_t>(type->offset(i)), offsets);
}

// A function that may recover saves its registers on entry, and the copy lasts until it returns. So its
// parameters wait in memory meanwhile, where they can be cleared one by one.
void move_parameters_to_memory(llvm::Function& function) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  for (llvm::Argument& parameter : function.args()) {
    if (!parameter.getType()->isPointerTy()) continue;
    llvm::AllocaInst* slot = nullptr;
    llvm::DenseMap<llvm::Instruction*, llvm::Value*> loads;  // A phi node needs one value for each block.
    for (llvm::Use& use : llvm::make_early_inc_range(parameter.uses())) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user)) user = phi->getIncomingBlock(use)->getTerminator();
      if (user->getParent() == &entry) continue;
      if (!slot) slot = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(parameter.getType());
      llvm::Value*& load = loads[user];
      if (!load) load = llvm::IRBuilder<>(user).CreateLoad(parameter.getType(), slot);
      use.set(load);
    }
    if (slot) llvm::IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca()).CreateStore(&parameter, slot);
  }
}

}  // namespace

void describe_stack_object(llvm::AllocaInst& slot, const ir::Type* type) {
  llvm::SmallVector<int64_t> offsets;
  list_pointers(type, 0, offsets);
  if (offsets.size() > most_separate_words) offsets = {-1};
  llvm::LLVMContext& context = slot.getContext();
  llvm::SmallVector<llvm::Metadata*> listed;
  for (const int64_t offset : offsets) {
    listed.push_back(
        llvm::ConstantAsMetadata::get(llvm::ConstantInt::getSigned(llvm::Type::getInt32Ty(context), offset)));
  }
  slot.setMetadata(pointers_metadata, llvm::MDNode::get(context, listed));
  slot.setMetadata(confined_metadata, llvm::MDNode::get(context, {}));
}

void note_what_stays_alive(llvm::Module& module) {
  mark_hidden_uses(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && !is_go_function(function)) function.addFnAttr(foreign_attribute);
  }
}

void clear_dead_pointers(llvm::Module& module, bool has_threads) {
  install_frame_word_passes();
  mark_collecting_functions(module, has_threads);
  for (llvm::Function& function : module) {
    if (!is_cleared(function)) continue;
    if (is_go_function(function) && function.callsFunctionThatReturnsTwice())
      move_parameters_to_memory(function);
    clear_stack_objects(function);
  }
}

void clear_frame_after(llvm::Instruction& check) {
  if (!is_cleared(*check.getFunction())) return;
  llvm::IRBuilder<> builder(check.getNextNode());
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false);
  // No pass makes a second copy of a convergent call.
  builder.CreateCall(llvm::InlineAsm::get(type, frame_fits_text, "~{memory}", /*hasSideEffects=*/true))
      ->setConvergent();
}

}  // namespace vole::codegen
