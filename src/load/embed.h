#pragma once

#include "load/loader.h"

namespace vole::load {

constexpr size_t max_embedded_bytes = size_t{256} << 20;  // For one variable.

// Fills package.embeds from the //go:embed directives in its files.
void read_embedded_files(Package& package, Diagnostics& diagnostics);

}  // namespace vole::load
