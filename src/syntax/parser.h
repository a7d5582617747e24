#pragma once

#include <memory>

#include "support/diagnostics.h"
#include "syntax/tree.h"

namespace vole::syntax {

// Input past these limits is refused. Ten operators, selectors or `else if`s in a row count as one level.
constexpr size_t max_file_bytes = size_t{64} << 20;
constexpr int max_nesting = 2000;

// Always returns a tree. After an error it holds what could be understood. Any thread.
std::unique_ptr<File> parse_file(const SourceFile& source, Diagnostics& diagnostics);

}  // namespace vole::syntax
