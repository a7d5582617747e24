#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/ir.h"
#include "ir/optimizations.h"

namespace vole::ir {

// What the passes may ask of the source. Each answer is made on first use.
class Library {
 public:
  virtual ~Library() = default;

  // Sorted as reflect sorts them.
  virtual const std::vector<const Selector*>& method_set(const Type* type) = 0;
  // The method as interfaces call it: with the interface's data word as the receiver.
  virtual Function* interface_entry(const Type* type, const Selector* selector) = 0;
  // The func value T.Method.
  virtual Global* method_expression(const Type* type, const Selector* selector) = 0;
  // The func value FuncType.Call and the code FuncType.Stub, of package internal/abi.
  virtual Global* reflect_caller(const Type* signature) = 0;
  virtual Function* reflect_stub(const Type* signature) = 0;

  virtual const Type* abi_type(std::string_view name) = 0;
  virtual Function* runtime_function(std::string_view name) = 0;

  // Whether package fmt is one whose handling of formats passes/format_verbs.cpp describes.
  virtual bool has_known_fmt() = 0;
};

// One step of start-up: a variable's initialiser, or an init function.
struct Initializer {
  Function* function = nullptr;
  std::vector<Global*> variables;
  bool only_sets_variables = false;  // So it is needed only if one of them is.
};

// How calls to one method of an interface find their code.
struct Dispatch {
  std::vector<Function*> targets;
  bool is_direct = false;  // To the only target.
  uint32_t slot = 0;       // Otherwise, in Global::method_slots.
};

constexpr uint32_t type_id_offset = 2;  // Of abi.Type.ID.

struct Implementers {
  std::vector<Global*> descriptors;
  Global* bitmap = nullptr;  // Indexed by abi.Type.ID. Made only if there are many.
};

class Program {
 public:
  TypeTable types;
  Library* library = nullptr;

  // Set before anything is lowered.
  Optimizations optimizations;
  uint64_t largest_on_stack = 0;   // A larger variable goes on the heap,
  uint64_t largest_temporary = 0;  // and so does a larger copy that the compiler makes.

  std::vector<Initializer> initializers;  // In the order that they run.
  Function* main = nullptr;
  std::vector<Function*> exports;

  // Set by find_reachable, in the order found.
  std::vector<Function*> live_functions;
  std::vector<Global*> live_globals;
  std::unordered_map<const Selector*, Dispatch> dispatch;  // By untagged selector.
  std::unordered_map<const Type*, Implementers> implementers;

  // Types whose values may be seen as those of other types, where no live instruction shows it: through a
  // cast that ran at build time, or through a //go:linkname whose two ends disagree.
  std::vector<const Type*> unsafe_types;

  Function* add_function(std::string name, const std::vector<const Type*>& parameters, const Type* result);
  Global* add_global(std::string name, const Type* type);
  Global* add_table(std::string name, uint32_t size, uint32_t alignment);  // Read-only.
  Block* add_block(Function& function);
  Instruction* add_instruction(Function& function, Op op, const Type* type);

  Constant* constant(const Type* type, uint64_t bits);
  Constant* zero(const Type* type) { return constant(type, 0); }
  Constant* address_of(Symbol* symbol, uint64_t offset = 0);

  // Each of these makes its data once.
  Global* bytes(std::string_view content, uint32_t alignment = 1);
  Global* descriptor(const Type* type);  // Filled in by find_reachable.
  Global* static_closure(Function* code);
  Constant* pointer_layout(const Type* type);   // An abi.Layout.
  Constant* comparison_plan(const Type* type);  // An *abi.Step.

  Global* side_table(const void* owner, std::string_view role);  // Part of a descriptor, filled in likewise.

  Global* find_descriptor(const Type* type) const;  // Null if never asked for.
  std::string_view keep_text(std::string text) { return texts_.emplace_back(std::move(text)); }

 private:
  std::deque<Function> functions_;
  std::deque<Global> globals_;
  std::deque<Block> blocks_;
  std::deque<Instruction> instructions_;
  std::deque<Constant> constants_;
  std::deque<Value> parameters_;
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, Global*> bytes_;
  std::unordered_map<const Type*, Global*> descriptors_;
  std::map<std::pair<const void*, std::string_view>, Global*> side_tables_;
  std::unordered_map<const Function*, Global*> static_closures_;
  std::unordered_map<const Type*, Constant*> layouts_;
  std::unordered_map<const Type*, Constant*> plans_;
};

}  // namespace vole::ir
