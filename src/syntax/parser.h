#pragma once

#include <memory>

#include "support/diagnostics.h"
#include "syntax/tree.h"

namespace vole::syntax {

// Always returns a tree. After an error it holds what could be understood. Any thread.
std::unique_ptr<File> parse_file(const SourceFile& source, Diagnostics& diagnostics);

}  // namespace vole::syntax
