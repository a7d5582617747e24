#pragma once

#include <string>

#include "build/options.h"
#include "rom/generate.h"

namespace vole::rom {

// What a program that another toolchain links needs of the ROM: the check at boot and, for calls through
// the table, the wrappers. Throws Error.
std::string program_archive(build::Options options, const Manifest& manifest, Calls calls);

}  // namespace vole::rom
