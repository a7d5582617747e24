#include "compile/allocations.h"

#include <algorithm>

namespace vole::compile {
namespace {

using ir::Function;
using ir::Instruction;

struct AllocatingHelper {
  std::string_view name;
  const char* message;
};

// The functions of the runtime that compiled code calls, and that may allocate and then return.
constexpr auto allocating_helpers = std::to_array<AllocatingHelper>({
    {"sliceGrow", "append allocates on the heap when the slice is full"},
    {"mapMake", "a map is allocated on the heap"},
    {"mapInsert", "a map allocates on the heap when it grows"},
    {"mapInsert32", "a map allocates on the heap when it grows"},
    {"mapInsertString", "a map allocates on the heap when it grows"},
    {"chanMake", "a channel is allocated on the heap"},
    {"spawn", "a goroutine is allocated on the heap"},
    {"stringConcat", "joining strings may allocate on the heap"},
    {"stringJoin", "joining strings may allocate on the heap"},
    {"stringFromBytes", "this conversion may allocate on the heap"},
    {"stringToBytes", "this conversion may allocate on the heap"},
    {"stringFromRune", "this conversion may allocate on the heap"},
    {"stringFromRunes", "this conversion may allocate on the heap"},
    {"stringToRunes", "this conversion may allocate on the heap"},
});

// Null unless the instruction calls one of those.
const char* allocation_by_helper(const ir::Program& program, const Instruction& instruction) {
  const Function* callee = instruction.callee();
  if (!callee || !callee->is_runtime) return nullptr;
  // One rune always fits the room that its caller offers.
  if (callee == program.library->runtime_function("stringFromRune")) {
    const Instruction* room = ir::made_by(instruction.arguments()[0], ir::Op::alloc);
    if (room && room->on_stack) return nullptr;
  }
  for (const auto& [name, message] : allocating_helpers) {
    if (callee == program.library->runtime_function(name)) return message;
  }
  return nullptr;
}

bool is_copied_to_heap(const ir::Program& program, const ir::Value& value) {
  return (ir::owns_memory(value) || value.constant()) && value.type->size() > program.largest_temporary;
}

bool copies_to_heap(const ir::Program& program, const Instruction& instruction) {
  // A zero that is passed is first written out.
  const auto is_large_zero = [&](const ir::Value* value) {
    return value->constant() && is_copied_to_heap(program, *value);
  };
  return is_copied_to_heap(program, instruction) ||
         (instruction.code() && std::ranges::any_of(instruction.arguments(), is_large_zero));
}

}  // namespace

void report_allocations(const ir::Program& program, const std::vector<passes::HeapAllocation>& escaped,
                        const std::function<bool(const std::string&)>& is_listed, Diagnostics& diagnostics) {
  const auto is_wanted = [&](const Function& function) {
    return function.forbids_heap || (is_listed && is_listed(function.name));
  };
  const auto report = [&](const Function& function, Position position, const std::string& message) {
    if (function.forbids_heap) {
      diagnostics.error(position, "no-heap", message, function.name + " is marked //go:noheap");
    } else {
      diagnostics.warning(position, "allocation", message);
    }
  };
  for (const auto& [function, instruction, reason] : escaped) {
    if (!is_wanted(*function)) continue;
    const std::string what = instruction->text.empty() ? "an object" : std::string(instruction->text);
    report(*function, instruction->position, what + " is allocated on the heap, because " + reason);
  }

  const std::string copy =
      "a copy of a value is allocated on the heap, because it is too large for the stack";
  for (const Function* function : program.live_functions) {
    if (function->is_foreign || !is_wanted(*function)) continue;
    for (const ir::Value* parameter : function->parameters) {
      if (is_copied_to_heap(program, *parameter)) report(*function, function->position, copy);
    }
    for (const ir::Block* block : function->blocks) {
      for (const Instruction* instruction : block->instructions) {
        if (copies_to_heap(program, *instruction)) report(*function, instruction->position, copy);
        const char* message = function->forbids_heap ? allocation_by_helper(program, *instruction) : nullptr;
        if (message) report(*function, instruction->position, message);
      }
    }
  }
}

}  // namespace vole::compile
