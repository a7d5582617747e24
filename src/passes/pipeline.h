#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "passes/passes.h"

namespace vole::passes {

struct PipelineOptions {
  bool has_c_code = false;  // Which may use the heap, unseen.
  bool moves_initial_objects = true;
  // Called after each pass that leaves no errors.
  std::function<void(std::string_view pass)> after_each;
};

struct PipelineResult {
  std::vector<HeapAllocation> escaped;
  MovedBytes initial_objects;
};

// Runs the passes in order, until one reports an error.
PipelineResult run_pipeline(ir::Program& program, Diagnostics& diagnostics, const PipelineOptions& options);

}  // namespace vole::passes
