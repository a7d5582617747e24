// From sources to an ELF file. Failures are thrown as Error.
#pragma once

#include <string>

#include "build/options.h"

namespace vole::build {

std::string build_program(const Options& options);

// Reports the errors that compiling would find, and makes nothing.
void check_program(const Options& options);

// The firmware in the format that the path's extension names. A path without one means ELF.
std::string encode_output(const std::string& elf, const target::Target& target, const std::string& path);
// The content of a firmware partition, for a BL602 that keeps the vendor's boot2.
std::string encode_partition(const std::string& elf);
// Throws Error unless encode_output knows the extension.
void check_output_path(const std::string& path);

}  // namespace vole::build
