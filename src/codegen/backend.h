// Turns a whole program into machine code: joins its bitcode with what it needs of the firmware's,
// builds the vector table, optimises, and generates code. Failures are thrown as Error.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/dump_folder.h"

namespace llvm {
class Module;
}

namespace vole::codegen {

class NativeSymbols;
struct StackFacts;

// -opt=0, 1, 2, s and z.
enum class Optimization : uint8_t { none, light, speed, size, smallest };

struct Bitcode {
  std::string name;  // For messages.
  std::string content;
};

// Adds code to an empty module that has the target's triple and data layout. The back end then gives each
// function the CPU's attributes and those for the optimisation level, and makes internal what it can.
using ModuleFiller = std::function<void(llvm::Module&)>;

struct Program {
  ModuleFiller fill;             // Go, if there is any.
  std::vector<Bitcode> bitcode;  // C and C++.
  std::string_view firmware;     // From join_bitcode. The program's own definitions win over these.
  const NativeSymbols* native = nullptr;
};

// Whether hardware is known to catch an overflow of the main stack, and if not, who chooses its size.
enum class MainStack : uint8_t { guarded, unguarded, unguarded_of_given_size };

struct Options {
  Optimization optimization = Optimization::smallest;
  bool debug_info = true;
  // Without it, a Cortex-M vector table ends after the last claimed interrupt.
  std::optional<uint32_t> interrupt_count;
  // Functions that claim an interrupt by their name alone, such as SysTick_Handler.
  std::map<std::string, int> named_handlers;
  bool may_split = false;  // Into two objects, which two threads make.
  bool clears_dead_pointers = true;
  MainStack main_stack = MainStack::unguarded;
};

struct CompiledProgram {
  std::string object;
  std::shared_ptr<const StackFacts> stacks;
  std::string second_object;  // Empty unless the program was split.
};

CompiledProgram compile_program(const Program& program, const Options& options, DumpFolder& dumps);

struct JoinedBitcode {
  std::string with_debug_info;
  std::string without_debug_info;
};

// Links the firmware's files into one module, from which compile_program reads only the functions it needs.
JoinedBitcode join_bitcode(const std::vector<Bitcode>& files);

}  // namespace vole::codegen
