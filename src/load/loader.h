#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/test_options.h"
#include "support/diagnostics.h"
#include "syntax/tree.h"

namespace vole::load {

struct Package;

struct Config {
  std::string upstream_goroot;  // Go's own tree.
  std::string overlay;          // Vole's goroot folder.
  std::vector<std::string> build_tags;
  // The folder of a package that is made at build time, such as device/rp.
  std::function<std::optional<std::string>(const std::string& import_path)> generated_package;
  // Called once for a package that imports "C". It may add files to the package.
  std::function<void(Package& package, Sources& sources, Diagnostics& diagnostics)> translate_c;
  // If set, the package is loaded with its test files, and is followed by a main package that runs them.
  std::optional<TestOptions> test;
};

struct EmbeddedFile {
  std::string name;  // Relative to the package, with slashes.
  std::string content;
};

struct Package {
  std::string path;  // "main" for the program's own package.
  std::string folder;
  bool is_library = false;  // From Go's tree, the overlay or the generator: checked only where reached.
                            // False for the requested package, wherever it is from.
  std::vector<std::unique_ptr<syntax::File>> files;
  std::map<std::string, Package*, std::less<>> imports;  // By the path as written.
  // What each //go:embed declaration matches, sorted by name.
  std::map<const syntax::VarDecl*, std::vector<EmbeddedFile>> embeds;
  std::vector<std::string> foreign_sources;  // C, C++ and assembly in the folder of a user's package.
  // From #cgo lines: Clang's flags for each of those, by absolute path, and archives to link.
  std::map<std::string, std::vector<std::string>> source_flags;
  std::vector<std::string> libraries;
};

struct Program {
  // In initialisation order: "runtime" and its imports, then the rest. The requested package is last,
  // unless the runtime imports it.
  std::vector<std::unique_ptr<Package>> packages;
};

// Finds and parses one package, given as an import path, a folder or .go files, and all that it imports.
// What has a position goes to the diagnostics; the rest is thrown as Error.
Program load_program(const Config& config, const std::vector<std::string>& arguments, Sources& sources,
                     Diagnostics& diagnostics);

struct TestedPackage {
  std::string path;
  bool has_test_files = false;
};

// Finds the package that load_program would, and loads nothing that it imports. Throws Error.
TestedPackage find_tested_package(const Config& config, const std::vector<std::string>& arguments);

// The packages that an argument stands for: itself or, if it ends in "/...", all in and under it.
std::vector<std::string> expand_pattern(const Config& config, const std::string& pattern);

}  // namespace vole::load
