#pragma once

#include <string>
#include <vector>

#include "build/cache.h"
#include "build/options.h"

namespace vole::build {

struct ObjectFile {
  std::string name;  // For messages.
  std::string content;
};

// The kernel, heap, C runtime, start-up and drivers of one target, compiled.
struct Firmware {
  std::string bitcode;
  std::vector<ObjectFile> objects;  // To be linked where referenced.
  std::string native_symbols;       // A summary of the objects, then of the system's libraries.
};

Strings firmware_sources(const target::Target& target);

// When no source has changed this is one look-up in the cache.
Firmware build_firmware(const Options& options);

}  // namespace vole::build
