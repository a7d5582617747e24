#pragma once

namespace vole::bench {

// Prints how long rebuilds take beside Go's own compiler, and how the cost grows with a program's size.
void print_build_times();

}  // namespace vole::bench
