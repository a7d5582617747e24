// Who refers to whom in a library's machine code, from the relocations of one relocatable object.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vole::rom {

class ReferenceGraph {
 public:
  using Id = uint32_t;

  enum class Kind : uint8_t { code, constant, data, zeros, thread_local_data, ram_code, undefined };

  // A function or a variable, or else what is left of a section.
  struct Node {
    std::string name;
    Kind kind = Kind::undefined;
    uint64_t size = 0;
    std::vector<Id> targets;
  };

  // Throws Error.
  explicit ReferenceGraph(std::string_view object);

  const Node& operator[](Id id) const { return nodes_[id]; }
  std::optional<Id> find_global(const std::string& name) const;
  std::vector<std::string> global_functions() const;
  const std::vector<Id>& constructors() const { return constructors_; }

  // All that the roots lead to, nearest first, each with the node that it was reached from.
  struct Step {
    Id node;
    size_t from;  // Its own position, for a root.
  };
  std::vector<Step> walk(const std::vector<Id>& roots) const;

 private:
  class Reader;

  std::vector<Node> nodes_;
  std::map<std::string, Id> globals_;
  std::vector<Id> constructors_;
};

}  // namespace vole::rom
