// LLVM shares no stack slots at -opt=0, so a function with a buffer in each of many branches would overflow a
// stack that is ample at any other level.
//
// Two large objects may share a slot when their lifetime markers show that no path has both in use at once. A
// debugger may look at a variable after its last use, so a variable also keeps clear of all that is made
// while it may still be in scope.
#include "codegen/shared_slots.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/StackLifetime.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "codegen/liveness/annotations.h"

namespace vole::codegen {
namespace {

constexpr uint64_t smallest_shared = 64;

struct Object {
  llvm::AllocaInst* slot;
  uint64_t size;
  const llvm::Instruction* start;
  bool is_variable;
};

// The large objects whose life begins in one place, largest first.
std::vector<Object> find_objects(llvm::Function& function) {
  std::vector<Object> objects;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!slot || !slot->isStaticAlloca()) continue;
    llvm::SmallVector<const llvm::Instruction*, 1> starts;
    for (const llvm::User* user : slot->users()) {
      const auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user);
      if (marker && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start) starts.push_back(marker);
    }
    const uint64_t size = *slot->getAllocationSize(function.getDataLayout());
    if (size >= smallest_shared && starts.size() == 1)
      objects.push_back({slot, size, starts[0], !llvm::findDVRDeclares(slot).empty()});
  }
  llvm::stable_sort(objects, [](const Object& a, const Object& b) { return a.size > b.size; });
  return objects;
}

// One object's end may be marked where it never began, and would then end the life of another. So the markers
// go.
void merge(const std::vector<Object>& group) {
  llvm::AllocaInst* shared = group[0].slot;
  shared->moveBefore(shared->getParent()->begin());
  shared->setMetadata(liveness::pointers_metadata, nullptr);
  for (const Object& object : llvm::drop_begin(group)) {
    shared->setAlignment(std::max(shared->getAlign(), object.slot->getAlign()));
    object.slot->replaceAllUsesWith(shared);
    object.slot->eraseFromParent();
  }
  for (llvm::User* user : llvm::make_early_inc_range(shared->users())) {
    if (auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) marker->eraseFromParent();
  }
}

void share_slots(llvm::Function& function) {
  const std::vector<Object> objects = find_objects(function);
  if (objects.size() < 2) return;
  const auto slots = llvm::map_to_vector(
      objects, [](const Object& object) -> const llvm::AllocaInst* { return object.slot; });
  llvm::StackLifetime lifetimes(function, slots, llvm::StackLifetime::LivenessType::May);
  lifetimes.run();
  const llvm::DominatorTree dominators(function);
  const auto may_be_seen_during = [&](const Object& a, const Object& b) {
    return a.is_variable && dominators.dominates(a.start, b.start);
  };
  const auto clash = [&](const Object& a, const Object& b) {
    return may_be_seen_during(a, b) || may_be_seen_during(b, a) ||
           lifetimes.getLiveRange(a.slot).overlaps(lifetimes.getLiveRange(b.slot));
  };

  std::vector<std::vector<Object>> groups;
  for (const Object& object : objects) {
    const auto fitting = llvm::find_if(groups, [&](const std::vector<Object>& group) {
      return llvm::none_of(group, [&](const Object& member) { return clash(object, member); });
    });
    (fitting == groups.end() ? groups.emplace_back() : *fitting).push_back(object);
  }
  for (const std::vector<Object>& group : groups) {
    if (group.size() > 1) merge(group);
  }
}

}  // namespace

void share_stack_slots(llvm::Module& module) {
  for (llvm::Function& function : module) {
    // The markers know nothing of the jump back that a recover or a longjmp makes.
    if (!function.isDeclaration() && !function.callsFunctionThatReturnsTwice()) share_slots(function);
  }
}

}  // namespace vole::codegen
