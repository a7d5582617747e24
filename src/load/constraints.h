// Which files belong to a build. See `go help buildconstraint`.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace vole::load {

struct Verdict {
  bool included = true;
  int language_version = 0;  // The least go1.N that the constraint allows, or 0.
  std::string fault;         // Why the constraint cannot be read, or empty.
  size_t fault_offset = 0;
};

class BuildTags {
 public:
  // Adds those that every build has.
  explicit BuildTags(const std::vector<std::string>& tags);

  // Judges suffixes such as _windows.go, and leading dots and underscores.
  bool allows_name(std::string_view file_name) const;
  // Judges the constraints in the comments at the top of a file.
  Verdict judge(std::string_view text) const;

  // Judges options such as "linux,!arm baremetal", of a // +build or #cgo line.
  bool allows_old_style(std::string_view options) const;

  bool has(std::string_view tag) const { return tags_.contains(tag); }

 private:
  std::set<std::string, std::less<>> tags_;
};

}  // namespace vole::load
