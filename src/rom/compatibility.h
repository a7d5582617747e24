#pragma once

#include <string>

#include "rom/index.h"
#include "rom/manifest.h"

namespace vole::rom {

// One line, "file:line: error: text", for each way in which `later` would fail a program that was built
// for `earlier`. `index` is the later one's. firmware/rom/start.native.cpp makes the same checks at boot.
std::string find_incompatibilities(const Manifest& earlier, const Manifest& later, const Index& index);

}  // namespace vole::rom
