// Sizes and offsets on 32-bit chips, where 8-byte numbers align to 8.
#include "types/type_system.h"

namespace vole::types {
namespace {

constexpr int64_t word = 4;

int64_t capped(int64_t size) { return std::min(size, Layout::too_large); }

int64_t aligned(int64_t offset, int64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

Layout layout_of_basic(const Type* type) {
  const int64_t size = basic(type->kind)->size;
  const bool is_pair = has_trait(type, trait::complex | trait::string);
  return {size, std::max<int64_t>(is_pair ? size / 2 : size, 1)};
}

}  // namespace

std::optional<Layout> TypeSystem::layout_of(const Type* type) {
  const Type* structure = finite_underlying(type);
  switch (structure->kind) {
    case Kind::type_parameter: return std::nullopt;
    case Kind::slice: return Layout{3 * word, word};
    case Kind::interface: return Layout{2 * word, word};
    case Kind::array: {
      std::optional<Layout> layout = layout_of(structure->as<Array>()->element);
      if (layout) layout->size = capped(layout->size * structure->as<Array>()->length);
      return layout;
    }
    case Kind::struct_: break;
    default: return is_basic(structure) ? layout_of_basic(structure) : Layout{word, word};
  }

  const Struct& record = *structure->as<Struct>();
  if (record.known_alignment == 0) {
    Layout whole;
    bool ends_empty = false;
    for (const Field& field : record.fields) {
      const std::optional<Layout> part = layout_of(field.type);
      if (!part) return std::nullopt;
      whole.size = capped(aligned(whole.size, part->alignment) + part->size);
      whole.alignment = std::max(whole.alignment, part->alignment);
      ends_empty = part->size == 0;
    }
    // The address of a last, empty field must not be that of the next object.
    if (ends_empty && whole.size > 0) ++whole.size;
    record.known_size = capped(aligned(whole.size, whole.alignment));
    record.known_alignment = whole.alignment;
  }
  return Layout{record.known_size, record.known_alignment};
}

std::optional<int64_t> TypeSystem::offset_of(const Struct& structure, size_t field) {
  int64_t offset = 0;
  for (size_t i = 0;; ++i) {
    const std::optional<Layout> part = layout_of(structure.fields[i].type);
    if (!part) return std::nullopt;
    offset = capped(aligned(offset, part->alignment));
    if (i == field) return offset;
    offset += part->size;
  }
}

}  // namespace vole::types
