#include "types/expansion.h"

#include "support/limit.h"
#include "types/basic.h"

namespace vole::types {

void require_writable(const Type* type, Position position) {
  constexpr int max_parts = 100'000;
  std::vector<const Type*> pending = {type};
  for (int parts = 0; !pending.empty(); ++parts) {
    if (parts == max_parts) {
      throw LimitExceeded(position, "with its aliases and type arguments written out, a type has more than " +
                                        std::to_string(max_parts) + " parts");
    }
    const Type* next = pending.back();
    pending.pop_back();
    for (const Type* part : components_of(next)) pending.push_back(part);
  }
}

}  // namespace vole::types
