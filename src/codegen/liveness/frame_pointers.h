// Which of a function's stack objects each value can lead to. An object is in use for as long as a value that
// leads to it is, unless its address gets out of the function's sight.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SparseBitVector.h>

#include <vector>

namespace llvm {
class AllocaInst;
class CallBase;
class Function;
class Instruction;
class Value;
}  // namespace llvm

namespace vole::codegen::liveness {

class FramePointers {
 public:
  using Objects = llvm::SparseBitVector<>;

  // Objects are numbered by their place in `objects`.
  FramePointers(const llvm::Function& function, const std::vector<llvm::AllocaInst*>& objects);

  // The objects that the value may point into.
  Objects targets(const llvm::Value* value) const;
  // Those, and all that pointers in them lead to.
  Objects reachable(const llvm::Value* value) const;
  // Whether code may reach the object through something other than this function's values.
  bool is_lost(unsigned object) const { return lost_[object]; }

 private:
  void lose(const Objects& objects);
  void merge(Objects& to, const Objects& from);
  Objects pointees(const llvm::Value* value) const;
  Objects reached_from(Objects objects) const;
  Objects loaded_from(const llvm::Value* address) const;
  void store(const Objects& places, const Objects& stored);
  Objects call(const llvm::CallBase& call);
  Objects result_of(const llvm::Instruction& instruction);

  const std::vector<llvm::AllocaInst*>& objects_;
  unsigned outside_;  // Stands for all other memory.
  llvm::DenseMap<const llvm::Value*, Objects> pointees_;
  std::vector<Objects> contents_;
  llvm::BitVector lost_;
  bool changed_ = true;
};

}  // namespace vole::codegen::liveness
