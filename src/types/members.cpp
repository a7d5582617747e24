// Finding fields and methods (specification: "Selectors", "Method sets").
#include "types/type_system.h"

namespace vole::types {
namespace {

using Found = Member::Found;

// A type that is embedded at the depth being searched.
struct Candidate {
  const Type* type = nullptr;
  std::vector<uint32_t> path;
  bool through_pointer = false;
  bool repeated = false;  // It is embedded more than once at this depth.
};

// Instances of one generic type have the same member names, so the search treats them as one.
const Type* search_key(const Type* type) {
  return type->kind == Kind::named ? type->as<Named>()->origin : type;
}

void add_embedded(const Candidate& outer, const Struct& structure, std::vector<Candidate>& deeper) {
  for (uint32_t i = 0; i < structure.fields.size(); ++i) {
    const Field& field = structure.fields[i];
    if (!field.embedded) continue;
    const Pointer* pointer = field.type->as<Pointer>();
    const Type* type = pointer ? pointer->element : field.type;
    const auto earlier = std::ranges::find(deeper, search_key(type),
                                           [](const Candidate& each) { return search_key(each.type); });
    if (earlier != deeper.end()) {
      earlier->repeated = true;
      continue;
    }
    deeper.push_back({type, outer.path, outer.through_pointer || pointer, outer.repeated});
    deeper.back().path.push_back(i);
  }
}

bool mentions_invalid(const Type* type) {
  return is_invalid(type) || std::ranges::any_of(components_of(type), mentions_invalid);
}

std::string describe_absence(const Type* type, const InterfaceMethod& wanted, const Member& member) {
  const std::string name(wanted.name);
  switch (member.found) {
    case Found::nothing: return "missing method " + name;
    case Found::ambiguous: return "ambiguous selector " + to_string(type) + "." + name;
    case Found::field: return name + " is a field, not a method";
    case Found::method: break;
  }
  if (member.needs_pointer) return "method " + name + " has pointer receiver";
  return "wrong type for method " + name + ": have " + to_string(member.type) + ", want " +
         to_string(wanted.signature);
}

}  // namespace

// Looks among the type's own members, and extends `member` if one has the name.
bool TypeSystem::match_member(const Type* type, std::string_view name, const Package* package,
                              Member& member) {
  if (const Named* named = type->as<Named>()) {
    for (Object* method : named->origin->methods) {
      if (!same_name(method->name, method->package, name, package)) continue;
      resolver_.resolve(*method);
      member.found = Found::method;
      member.method = method;
      member.needs_pointer = !member.through_pointer && method->receiver && method->receiver->as<Pointer>();
      member.type = substitute(method->type, method->receiver_type_parameters, named->type_arguments);
      return true;
    }
  }
  const Type* structure = underlying(type);
  if (const Struct* record = structure->as<Struct>()) {
    for (uint32_t i = 0; i < record->fields.size(); ++i) {
      const Field& field = record->fields[i];
      if (!same_name(field.name, field.package, name, package)) continue;
      member.found = Found::field;
      member.path.push_back(i);
      member.type = field.type;
      return true;
    }
  }
  member.met_invalid = is_invalid(structure);
  if (structure->kind != Kind::interface && !is_type_parameter(structure)) return false;
  const TypeSet& set = is_type_parameter(structure) ? type_set(*structure->as<TypeParameter>())
                                                    : type_set(*structure->as<Interface>());
  member.met_invalid = set.has_invalid;
  const InterfaceMethod* method = set.find(name, package);
  if (!method) return false;
  member.found = Found::method;
  member.type = method->signature;
  return true;
}

Member TypeSystem::find_member(const Type* type, std::string_view name, const Package* package) {
  if (name == "_") return {};
  const Pointer* pointer = underlying(type)->as<Pointer>();
  const Type* base = pointer ? pointer->element : type;
  if (pointer && (is_interface(base) || is_type_parameter(base))) return {};

  Member result;
  Types searched;
  std::vector<Candidate> level{{.type = base, .through_pointer = pointer != nullptr}};
  while (!level.empty() && result.found == Found::nothing) {
    std::vector<Candidate> deeper;
    for (const Candidate& candidate : level) {
      if (std::ranges::count(searched, search_key(candidate.type)) > 0) continue;
      Member member{.path = candidate.path, .through_pointer = candidate.through_pointer};
      if (match_member(candidate.type, name, package, member)) {
        if (result.found != Found::nothing || candidate.repeated) return {.found = Found::ambiguous};
        result = std::move(member);
        continue;
      }
      result.met_invalid |= member.met_invalid;
      searched.push_back(search_key(candidate.type));
      if (const Struct* record = underlying(candidate.type)->as<Struct>())
        add_embedded(candidate, *record, deeper);
    }
    level = std::move(deeper);
  }
  // A defined pointer type has the fields of its base type, but no methods.
  if (pointer && type->kind == Kind::named && result.found == Found::method) return {};
  return result;
}

bool TypeSystem::has_methods(const Type* type, const TypeSet& wanted, std::string* why) {
  for (const InterfaceMethod& method : wanted.methods) {
    const Member member = find_member(type, method.name, method.package);
    if (member.found == Found::nothing && member.met_invalid) continue;
    if (member.found == Found::method && !member.needs_pointer && identical(member.type, method.signature)) {
      continue;
    }
    if (member.found == Found::method &&
        (mentions_invalid(member.type) || mentions_invalid(method.signature))) {
      continue;
    }
    if (!why) return false;
    const Pointer* pointer = type->as<Pointer>();
    *why = pointer && is_interface(pointer->element)
               ? "type " + to_string(type) + " is pointer to interface, not interface"
               : describe_absence(type, method, member);
    return false;
  }
  return true;
}

}  // namespace vole::types
