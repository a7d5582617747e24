#include "types.h"

#include "fill.h"

namespace vole::random {
namespace {

std::string spell_list(const TypeList& types, std::string Type::* spelling) {
  std::vector<std::string> names;
  for (const Type* type : types) names.push_back(type->*spelling);
  return with_commas(names);
}

bool is_plain_pointer(const Type* type) { return type->is(Kind::pointer) && !type->is_named; }

}  // namespace

const Type* Types::intern(Type type) {
  for (const Type& known : all_) {
    if (known.name == type.name) return &known;
  }
  if (type.untagged.empty()) type.untagged = type.name;
  if (type.shape.empty()) type.shape = type.untagged;
  return &all_.emplace_back(std::move(type));
}

const Type* Types::integer(int bytes, bool is_signed) {
  return intern({.kind = Kind::integer,
                 .name = (is_signed ? "int" : "uint") + std::to_string(8 * bytes),
                 .length = bytes});
}

const Type* Types::basic(Kind kind, const std::string& name) {
  return intern({.kind = kind, .name = name, .has_pointers = kind == Kind::string});
}

const Type* Types::around(Kind kind, const std::string& prefix, const Type* element) {
  return intern({.kind = kind,
                 .name = prefix + element->name,
                 .untagged = prefix + element->untagged,
                 .is_generic = element->is_generic,
                 .has_pointers = true,
                 .is_comparable = kind != Kind::slice,
                 .element = element});
}

const Type* Types::pointer(const Type* element) { return around(Kind::pointer, "*", element); }
const Type* Types::slice(const Type* element) { return around(Kind::slice, "[]", element); }
const Type* Types::channel(const Type* element) { return around(Kind::channel, "chan ", element); }

const Type* Types::array(const Type* element, int length) {
  const std::string prefix = "[" + std::to_string(length) + "]";
  return intern({.kind = Kind::array,
                 .name = prefix + element->name,
                 .untagged = prefix + element->untagged,
                 .is_generic = element->is_generic,
                 .has_pointers = element->has_pointers,
                 .is_comparable = element->is_comparable,
                 .scalars = length * element->scalars,
                 .length = length,
                 .element = element});
}

const Type* Types::map(const Type* key, const Type* element) {
  return intern({.kind = Kind::map,
                 .name = fill("map[$1]$2", {key->name, element->name}),
                 .untagged = fill("map[$1]$2", {key->untagged, element->untagged}),
                 .is_generic = element->is_generic,
                 .has_pointers = true,
                 .is_comparable = false,
                 .element = element,
                 .key = key});
}

const Type* Types::structure(const std::vector<Field>& fields) {
  Type type{
      .kind = Kind::structure, .name = "struct{", .untagged = "struct{", .scalars = 0, .fields = fields};
  for (const Field& field : fields) {
    const std::string start = field.is_embedded ? "" : field.name + " ";
    const std::string end = &field == &fields.back() ? "}" : "; ";
    type.name +=
        fill(field.tag.empty() ? "$1$2$4" : "$1$2 `$3`$4", {start, field.type->name, field.tag, end});
    type.untagged += fill("$1$2$3", {start, field.type->untagged, end});
    type.is_generic |= field.type->is_generic;
    type.has_pointers |= field.type->has_pointers;
    type.is_comparable &= field.type->is_comparable;
    type.scalars += field.type->scalars;
  }
  return intern(std::move(type));
}

const Type* Types::function(const TypeList& parameters, const TypeList& results) {
  const auto spell = [&](std::string Type::* spelling) {
    return fill("func($1) ($2)", {spell_list(parameters, spelling), spell_list(results, spelling)});
  };
  Type type{.kind = Kind::function,
            .name = spell(&Type::name),
            .untagged = spell(&Type::untagged),
            .has_pointers = true,
            .is_comparable = false,
            .parameters = parameters,
            .results = results};
  for (const Type* part : parameters) type.is_generic |= part->is_generic;
  for (const Type* part : results) type.is_generic |= part->is_generic;
  return intern(std::move(type));
}

const Type* Types::box(const Type* element) {
  Type type = *structure({{"v", element}});
  type.name = type.untagged = "Box[" + element->name + "]";
  type.is_named = type.is_box = true;
  return intern(std::move(type));
}

std::string Types::next_name() const { return "T" + std::to_string(all_.size()) + suffix_; }

std::string Types::field_name(size_t index) const { return static_cast<char>('a' + index) + suffix_; }

Type* Types::declare(Type type, const std::string& underlying) {
  type.name = type.untagged = next_name();
  if (type.shape.empty()) type.shape = type.name;
  type.is_named = true;
  type.is_box = false;
  declarations_ += fill("type $1 $2\n", {type.name, underlying});
  return &all_.emplace_back(std::move(type));
}

const Type* Types::named(const Type* underlying) { return declare(*underlying, underlying->name); }

const Type* Types::any(const TypeList& members) {
  return declare({.kind = Kind::any, .has_pointers = true, .is_comparable = false, .members = members},
                 "any");
}

const Type* Types::interface(const Type* signature) {
  const std::string method = "M" + next_name();
  return declare(
      {.kind = Kind::interface,
       .has_pointers = true,
       .is_comparable = false,
       .element = signature,
       .method = method},
      fill("interface{ $1$2 }", {method, signature->name.substr(std::string_view("func").size())}));
}

const Type* Types::list_node(const Type* payload) {
  // The link is declared first, so the node's name is known only after it.
  Type& link = all_.emplace_back(Type{.kind = Kind::link, .is_named = true, .has_pointers = true});
  link.name = link.untagged = link.shape = "Link" + next_name();
  link.element = named(structure({{field_name(0), payload}, {field_name(1), &link}}));
  declarations_ += fill("type $1 *$2\n", {link.name, link.element->name});
  return link.element;
}

const Type* Types::unsafe_reference(Kind kind, const Type* element) {
  return declare({.kind = kind, .has_pointers = true, .element = element},
                 kind == Kind::raw ? "unsafe.Pointer" : "uintptr");
}

const Type* Types::parameter() {
  return intern({.kind = Kind::parameter,
                 .name = "P" + std::to_string(all_.size()),
                 .is_generic = true,
                 .has_pointers = true,
                 .is_comparable = false});
}

const Type* Types::retagged(const Type* type, const std::string& tag) {
  if (type->is_named) return type;
  const auto each = [&](TypeList list) {
    for (const Type*& part : list) part = retagged(part, tag);
    return list;
  };
  switch (type->kind) {
    case Kind::pointer: return pointer(retagged(type->element, tag));
    case Kind::slice: return slice(retagged(type->element, tag));
    case Kind::channel: return channel(retagged(type->element, tag));
    case Kind::array: return array(retagged(type->element, tag), type->length);
    case Kind::map: return map(type->key, retagged(type->element, tag));
    case Kind::function: {
      const TypeList parameters = each(type->parameters);
      return function(parameters, each(type->results));
    }
    case Kind::structure: {
      std::vector<Field> fields = type->fields;
      for (Field& field : fields) field.type = retagged(field.type, tag);
      fields[0].tag = tag;
      return structure(fields);
    }
    default: return type;
  }
}

TypeList Types::twins(const Type* type) const {
  TypeList found;
  for (const Type& other : all_) {
    if (other.kind != type->kind || &other == type) continue;
    if (other.shape == type->shape ||
        (is_plain_pointer(type) && is_plain_pointer(&other) && other.element->shape == type->element->shape))
      found.push_back(&other);
  }
  return found;
}

}  // namespace vole::random
