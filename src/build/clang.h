#pragma once

#include <string>
#include <vector>

#include "build/firmware.h"
#include "build/toolchain.h"

namespace vole::build {

struct CompiledFile {
  std::string path;
  std::string content;  // An object file if is_native(path), and otherwise bitcode.
  Strings dependencies;
};

// Compiles C, C++ and assembly files side by side, through the cache. Prints warnings; throws SourceErrors.
std::vector<CompiledFile> compile_files(const Options& options, const Strings& paths, Origin origin);

// Puts each file with the bitcode or with the machine code.
void add_compiled(std::vector<CompiledFile> files, std::vector<codegen::Bitcode>& bitcode,
                  std::vector<ObjectFile>& objects);

// Entries for compile_commands.json.
std::string compilation_database(const Options& options, const Strings& program, const Strings& firmware);

}  // namespace vole::build
