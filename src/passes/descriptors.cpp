// A field of the descriptors may be left out when no live code selects it or loads a struct that contains it.
#include "passes/descriptors.h"

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace vole::passes {
namespace {

using ir::Global;
using ir::Kind;
using ir::Type;

constexpr uint32_t flag_named = 1U << 2;
constexpr uint32_t flag_comparable = 1U << 3;
constexpr uint32_t field_embedded = 1U << 31;
constexpr uint32_t field_exported = 1U << 30;

bool is_abi_struct(const Type* type) { return type->is(Kind::struct_) && type->package == "internal/abi"; }

}  // namespace

// One struct inside a global. The global grows only as far as its last field that is in use.
class Descriptors::Record {
 public:
  Record(Descriptors& owner, Global& global, std::string_view structure, size_t index = 0)
      : owner_(owner),
        global_(global),
        type_(owner.program_.library->abi_type(structure)),
        start_(index * type_->size()) {}

  void number(std::string_view field, uint64_t value) {
    if (!reserve(field)) return;
    if (ir::truncate(value, type_->part(index_)) != value) {
      throw Error("a type is beyond what reflect can describe: " + std::string(field) + " is " +
                  std::to_string(value));
    }
    global_.data.put_bits(offset(), value, type_->part(index_)->size());
  }

  // The target is made only if the field is in use.
  template <class Make>
  void pointer(std::string_view field, Make make) {
    if (reserve(field)) global_.data.put_pointer(offset(), make());
  }

  template <class Make>
  void constant(std::string_view field, Make make) {
    if (!reserve(field)) return;
    const ir::Constant* value = make();
    global_.data.put_pointer(offset(), value->symbol, static_cast<int32_t>(value->bits));
  }

  void type(std::string_view field, const Type* described) {
    pointer(field, [&] { return owner_.program_.descriptor(described); });
  }

  void name(std::string_view field, std::string_view text) {
    pointer(field, [&] { return text.empty() ? nullptr : owner_.name(text); });
  }

 private:
  bool reserve(std::string_view field) {
    if (!owner_.is_used(type_->name, field)) return false;
    index_ = type_->field_index(field);
    global_.size = std::max<uint32_t>(global_.size, offset() + type_->part(index_)->size());
    return true;
  }
  uint32_t offset() const { return start_ + type_->offset(index_); }

  Descriptors& owner_;
  Global& global_;
  const Type* type_;
  uint32_t start_;
  size_t index_ = 0;
};

bool Descriptors::note_field(const Type* structure, size_t index) {
  return is_abi_struct(structure) && used_.emplace(structure->name, structure->fields[index].name).second;
}

bool Descriptors::note_whole(const Type* structure) {
  bool is_news = false;
  for (size_t i = 0; is_abi_struct(structure) && i < structure->fields.size(); ++i) {
    is_news |= note_field(structure, i);
    is_news |= note_whole(structure->part(i));
  }
  return is_news;
}

Global* Descriptors::table(const void* owner, std::string_view role) {
  Global* global = written_.emplace_back(program_.side_table(owner, role));
  global->data = {};
  global->size = 1;  // Even an empty table needs an address of its own.
  global->is_mergeable = role != "selector";
  return global;
}

Global* Descriptors::name(std::string_view text) {
  std::string encoded;
  size_t length = text.size();
  for (; length >= 0x80; length >>= 7) encoded += static_cast<char>(0x80 | (length & 0x7F));
  encoded += static_cast<char>(length);
  return program_.bytes(encoded.append(text));
}

std::vector<Global*> Descriptors::write(const Type* type, uint16_t id) {
  Global& descriptor = *program_.descriptor(type);
  descriptor.data = {};
  descriptor.size = ir::word_size;
  written_ = {&descriptor};

  Record common(*this, descriptor, "Type");
  common.number("Kind_", static_cast<uint64_t>(type->kind));
  common.number("Flags", std::countr_zero(type->alignment()) | (type->name.empty() ? 0 : flag_named) |
                             (type->is_comparable() ? flag_comparable : 0));
  common.number("Size_", type->size());
  common.constant("Layout", [&] { return program_.pointer_layout(type); });
  common.constant("Compare", [&] { return program_.comparison_plan(type); });
  common.pointer(
      "Text", [&] { return name(std::string_view(descriptor.name).substr(descriptor.name.find(':') + 1)); });
  common.pointer("Uncommon", [&] { return uncommon(type); });
  descriptor.data.put_bits(ir::type_id_offset, id, sizeof id);
  write_by_kind(descriptor, type);
  return std::move(written_);
}

void Descriptors::write_by_kind(Global& descriptor, const Type* type) {
  if (type->element) Record(*this, descriptor, "ElemType").type("Elem", type->element);
  if (type->is(Kind::array)) Record(*this, descriptor, "ArrayType").number("Len", type->length);
  if (type->is(Kind::chan)) Record(*this, descriptor, "ChanType").number("Dir", type->direction);
  if (type->is(Kind::map)) Record(*this, descriptor, "MapType").type("Key", type->key);
  if (type->is(Kind::struct_)) {
    Record record(*this, descriptor, "StructType");
    const auto unexported =
        std::ranges::find_if(type->fields, [](const ir::Field& field) { return !field.package.empty(); });
    record.number("NumFields", type->fields.size());
    record.pointer("Fields", [&] { return type->fields.empty() ? nullptr : fields(type->underlying); });
    record.name("FieldPkg", unexported == type->fields.end() ? std::string_view() : unexported->package);
  }
  if (type->is(Kind::func)) {
    Record record(*this, descriptor, "FuncType");
    record.number("NumIn", type->parameters.size());
    record.number("NumOut", type->results.size());
    record.number("Variadic", type->variadic ? 1 : 0);
    record.pointer("Params", [&] { return parameters(type->underlying); });
    record.pointer("Call", [&] { return program_.library->reflect_caller(type); });
    record.pointer("Stub", [&] { return program_.library->reflect_stub(type); });
  }
}

Global* Descriptors::uncommon(const Type* type) {
  const std::vector<const ir::Selector*>& method_set = program_.library->method_set(type);
  const Type* pointer = program_.types.pointer_to(type);
  const bool pointer_has_methods = !program_.library->method_set(pointer).empty();
  if (type->name.empty() && method_set.empty() && !pointer_has_methods) return nullptr;

  Global* global = table(type, "uncommon");
  Record record(*this, *global, "Uncommon");
  record.name("PkgPath", type->package);
  record.pointer("PointerTo", [&]() -> Global* {
    if (pointer_has_methods) return program_.descriptor(pointer);
    Global* known = program_.find_descriptor(pointer);
    return known && known->is_live ? known : nullptr;
  });
  record.number("NumExported", std::ranges::count_if(method_set, [](const ir::Selector* method) {
                  return method->package.empty();
                }));
  record.number("NumMethods", method_set.size());
  record.pointer("Methods", [&] { return method_set.empty() ? nullptr : methods(type); });
  return global;
}

Global* Descriptors::methods(const Type* type) {
  Global* global = table(type, "methods");
  size_t index = 0;
  for (const ir::Selector* method : program_.library->method_set(type)) {
    Record record(*this, *global, "Method", index++);
    const bool is_callable = method->package.empty() && !type->is(Kind::interface);
    record.pointer("Selector", [&] { return selector(method); });
    record.pointer("FuncType", [&]() -> Global* {
      if (!is_callable) return nullptr;
      const Type& signature = *method->signature;
      std::vector<const Type*> with_receiver = signature.parameters;
      with_receiver.insert(with_receiver.begin(), type);
      return program_.descriptor(
          program_.types.func_of(with_receiver, signature.results, signature.variadic));
    });
    record.pointer("Func",
                   [&] { return is_callable ? program_.library->method_expression(type, method) : nullptr; });
  }
  return global;
}

Global* Descriptors::selector(const ir::Selector* selector) {
  Global* global = table(selector, "selector");
  Record record(*this, *global, "Selector");
  record.name("Name", selector->name);
  record.name("PkgPath", selector->package);
  record.type("Type", selector->signature);
  return global;
}

Global* Descriptors::fields(const Type* type) {
  Global* global = table(type, "fields");
  for (size_t i = 0; i < type->fields.size(); ++i) {
    const ir::Field& field = type->fields[i];
    Record record(*this, *global, "StructField", i);
    record.name("Name", field.name);
    record.type("Type", field.type);
    record.name("Tag", field.tag);
    record.number("Offset", type->offset(i) | (field.embedded ? field_embedded : 0) |
                                (field.package.empty() ? field_exported : 0));
  }
  return global;
}

Global* Descriptors::parameters(const Type* type) {
  Global* global = table(type, "parameters");
  uint32_t offset = 0;
  for (const auto* list : {&type->parameters, &type->results}) {
    for (const Type* each : *list) {
      global->data.put_pointer(offset, program_.descriptor(each));
      global->size = offset += ir::word_size;
    }
  }
  return global;
}

}  // namespace vole::passes
