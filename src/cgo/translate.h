// import "C". See docs/cgo.md.
//
// Each C name that a package uses becomes a Go declaration `_Cgo_name` in a generated file, where the type
// checker looks for it. A call goes through a generated C function that takes its arguments and result by
// pointer. So Clang alone knows the C calling convention, and link-time optimisation removes the detour.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "load/loader.h"

namespace vole::cgo {

using Strings = std::vector<std::string>;

struct Config {
  Strings build_tags;
  // Clang's arguments for C on the target, without the program's name, input and output.
  Strings clang_arguments;
};

// What #cgo lines add to the build.
struct Flags {
  Strings c;
  Strings cxx;
  Strings libraries;  // Paths of archives and object files.
};

struct Translation {
  Flags flags;
  // By name: a .c file for each Go file that imports "C", and _cgo_export.h.
  std::map<std::string, std::string> files;
};

// Adds the generated Go file to a package that imports "C", and adjusts its trees to refer to that file.
Translation translate(load::Package& package, const Config& config, Sources& sources,
                      Diagnostics& diagnostics);

}  // namespace vole::cgo
