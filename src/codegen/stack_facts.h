// What the back end knows of a program's stacks and its machine code does not show. All names are symbols.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace vole::codegen {

struct StackFacts {
  using Names = std::vector<std::string>;

  struct Function {
    uint32_t frame = 0;
    uint32_t alignment = 0;          // Of the frame, if that may be more than the stack's.
    bool is_visible = false;         // Precompiled code may take its address.
    bool assembly_calls = false;     // Its inline assembly seems to make a call.
    bool frame_varies = false;       // It checks for room before it grows.
    bool checks_frame = false;       // On entry, against the limit of a thread's stack.
    bool checks_room = false;        // On entry, against the limit of whichever stack it is on.
    bool runs_deferred = false;      // Calls what is in `pending`.
    uint32_t most_active_calls = 0;  // If it is in a ring that cannot turn more often than this.
    std::set<size_t> pointer_calls;  // Indexes `target_lists`.
    // To save space, LLVM loads the address of a function that is called often, and calls through a register.
    std::set<std::string> direct_calls;
  };

  std::map<std::string, Function> functions;
  std::vector<Names> target_lists;
  std::map<size_t, Names> cast_targets;  // What else a list may lead to, if C has cast a pointer.
  std::set<size_t> lists_of_c;           // Those whose pointers may also come from machine code.
  std::set<size_t> lists_of_drivers;  // Those whose pointers may also lead to the chip's ROM, but no further.

  Names known_to_c;      // What machine code may call through a pointer.
  Names stream_methods;  // Those of them that have the type of a FILE's functions.
  Names goroutines;      // What a goroutine may start with, or return to.
  Names pending;         // Deferred functions, each as often as it can be pending.
  uint32_t most_pending = 0;
  // What each interrupt runs. On RISC-V, vole_dispatch_interrupt calls those.
  std::vector<Names> handlers;
  // The routines of machine code before whose calls there is a check. See room_symbol.
  std::set<std::string> checked_calls;
  // Those after whose calls the stack's end is checked, if they have no bound. See unbounded_symbol.
  std::set<std::string> watched_calls;

  bool is_riscv = false;
  bool has_fpu = false;
  bool has_threads = false;
};

// The build gives this symbol, as its address, the room that a call of the routine needs.
inline std::string room_symbol(const std::string& routine) { return "vole_room_for." + routine; }
// The address of this one is 1 if the routine has no bound, and otherwise 0.
inline std::string unbounded_symbol(const std::string& routine) { return "vole_unbounded." + routine; }

}  // namespace vole::codegen
