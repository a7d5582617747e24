// Go functions that //vole:command makes commands of the shell.
#pragma once

#include "load/loader.h"

namespace vole::build {

// Gives each package that has commands a Go file that exports them, and a C file with their entries in the
// table that firmware/drivers/shell.h describes.
void add_shell_commands(load::Program& program, Sources& sources, Diagnostics& diagnostics);

}  // namespace vole::build
