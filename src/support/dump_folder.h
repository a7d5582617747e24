#pragma once

#include <string>
#include <string_view>

namespace vole {

// Where -dump-passes puts one numbered file per stage of a build.
class DumpFolder {
 public:
  DumpFolder() = default;
  // An empty path disables it. Otherwise the folder is made, and the files of an earlier dump are removed.
  explicit DumpFolder(std::string path);

  // Ask first, so as not to format text that nobody wants.
  bool enabled() const { return !path_.empty(); }
  // Writes the next file: "tree.txt" becomes "001-tree.txt". Does nothing when disabled.
  void write(std::string_view name, std::string_view content);

 private:
  std::string path_;
  std::string written_;  // The names so far, one a line.
  int count_ = 0;
};

}  // namespace vole
