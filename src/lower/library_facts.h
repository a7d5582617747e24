// What the compiler assumes about Go's library, checked against the library at hand.
#pragma once

#include "ir/type.h"
#include "load/loader.h"
#include "support/diagnostics.h"

namespace vole::lower {

// Whether the package is, but for comments and spacing, a release of fmt that passes/format_verbs.cpp was
// checked against.
bool is_known_fmt(const load::Package& fmt, Diagnostics& diagnostics);

// Whether embed.FS is a pointer to a slice of files that each have a name and data, which is what we can fill
// in.
bool is_known_embed_fs(const ir::Type* type);

}  // namespace vole::lower
