// `vole rom`: from an index and sources to a folder of files.
#pragma once

#include <set>
#include <string>

#include "build/cache.h"
#include "build/options.h"
#include "rom/manifest.h"

namespace vole::rom {

struct MakeOptions {
  build::Options build;
  build::Strings index_files;
  build::Strings previous;  // Manifests whose programs must still run.
  Range code;
  Range data;
  bool bti = false;
  bool route_patches = false;
  bool forbid_data = false;
  std::set<std::string> opaque;
};

// Returns the files by name, and writes none. Prints warnings; throws Error.
build::GeneratedFiles make_rom(const MakeOptions& options);

// Replaces the folder's files only once all are written. Throws Error.
void write_rom(const std::string& folder, const build::GeneratedFiles& files);

}  // namespace vole::rom
