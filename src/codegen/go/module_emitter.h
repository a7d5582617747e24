#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Attributes.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <unordered_map>
#include <vector>

#include "codegen/go/emit.h"
#include "ir/program.h"

namespace vole::codegen {

class DebugInfo;

// How LLVM holds a Go value: as a few scalars or, if it would take more, as a pointer to memory that does not
// change while the value is in use. LLVM's own aggregates are used for results alone, since large ones make
// it slow and its code long.
struct Shape {
  struct Leaf {
    llvm::Type* type;
    uint32_t offset;
  };
  bool in_memory = false;
  llvm::SmallVector<Leaf, 3> leaves;
};

// A function's type and attributes. A result in memory is written through a pointer that comes first.
struct Signature {
  llvm::FunctionType* type = nullptr;
  llvm::AttributeList attributes;
};

// The symbols and data of a program.
class ModuleEmitter {
 public:
  ModuleEmitter(ir::Program& program, const Sources& sources, const GoOptions& options, llvm::Module& module);
  ~ModuleEmitter();

  void emit();

  ir::Program& program;
  const GoOptions& options;
  llvm::Module& module;
  llvm::LLVMContext& context;
  llvm::PointerType* const pointer_type;
  llvm::IntegerType* const word_type;
  std::unique_ptr<DebugInfo> debug;  // Null without debug information.

  const Shape& shape(const ir::Type* type);
  llvm::Type* scalar_type(const ir::Type* type) const;
  Signature signature(llvm::ArrayRef<ir::Value*> parameters, const ir::Type* result);

  llvm::Function* function(ir::Function& function);
  llvm::Constant* address(ir::Symbol* symbol, int64_t offset = 0);
  llvm::Constant* scalar(const ir::Constant& constant);
  llvm::Constant* word(uint64_t value) const;
  llvm::Constant* empty_object();  // Where all that has no size lives.

 private:
  void add_leaves(Shape& shape, const ir::Type* type, uint64_t offset);
  llvm::GlobalVariable* variable(ir::Global& global);
  llvm::Constant* initializer(const ir::Global& global, bool resolves_pointers);
  void define_for_kernel(const char* name, llvm::Constant* value);
  void emit_roots();

  std::unordered_map<const ir::Type*, Shape> shapes_;
  llvm::DenseMap<const ir::Symbol*, llvm::GlobalObject*> symbols_;
  std::vector<ir::Global*> globals_;  // In the order declared.
  llvm::Constant* empty_object_ = nullptr;
};

}  // namespace vole::codegen
