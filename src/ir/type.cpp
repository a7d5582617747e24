#include "ir/type.h"

#include <algorithm>
#include <cassert>
#include <tuple>

namespace vole::ir {
namespace {

uint64_t round_up(uint64_t value, uint32_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

uint32_t scalar_size(Kind kind) {
  switch (kind) {
    case Kind::bool_:
    case Kind::int8:
    case Kind::uint8: return 1;
    case Kind::int16:
    case Kind::uint16: return 2;
    case Kind::int64:
    case Kind::uint64:
    case Kind::float64: return 8;
    default: return word_size;
  }
}

class Key {
 public:
  void add(uint64_t number) { text_.append(reinterpret_cast<const char*>(&number), sizeof number); }
  void add(const Type* type) { add(type ? type->id : 0); }
  void add(const std::string& text) {
    add(text.size());
    text_ += text;
  }
  void add(const std::vector<const Type*>& types) {
    add(types.size());
    for (const Type* type : types) add(type);
  }
  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

}  // namespace

bool comes_before(const Selector* a, const Selector* b) {
  if (a->package.empty() != b->package.empty()) return a->package.empty();
  return std::tie(a->name, a->package) < std::tie(b->name, b->package);
}

bool has_methods(const std::vector<const Selector*>& method_set, const Type* interface) {
  return std::ranges::all_of(interface->methods, [&](const Selector* method) {
    return std::ranges::find(method_set, method) != method_set.end();
  });
}

bool Type::is_address() const {
  return is(Kind::pointer) || is(Kind::unsafe_pointer) || is(Kind::map) || is(Kind::chan) || is(Kind::func);
}

uint64_t Type::offset(size_t index) const {
  return is(Kind::array) ? index * element->size() : layout().offsets[index];
}

size_t Type::field_index(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  assert(found != fields.end());
  return found - fields.begin();
}

const Type::Layout& Type::compute_layout() const {
  assert(!is(Kind::invalid));
  constexpr uint64_t too_large = largest_object + 1;
  constexpr uint32_t too_many = most_scalars_in_registers + 1;
  Layout result;
  result.alignment = 1;
  if (is_scalar()) {
    result.size = result.alignment = scalar_size(kind);
    result.has_pointers = is_address();
    result.scalars = 1;
  } else if (is(Kind::array)) {
    result.size = std::min(element->size() * std::min<uint64_t>(length, too_large), too_large);
    result.alignment = element->alignment();
    result.has_pointers = length > 0 && element->has_pointers();
    result.comparable = element->is_comparable();
    result.scalars =
        std::min<uint64_t>(element->layout().scalars * std::min<uint64_t>(length, too_many), too_many);
  } else {
    for (const Field& field : fields) {
      result.offsets.push_back(round_up(result.size, field.type->alignment()));
      result.size = std::min(result.offsets.back() + field.type->size(), too_large);
      result.alignment = std::max(result.alignment, field.type->alignment());
      result.has_pointers |= field.type->has_pointers();
      result.comparable &= field.type->is_comparable();
      result.scalars = std::min(result.scalars + field.type->layout().scalars, too_many);
    }
    // The address of an empty last field must not be that of the next object.
    if (result.size > 0 && fields.back().type->size() == 0) ++result.size;
    result.size = round_up(result.size, result.alignment);
  }
  if (is(Kind::slice) || is(Kind::map) || is(Kind::func)) result.comparable = false;
  return layout_ = std::move(result);
}

TypeTable::TypeTable() {
  const auto predeclare = [&](Kind kind, const char* name, const std::vector<Kind>& parts = {}) {
    Type* type = make({.kind = kind});
    type->name = name;
    for (const Kind part : parts) type->fields.push_back({.type = basic(part)});
    basic_[static_cast<size_t>(kind)] = type;
    return type;
  };
  auto kind = static_cast<uint8_t>(Kind::bool_);
  for (const char* name : {"bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16",
                           "uint32", "uint64", "uintptr", "float32", "float64"}) {
    predeclare(static_cast<Kind>(kind++), name);
  }
  Type* pointer = predeclare(Kind::unsafe_pointer, "Pointer");
  pointer->package = pointer->package_name = "unsafe";
  predeclare(Kind::complex64, "complex64", {Kind::float32, Kind::float32});
  predeclare(Kind::complex128, "complex128", {Kind::float64, Kind::float64});
  predeclare(Kind::string, "string", {Kind::unsafe_pointer, Kind::int_});
  nothing_ = tuple_of({});
}

Type* TypeTable::make(Structure structure) {
  Type& type = types_.emplace_back();
  static_cast<Structure&>(type) = std::move(structure);
  type.id = types_.size();
  type.underlying = &type;
  return &type;
}

const Type* TypeTable::intern(Structure structure) {
  Key key;
  key.add(static_cast<uint64_t>(structure.kind) << 16 | structure.direction << 8 |
          uint8_t{structure.variadic});
  key.add(structure.element);
  key.add(structure.key);
  key.add(structure.length);
  key.add(structure.parameters);
  key.add(structure.results);
  for (const Selector* method : structure.methods) key.add(method->id);
  for (const Field& field : structure.fields) {
    key.add(field.name);
    key.add(field.type);
    key.add(field.package);
    key.add(field.tag);
    key.add(uint64_t{field.embedded});
  }
  const Type*& known = interned_[key.take()];
  if (!known) known = make(std::move(structure));
  return known;
}

const Type* TypeTable::pointer_to(const Type* element) {
  return intern({.kind = Kind::pointer, .element = element});
}

const Type* TypeTable::slice_of(const Type* element) {
  return intern({.kind = Kind::slice,
                 .element = element,
                 .fields = {{.type = address()}, {.type = integer()}, {.type = integer()}}});
}

const Type* TypeTable::array_of(const Type* element, int64_t length) {
  return intern({.kind = Kind::array, .element = element, .length = length});
}

const Type* TypeTable::chan_of(const Type* element, uint8_t direction) {
  return intern({.kind = Kind::chan, .element = element, .direction = direction});
}

const Type* TypeTable::map_of(const Type* key, const Type* element) {
  return intern({.kind = Kind::map, .element = element, .key = key});
}

const Type* TypeTable::struct_of(std::vector<Field> fields) {
  return intern({.kind = Kind::struct_, .fields = std::move(fields)});
}

const Type* TypeTable::func_of(std::vector<const Type*> parameters, std::vector<const Type*> results,
                               bool variadic) {
  return intern({.kind = Kind::func,
                 .variadic = variadic,
                 .parameters = std::move(parameters),
                 .results = std::move(results)});
}

const Type* TypeTable::interface_of(std::vector<const Selector*> methods) {
  std::ranges::sort(methods, comes_before);
  return intern({.kind = Kind::interface,
                 .fields = {{.type = address()}, {.type = address()}},
                 .methods = std::move(methods)});
}

const Type* TypeTable::tuple_of(const std::vector<const Type*>& elements) {
  Structure structure{.kind = Kind::tuple};
  for (const Type* element : elements) structure.fields.push_back({.type = element});
  return intern(std::move(structure));
}

const Type* TypeTable::result_of(const std::vector<const Type*>& results) {
  if (results.empty()) return nothing_;
  return results.size() == 1 ? results[0] : tuple_of(results);
}

Type* TypeTable::declare(std::string name, std::string package, std::string package_name) {
  Type* type = make({});
  type->name = std::move(name);
  type->package = std::move(package);
  type->package_name = std::move(package_name);
  return type;
}

void TypeTable::complete(Type& defined, const Type* underlying) {
  static_cast<Structure&>(defined) = static_cast<const Structure&>(*underlying);
  defined.underlying = underlying;
}

const Selector* TypeTable::selector(Selector wanted) {
  Key key;
  key.add(wanted.name);
  key.add(wanted.package);
  key.add(wanted.signature);
  const Selector*& known = selectors_by_key_[key.take()];
  if (known) return known;
  wanted.id = selectors_.size();
  Selector& made = selectors_.emplace_back(wanted);
  known = &made;
  wanted.signature = without_tags(wanted.signature);
  made.untagged = selector(std::move(wanted));
  return &made;
}

// A defined type is identical only to itself, so this stops at each.
const Type* TypeTable::without_tags(const Type* type) {
  if (!type || !type->name.empty()) return type;
  if (const auto known = untagged_.find(type); known != untagged_.end()) return known->second;
  Structure plain = *static_cast<const Structure*>(type);
  plain.element = without_tags(plain.element);
  plain.key = without_tags(plain.key);
  for (Field& field : plain.fields) {
    field.tag.clear();
    field.type = without_tags(field.type);
  }
  for (const Type*& parameter : plain.parameters) parameter = without_tags(parameter);
  for (const Type*& result : plain.results) result = without_tags(result);
  for (const Selector*& method : plain.methods) method = method->untagged;
  return untagged_[type] = intern(std::move(plain));
}

}  // namespace vole::ir
