// Decides where a function overwrites its dead pointers. It knows a function only as steps that read and
// write numbered locations, so it serves both LLVM IR and machine code.
//
// A location may be cleared only where no path reads it before overwriting it. It is cleared there only if
// it may be dirty, which means that it may point into the heap, and a collection may come before it is
// overwritten.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace vole::codegen::liveness {

using Locations = llvm::SmallVector<unsigned, 2>;

struct Step {
  Locations reads;
  Locations overwrites;  // Wholly. They end up dirty only if one of `sources` is, or they are in `dirties`.
  Locations sources;
  Locations dirties;
  Locations begins;  // Their memory may be another object's before this step,
  Locations ends;    // or after it.
  bool collects = false;
  bool is_place = true;     // Code can go in front of it.
  bool is_reentry = false;  // A recovered panic or a longjmp can come here from any later call.
};

struct FlowBlock {
  std::vector<Step> steps;
  llvm::SmallVector<unsigned, 2> successors;
  double frequency = 1;  // For each time that the function is entered.
};

struct Flow {
  std::vector<FlowBlock> blocks;  // In reverse post-order.
  unsigned locations = 0;
  unsigned registers = 0;  // So many of the first locations are put back at a reentry.
  Locations dirty_at_entry;
  Locations dead_only_at_calls;  // Their reads are not listed, but none is live at a step that collects.
  Locations read_unseen;         // Anything may read these until they end.
};

// Goes in front of the step.
struct Clearing {
  unsigned block;
  unsigned step;
  Locations locations;  // In ascending order.
};

// In the order of the blocks and their steps.
std::vector<Clearing> plan_clearings(const Flow& flow);

}  // namespace vole::codegen::liveness
