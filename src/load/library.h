// The standard library: Go's own tree, with Vole's goroot folder laid over it.
//
// An overlay folder that holds Go files replaces Go's package of that path. If it has an `upstream.txt`, the
// files of Go's package that this lists are kept: a glob on each line, with `!` in front to drop files again.
// Whatever the overlay declares then takes the place of the same declaration in the kept files.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "load/loader.h"

namespace vole::load {

struct LibraryFiles {
  std::string folder;
  std::vector<std::string> overlay;
  std::vector<std::string> upstream;
};

// The Go files of a library package, before build constraints. Empty if the library has no such package.
std::optional<LibraryFiles> find_library_package(const Config& config, const std::string& import_path);

// Removes from `upstream` what `overlay` declares too, and the imports that only those declarations used.
void remove_replaced_declarations(std::span<const std::unique_ptr<syntax::File>> overlay,
                                  std::span<const std::unique_ptr<syntax::File>> upstream);

// Why a test cannot run, by its full name.
using Skips = std::map<std::string, std::string, std::less<>>;

// Reads the overlay's `skipped_tests.txt`, and removes the functions that it names from a library package, so
// that they need not even compile.
Skips remove_skipped_tests(const Config& config, Package& package);

// The paths of the Go files in a folder, sorted.
std::vector<std::string> go_files_in(const std::string& folder);

}  // namespace vole::load
