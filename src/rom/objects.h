// From a ROM's sources to machine code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "build/firmware.h"
#include "codegen/library.h"
#include "rom/index.h"
#include "rom/manifest.h"

namespace vole::rom {

struct Objects {
  std::vector<build::ObjectFile> objects;
  std::vector<build::ObjectFile> libraries;  // Linked where referenced.
  codegen::References references;            // Of what we compiled ourselves.
  std::map<std::string, Signature> go_signatures;
};

// The library's own code, with what firmware/rom adds to it. Throws Error.
Objects compile_library(const build::Options& options, const Index& index,
                        const std::set<std::string>& opaque);

// Writes a file that we generated into the cache, for Clang to read, and returns its path.
std::string generated_file(const std::string& name, const std::string& content);

// Compiles assembly and *.native.cpp files.
std::vector<build::ObjectFile> compile_native(const build::Options& options, const build::Strings& paths);

}  // namespace vole::rom
