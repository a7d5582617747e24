#include "codegen/liveness/hidden_uses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "codegen/kernel.h"
#include "codegen/liveness/annotations.h"

namespace vole::codegen::liveness {
namespace {

bool may_point_to_heap(const llvm::Value* value) {
  return value->getType()->isPointerTy() &&
         !llvm::isa<llvm::Constant, llvm::AllocaInst>(llvm::getUnderlyingObject(value));
}

// C may hand an address to hardware and then wait, with no pointer left in any register or frame. Cgo passes
// the address of a variable that holds the argument.
void keep_arguments_through(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(call.getNextNode());
  // The inliner would drop a fake use, so this is empty assembly that needs the pointer.
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, /*isVarArg=*/false);
  const auto keep = [&](llvm::Value* pointer) {
    llvm::CallInst* use =
        builder.CreateCall(llvm::InlineAsm::get(type, "", "r", /*hasSideEffects=*/true), pointer);
    use->setOnlyAccessesInaccessibleMemory();
    use->addFnAttr(llvm::Attribute::WillReturn);
  };
  for (llvm::Value* argument : call.args()) {
    if (may_point_to_heap(argument)) keep(argument);
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(argument);
    const llvm::MDNode* pointers = variable ? variable->getMetadata(pointers_metadata) : nullptr;
    if (!pointers) continue;
    for (const llvm::MDOperand& listed : pointers->operands()) {
      auto* offset = llvm::mdconst::extract<llvm::ConstantInt>(listed);
      keep(offset->isNegative()
               ? argument
               : builder.CreateLoad(argument->getType(), builder.CreateInBoundsPtrAdd(argument, offset)));
    }
  }
}

// A driver in Go writes a buffer's address to a DMA register and then waits, or leaves that to its caller.
// Few call runtime.KeepAlive. So this follows each word that a volatile store writes back to the pointers
// that it came from. Each function on the way holds its pointer in a volatile variable, and so until it
// returns.
class HardwareAddresses {
 public:
  explicit HardwareAddresses(llvm::Module& module) {
    for (llvm::Function& function : llvm::make_filter_range(module, is_go_function)) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        if (store && store->isVolatile()) follow(store->getValueOperand());
      }
    }
    for (size_t index = 0; index < sources_.size(); ++index) trace(sources_[index]);
    for (const auto& [pointer, user] : held_) hold(pointer, *user);
  }

 private:
  void follow(llvm::Value* value) {
    if (!llvm::isa<llvm::Constant>(value)) sources_.insert(value);
  }

  void trace(llvm::Value* value) {
    if (auto* parameter = llvm::dyn_cast<llvm::Argument>(value)) {
      for (llvm::User* user : parameter->getParent()->users()) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        if (call && call->getCalledFunction() == parameter->getParent())
          follow_and_hold(call->getArgOperand(parameter->getArgNo()), *call);
      }
    } else if (auto* exposed = llvm::dyn_cast<llvm::PtrToIntInst>(value)) {
      follow_and_hold(exposed->getPointerOperand(), *exposed);
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
      llvm::Value* object = llvm::getUnderlyingObject(load->getPointerOperand());
      if (llvm::isa<llvm::AllocaInst>(object)) {
        trace_variable(*object, load->getType());
      } else if (load->getType()->isPointerTy()) {
        follow(object);
      }
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(value)) {
      trace_results(call->getCalledFunction(), *call);
    } else if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(value)) {
      follow(step->getPointerOperand());
    } else if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::SelectInst, llvm::PHINode,
                         llvm::ExtractValueInst, llvm::InsertValueInst>(value)) {
      for (llvm::Value* operand : llvm::cast<llvm::Instruction>(value)->operand_values()) follow(operand);
    }
  }

  // Follows what is stored in the variable, where it has the type that is loaded.
  void trace_variable(llvm::Value& variable, llvm::Type* type) {
    if (!variables_.insert({&variable, type}).second) return;
    for (llvm::User* user : variable.users()) {
      if (llvm::isa<llvm::GetElementPtrInst>(user)) trace_variable(*user, type);
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (store && store->getPointerOperand() == &variable && store->getAccessType() == type)
        follow(store->getValueOperand());
    }
  }

  // A pointer that is returned is held by the caller, so only integers need be followed into the callee.
  void trace_results(llvm::Function* callee, const llvm::CallInst& call) {
    if (!callee || call.getType()->isPointerTy() || !callees_.insert(callee).second) return;
    for (const llvm::BasicBlock& block : *callee) {
      const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
      if (exit) follow(exit->getReturnValue());
    }
  }

  void follow_and_hold(llvm::Value* value, llvm::Instruction& user) {
    follow(value);
    if (may_point_to_heap(value)) held_.emplace_back(value, &user);
  }

  // A tail call would give up the frame too soon, so the variable is read before each return.
  static void hold(llvm::Value* pointer, llvm::Instruction& user) {
    llvm::Function& function = *user.getFunction();
    llvm::BasicBlock& entry = function.getEntryBlock();
    llvm::Value* slot = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(pointer->getType());
    llvm::IRBuilder<>(&user).CreateStore(pointer, slot, /*isVolatile=*/true);
    for (llvm::BasicBlock& block : function) {
      if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
        llvm::IRBuilder<>(block.getTerminator()).CreateLoad(pointer->getType(), slot, /*isVolatile=*/true);
    }
  }

  llvm::SetVector<llvm::Value*> sources_;
  llvm::DenseSet<std::pair<llvm::Value*, llvm::Type*>> variables_;
  llvm::DenseSet<llvm::Function*> callees_;
  std::vector<std::pair<llvm::Value*, llvm::Instruction*>> held_;
};

}  // namespace

void mark_hidden_uses(llvm::Module& module) {
  const HardwareAddresses held(module);
  for (llvm::Function& function : llvm::make_filter_range(module, is_go_function)) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const auto* callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
      if (!callee || callee->isIntrinsic()) continue;
      // The kernel's part of Go's runtime keeps its pointers where the collector sees them.
      const bool is_runtime =
          function.getName().starts_with("runtime.") || callee->getName().starts_with("vole_go_");
      if (callee->getName() == "runtime.pushFrame") {
        // The goroutine keeps the address of a function's deferred calls, for a panic to find.
        auto* frame = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(call->getArgOperand(0)));
        if (frame) frame->setMetadata(confined_metadata, nullptr);
      } else if (!is_go_function(*callee) && !is_runtime && callee->getName() != "vole_alloc") {
        keep_arguments_through(*call);
      }
    }
  }
}

}  // namespace vole::codegen::liveness
