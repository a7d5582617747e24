#include "analysis/casts.h"

#include <algorithm>
#include <map>

namespace vole::analysis {
namespace {

using ir::Kind;
using ir::Type;

// Larger types with pointers are not compared.
constexpr uint64_t largest_compared = 256;

// Each pointer in a value by its offset, with the type that tells what it points to.
using Pointers = std::map<uint64_t, const Type*>;

void list_pointers(const Type* type, uint64_t offset, Pointers& pointers) {
  if (!type->has_pointers()) return;
  if (type->is(Kind::struct_) || type->is(Kind::array)) {
    for (size_t i = 0; i < type->part_count(); ++i)
      list_pointers(type->part(i), offset + type->offset(i), pointers);
    return;
  }
  pointers[offset] = type;
  if (type->is(Kind::interface)) pointers[offset + ir::word_size] = type;
}

bool points_to_plain_bytes(const Type* type) {
  return type->is(Kind::string) ||
         ((type->is(Kind::pointer) || type->is(Kind::slice)) && !type->element->has_pointers());
}

}  // namespace

bool preserves_pointers(const ir::Instruction& reinterpret, ir::TypeTable& types) {
  const ir::Instruction* expose = ir::made_by(reinterpret.operands[0], ir::Op::expose);
  if (!expose) return false;
  const Type* from = expose->subject;
  const Type* to = reinterpret.subject;
  if (types.essence(from) == types.essence(to)) return true;
  // What lies beyond the original is unknown.
  if (to->size() > from->size()) return false;
  if (!from->has_pointers() && !to->has_pointers()) return true;
  if (from->size() > largest_compared) return false;

  Pointers before;
  Pointers after;
  list_pointers(from, 0, before);
  list_pointers(to, 0, after);
  before.erase(before.lower_bound(to->size()), before.end());
  return std::ranges::equal(before, after, [&](const auto& original, const auto& seen) {
    // An unsafe.Pointer is of no use without another cast, which answers for itself.
    return original.first == seen.first &&
           (seen.second->is(Kind::unsafe_pointer) ||
            types.essence(original.second) == types.essence(seen.second) ||
            (points_to_plain_bytes(original.second) && points_to_plain_bytes(seen.second)));
  });
}

}  // namespace vole::analysis
