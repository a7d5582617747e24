#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "ir/program.h"

namespace vole::passes {

// Writes the structs of goroot/internal/abi/type.go, leaving out each field that no reachable code selects.
class Descriptors {
 public:
  explicit Descriptors(ir::Program& program) : program_(program) {}

  // Both return true if that is news. They ignore structs of other packages.
  bool note_field(const ir::Type* structure, size_t index);
  bool note_whole(const ir::Type* structure);

  bool is_used(std::string_view structure, std::string_view field) const {
    return used_.contains({structure, field});
  }

  // Returns the descriptor and the tables of its own that it now points to.
  std::vector<ir::Global*> write(const ir::Type* type, uint16_t id = 0);

 private:
  class Record;

  ir::Global* table(const void* owner, std::string_view role);
  ir::Global* name(std::string_view text);
  ir::Global* uncommon(const ir::Type* type);
  ir::Global* methods(const ir::Type* type);
  ir::Global* selector(const ir::Selector* selector);
  ir::Global* fields(const ir::Type* type);
  ir::Global* parameters(const ir::Type* type);
  void write_by_kind(ir::Global& descriptor, const ir::Type* type);

  ir::Program& program_;
  std::set<std::pair<std::string_view, std::string_view>> used_;
  std::vector<ir::Global*> written_;
};

}  // namespace vole::passes
