// The packages of one build and the imports between them. Private to this folder.
//
// Packages are loaded in rounds: the files of all that the last round imported are parsed together, on every
// core. Files are read in a fixed order, so that positions are the same in each build.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "load/constraints.h"
#include "load/library.h"
#include "load/loader.h"
#include "load/modules.h"

namespace vole::load {

class Graph {
 public:
  Graph(const Config& config, Sources& sources, Diagnostics& diagnostics);

  // Parses the package that the command line names. Its path is its import path, even if it is a program.
  Package& add_requested(const std::vector<std::string>& arguments, bool with_tests);
  // Adds a package whose files have been parsed. It may import what the requested package may.
  Package& add_parsed(std::string path, std::vector<std::unique_ptr<syntax::File>> files);

  // Loads all that is imported, directly or not. `last` is the package to end with.
  Program complete(Package& last);

 private:
  struct Import {
    Package* importer = nullptr;
    const syntax::ImportDecl* declaration = nullptr;
    std::string written;
    std::string path;  // With "vendor/" where the library needs it.
  };
  struct Entry {
    std::unique_ptr<Package> package;
    bool from_library = false;  // Unlike Package::is_library, also for the requested package.
    size_t overlay_files = 0;   // How many of its files, at the front, are from the overlay.
    std::vector<Import> imports;
  };
  struct UnparsedFile {
    const SourceFile* source = nullptr;
    Package* package = nullptr;
    int language_version = 0;
  };

  Entry& entry_of(const Package& package) { return entries_.at(package.path); }
  Entry& add(std::string path, std::string folder);
  Package& add_from_library(const std::string& path, const LibraryFiles& files, bool with_tests);
  Package& add_from_folder(const std::string& path, const ModulePackage& found, bool with_tests);
  Package& add_from_files(const std::vector<std::string>& paths);
  Package& add_named(const std::string& argument, bool with_tests);
  size_t read_files(Package& package, const std::vector<std::string>& paths, int language_version,
                    bool with_tests);
  bool read_source(Package& package, const std::string& path, int language_version, bool is_forced);
  std::string shown_path(const std::string& path) const;
  void parse_unparsed();

  void check_package_names(Package& package);
  std::vector<Import> imports_of(Package& package);
  void load_imported(const std::vector<Import>& imports);
  void link(const Import& import);
  void refuse(const Import& import, const std::string& message, const std::string& hint = {});
  void break_cycles(Package& package, std::vector<const Package*>& trail, std::set<const Package*>& done);
  std::vector<Package*> initialization_order(Package& last);

  const Config& config_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  BuildTags tags_;
  BuildTags user_tags_;  // With "cgo", which in Go's library would choose code for an operating system.
  std::string working_folder_;
  std::optional<Modules> modules_;
  Package* requested_ = nullptr;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> faults_;  // Why the package of a path could not be loaded.
  std::vector<Package*> unvisited_;            // Whose imports have not been followed.
  std::vector<UnparsedFile> unparsed_;
};

}  // namespace vole::load
