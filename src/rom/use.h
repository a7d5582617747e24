// -rom=DIR. Only the manifest and the image are read: the wrappers are made anew, by today's Vole.
#pragma once

#include <string>

#include "build/rom_use.h"
#include "target/target.h"

namespace vole::rom {

struct UseOptions {
  std::string folder;
  bool direct = false;
  bool in_ram = false;
};

// Throws Error if the folder is damaged, or its ROM is not for this CPU.
build::RomUse use_rom(const target::Target& target, const UseOptions& options);

}  // namespace vole::rom
