// Go's types once generics are gone. Each exists once, so identical types are equal pointers.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vole::ir {

// Up to unsafe_pointer these have the values of reflect.Kind.
// clang-format off
enum class Kind : uint8_t {
  invalid, bool_, int_, int8, int16, int32, int64, uint_, uint8, uint16, uint32, uint64, uintptr,
  float32, float64, complex64, complex128, array, chan, func, interface, map, pointer, slice, string, struct_,
  unsafe_pointer, tuple,
};
// clang-format on

constexpr uint32_t word_size = 4;
constexpr uint32_t most_scalars_in_registers = 6;
constexpr uint64_t largest_object = 0x7FFFFFFF;

struct Type;

struct Field {
  std::string name;
  const Type* type = nullptr;
  std::string package;  // Empty if exported.
  std::string tag;
  bool embedded = false;
};

// A method's name and signature. Each exists once.
struct Selector {
  uint32_t id = 0;
  std::string name;
  std::string package;  // Empty if exported.
  std::string package_name;
  const Type* signature = nullptr;
  // The same but for struct tags. Conversions may change those, so calls find their methods by this one.
  const Selector* untagged = nullptr;
};

// The order of methods in reflect: exported ones first, then by name.
bool comes_before(const Selector* a, const Selector* b);

// What a defined type shares with its underlying type.
struct Structure {
  Kind kind = Kind::invalid;
  const Type* element = nullptr;
  const Type* key = nullptr;
  int64_t length = 0;
  uint8_t direction = 0;  // As reflect.ChanDir.
  bool variadic = false;
  // Also the parts of a tuple, complex number, string, slice or interface.
  std::vector<Field> fields;
  std::vector<const Type*> parameters;
  std::vector<const Type*> results;
  std::vector<const Selector*> methods;  // Of an interface, sorted.
};

struct Type : Structure {
  uint32_t id = 0;
  const Type* underlying = nullptr;
  std::string name;  // Empty unless defined or predeclared.
  std::string package;
  std::string package_name;
  std::vector<const Type*> type_arguments;

  bool is(Kind other) const { return kind == other; }
  bool is_signed() const { return kind >= Kind::int_ && kind <= Kind::int64; }
  bool is_integer() const { return kind >= Kind::int_ && kind <= Kind::uintptr; }
  bool is_float() const { return kind == Kind::float32 || kind == Kind::float64; }
  bool is_complex() const { return kind == Kind::complex64 || kind == Kind::complex128; }
  bool is_address() const;  // One word that points at something.
  bool is_scalar() const { return is(Kind::bool_) || is_integer() || is_float() || is_address(); }

  uint64_t size() const { return layout().size; }  // Stops growing just past largest_object.
  uint32_t alignment() const { return layout().alignment; }
  bool has_pointers() const { return layout().has_pointers; }
  bool is_comparable() const { return layout().comparable; }
  // Whether a value has too many scalars to be handled as those.
  bool lives_in_memory() const { return layout().scalars > most_scalars_in_registers; }
  bool fits_interface_word() const { return size() <= word_size; }

  // The fields of an aggregate, or the elements of an array.
  size_t part_count() const { return is(Kind::array) ? length : fields.size(); }
  const Type* part(size_t index) const { return is(Kind::array) ? element : fields[index].type; }
  uint64_t offset(size_t index) const;
  size_t field_index(std::string_view field_name) const;

 private:
  // Worked out on first use, since a type's parts may be unfinished when it is made.
  struct Layout {
    uint64_t size = 0;
    uint32_t alignment = 0;
    uint32_t scalars = 0;  // Stops growing just past most_scalars_in_registers.
    bool has_pointers = false;
    bool comparable = true;
    std::vector<uint64_t> offsets;
  };
  const Layout& layout() const { return layout_.alignment != 0 ? layout_ : compute_layout(); }
  const Layout& compute_layout() const;
  mutable Layout layout_;
};

// The parts of the built-in aggregates.
constexpr uint32_t data_part = 0, length_part = 1, capacity_part = 2;
constexpr uint32_t type_part = 0, value_part = 1;
constexpr uint32_t real_part = 0, imaginary_part = 1;

bool has_methods(const std::vector<const Selector*>& method_set, const Type* interface);

// As reflect prints it.
std::string to_string(const Type* type);

class TypeTable {
 public:
  TypeTable();

  const Type* basic(Kind kind) const { return basic_[static_cast<size_t>(kind)]; }
  const Type* boolean() const { return basic(Kind::bool_); }
  const Type* integer() const { return basic(Kind::int_); }
  const Type* word() const { return basic(Kind::uintptr); }
  const Type* address() const { return basic(Kind::unsafe_pointer); }
  const Type* string() const { return basic(Kind::string); }
  const Type* nothing() const { return nothing_; }  // The empty tuple.

  const Type* pointer_to(const Type* element);
  const Type* slice_of(const Type* element);
  const Type* array_of(const Type* element, int64_t length);
  const Type* chan_of(const Type* element, uint8_t direction);
  const Type* map_of(const Type* key, const Type* element);
  const Type* struct_of(std::vector<Field> fields);
  const Type* func_of(std::vector<const Type*> parameters, std::vector<const Type*> results, bool variadic);
  const Type* interface_of(std::vector<const Selector*> methods);
  const Type* tuple_of(const std::vector<const Type*>& elements);
  // What a call yields: the only result itself, or else a tuple.
  const Type* result_of(const std::vector<const Type*>& results);

  // A defined type is declared first and completed later, so that it can refer to itself.
  Type* declare(std::string name, std::string package, std::string package_name);
  static void complete(Type& defined, const Type* underlying);

  const Selector* selector(Selector wanted);

  // Specification, "Conversions": types may be converted if their underlying types differ only in struct
  // tags. All such types have one essence, so a pass that reasons by types reasons by essences.
  const Type* essence(const Type* type) { return without_tags(type->underlying); }

 private:
  Type* make(Structure structure);
  const Type* intern(Structure structure);
  const Type* without_tags(const Type* type);

  std::deque<Type> types_;
  std::deque<Selector> selectors_;
  std::unordered_map<std::string, const Type*> interned_;
  std::unordered_map<std::string, const Selector*> selectors_by_key_;
  std::unordered_map<const Type*, const Type*> untagged_;
  std::array<const Type*, static_cast<size_t>(Kind::tuple)> basic_{};
  const Type* nothing_ = nullptr;
};

}  // namespace vole::ir
