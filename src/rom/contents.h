// What a ROM would hold, worked out before it is linked so that a refusal can say who asked for what.
#pragma once

#include <string>
#include <vector>

#include "codegen/library.h"
#include "rom/index.h"
#include "rom/references.h"

namespace vole::rom {

class Contents {
 public:
  // `object` is the whole library, relocatable. Throws Error for each function that is missing, or that needs
  // what a ROM cannot have.
  Contents(const Index& index, std::string_view object, const codegen::References& source_references);

  bool has(const std::string& name) const;
  // The functions and variables that hold the function's address.
  std::vector<std::string> callers_of(const std::string& function) const;

  enum class Memory : uint8_t { rom, ram };
  // The function with which the library, taken in the index's order, comes to need more than `bytes`.
  const IndexEntry& first_beyond(uint64_t bytes, Memory memory) const;

 private:
  using Id = ReferenceGraph::Id;

  std::string find_obstacle(const std::string& what, const std::vector<Id>& roots) const;
  std::vector<std::string> chain_in_source(const std::string& from, const std::string& to) const;

  const Index& index_;
  const codegen::References& source_references_;
  ReferenceGraph graph_;
  std::vector<ReferenceGraph::Step> live_;
};

}  // namespace vole::rom
