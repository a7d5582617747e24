// Which functions a call through a pointer may reach.
//
// LLVM's types say little: every method without arguments, every func() and every thread's function has the
// same one. So before optimisation each such call gets a tag that says what kind of call it is in the source,
// and the module gets the functions for each tag. A call that loses its tag may reach any function of its
// type.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

#include <map>

#include "codegen/callees.h"
#include "codegen/native_symbols.h"

namespace vole::codegen {

using FunctionList = std::vector<llvm::Function*>;

// What a func value of Go's may be.
inline constexpr const char* go_tag = "go";
// What the runtime calls when a function returns or panics.
inline constexpr const char* deferred_tag = "deferred";
// What go statements call.
inline constexpr const char* goroutine_tag = "goroutine";
// What C can have a pointer to.
inline constexpr const char* c_tag = "c";
// The same, for the firmware's calls that have a result. No callback that it takes has one, so these lead to
// nothing that only precompiled code knows of.
inline constexpr const char* driver_tag = "driver";

// On the program's inline assembly, if it seems to make a call.
inline constexpr const char* assembly_tag = "assembly";

// Once C and the firmware have joined the module, and before anything is made internal.
void tag_c_calls(llvm::Module& module);

// Merges the functions that are alike, where that hides no target of a call.
void merge_functions(llvm::Module& module);

// The list follows functions that LLVM replaces, and keeps none alive.
void add_tagged(llvm::Module& module, llvm::StringRef tag, llvm::ArrayRef<llvm::Function*> functions);
bool calls_through_pointer(const llvm::Instruction& instruction);
void set_tag(llvm::Instruction& call, llvm::StringRef tag);
llvm::StringRef tag_of(const llvm::Instruction& call);

// Whether it is one of the few routines that nearly all compiled code calls. None calls back.
bool is_small_helper(llvm::StringRef name);

// Whether the function is visible to precompiled code, which may then take its address. The kernel's assembly
// hands out no pointers to the kernel's functions.
bool is_named_by_machine_code(const llvm::Function& function);

class CallTargets {
 public:
  CallTargets(llvm::Module& module, const NativeSymbols& native);

  const FunctionList& tagged(llvm::StringRef tag) { return tagged_[tag]; }
  // The result lasts as long as this. Calls that reach the same functions through a pointer share it.
  const FunctionList& of_pointer_call(const llvm::CallBase& call);
  const FunctionList& of_pointer_call(llvm::StringRef tag, llvm::FunctionType* type);
  // The program's functions of other types that would work if a call of C's reached them by a cast pointer.
  FunctionList by_cast(llvm::FunctionType* type) const;
  // All whose address machine code may be given.
  const FunctionList& known_to_c() const { return known_to_c_; }

  // The functions of the module that the instruction may enter, perhaps by way of machine code.
  FunctionList entered_by(const llvm::Instruction& instruction);
  // The same for a call of this one.
  FunctionList entered_by(llvm::Function& function);

 private:
  const FunctionList& called_back_by(llvm::StringRef routine);

  llvm::Module& module_;
  const NativeSymbols& native_;
  Callees callees_;
  llvm::StringMap<FunctionList> tagged_;
  std::map<std::pair<llvm::StringRef, llvm::FunctionType*>, FunctionList> by_pointer_;
  llvm::StringMap<FunctionList> called_back_;
  FunctionList known_to_c_;
  FunctionList miscast_;
  FunctionList castable_;
  FunctionList named_by_objects_;
};

}  // namespace vole::codegen
