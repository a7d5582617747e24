#pragma once

#include <string>

namespace vole::load {

// The N of the Go 1.N whose language and library Vole builds.
constexpr int go_version = 26;

// The tree of that Go: the first among $VOLE_GOROOT, $GOROOT, each `go` on the PATH, and the one that was
// installed with Vole. Runs no program. Throws Error if there is none, or if $VOLE_GOROOT is not one.
std::string find_upstream_goroot();

}  // namespace vole::load
