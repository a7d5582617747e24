// The FreeRTOS layer is compiled only for the programs that use it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build/program_files.h"

namespace vole::build {

Strings freertos_sources();

// A program has one FreeRTOSConfig.h, but a source in another folder may not have found it, and would count
// in other ticks. Compiles those again with it, and returns its path. Throws Error if there are two that
// differ.
std::optional<std::string> share_freertos_config(Options& options, std::vector<CompiledFile>& sources);

// Adds the layer if any of the files calls it or includes its header.
void add_freertos(const Options& options, const std::optional<std::string>& config, ProgramFiles& files);

}  // namespace vole::build
