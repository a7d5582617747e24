#pragma once

#include <string>

#include "build/options.h"

namespace vole::build {

// A folder in the cache that Go's own tools accept as GOROOT: links to Go's tree, and copies of the packages
// that only Vole has. Packages that Vole merely changes stay Go's, whose API includes Vole's. Throws Error.
std::string make_editor_goroot(const Options& options);

}  // namespace vole::build
