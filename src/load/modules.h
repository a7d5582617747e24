// Finds the packages that are not in the library. Those of the main module are found by their folders; for
// the rest the go command is asked, so that `replace`, vendor folders and workspaces work as they do in Go.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "load/goroot.h"

namespace vole::load {

struct ModulePackage {
  std::string folder;  // Empty if it was not found.
  int language_version = go_version;
  std::string fault;  // Why it cannot be used, or empty.
};

class Modules {
 public:
  // The main module is the one that `folder` is in, if any. Throws Error if its go.mod cannot be used.
  Modules(std::string goroot, std::string folder);

  int language_version() const { return language_version_; }
  // The import path of a folder of the main module.
  std::optional<std::string> path_of(const std::string& folder) const;

  // Has an entry for each path. Runs the go command at most once.
  std::map<std::string, ModulePackage> find(const std::vector<std::string>& import_paths) const;

 private:
  std::optional<std::string> folder_in_main_module(const std::string& import_path) const;
  std::string run_go_list(const std::vector<std::string>& import_paths) const;

  std::string goroot_;
  std::string folder_;
  std::string root_;  // Empty outside any module.
  std::string module_path_;
  int language_version_ = go_version;
};

}  // namespace vole::load
