// The assembly and linker scripts that follow from a manifest. firmware/rom/identity.h describes the data.
#pragma once

#include <string>
#include <vector>

#include "rom/architecture.h"
#include "rom/manifest.h"

namespace vole::rom {

// ---- For the ROM

// The jump table, the identity behind it, and the jumps through RAM. `has_services` says whether the
// library's code uses rom_lib_services.
std::string table_assembly(const Manifest& manifest, const Architecture& architecture, bool has_services);

// ---- For programs. Every function is weak, so that a patch takes its place.

enum class Calls : uint8_t { table, direct };

std::string expectation_assembly(const Manifest& manifest, const Architecture& architecture, Calls calls);
// Defines each function as a wrapper, or as its address in this very ROM.
std::string functions_assembly(const Manifest& manifest, const Architecture& architecture, Calls calls);
std::string direct_linker_script(const Manifest& manifest);
// The ROM's image as data, for a program that copies it to RAM.
std::string carried_assembly(const std::vector<uint8_t>& image);

}  // namespace vole::rom
