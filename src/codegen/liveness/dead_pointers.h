// A register or a word of a frame may be overwritten where it is proved that no path reads it again.
//
// The collector reads stacks and registers word by word, so a pointer that the program has finished with
// would keep its object alive for as long as the word stayed as it is. Tables that tell live words from dead
// ones would cost a tenth of a program's flash. Instead, compiled code overwrites a word where it is dead,
// may hold a pointer into the heap, and would otherwise last until a call that may collect.
//
// Go's variables in memory are dealt with in LLVM IR (stack_objects.cpp). Registers, spill slots, arguments
// on the stack and what earlier calls left in a new frame are dealt with in machine code (frame_words.cpp).
#pragma once

namespace llvm {
class AllocaInst;
class Instruction;
class Module;
}  // namespace llvm

namespace vole::ir {
struct Type;
}

namespace vole::codegen {

// Notes that the slot holds a Go value of this type, to which no callee keeps a pointer once it has returned.
void describe_stack_object(llvm::AllocaInst& slot, const ir::Type* type);

// Marks the uses that no instruction shows, and the functions that are to be left alone. Run it on the
// program's Go, as it was emitted, and its C, before the firmware joins them.
void note_what_stays_alive(llvm::Module& module);

// Run it after optimisation and keep_bases_live. It also has the code generator do its part.
void clear_dead_pointers(llvm::Module& module, bool has_threads);

// This call checks that the function's frame fits the stack, so nothing may be cleared ahead of it.
void clear_frame_after(llvm::Instruction& check);

}  // namespace vole::codegen
