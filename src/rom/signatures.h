// Signatures and struct layouts, from the debug information of a linked ROM.
//
// The text is hashed into fingerprints that ROMs hold, so it must stay the same from release to release. It
// keeps what a caller depends on, and leaves out typedefs, qualifiers and the names of parameters.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rom/manifest.h"

namespace vole::rom {

// One for each address, which is empty where nothing describes the function. The layouts of the `opaque`
// structs are left out wherever only a pointer leads to them.
std::vector<Signature> read_signatures(std::string_view elf, const std::vector<uint64_t>& addresses,
                                       const std::set<std::string>& opaque);

}  // namespace vole::rom
