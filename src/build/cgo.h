#pragma once

#include "build/options.h"
#include "load/loader.h"

namespace vole::build {

// Runs cgo on the package, and adds the C files and flags that result.
void translate_c(const Options& options, load::Package& package, Sources& sources, Diagnostics& diagnostics);

}  // namespace vole::build
