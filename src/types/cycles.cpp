// Declarations that need themselves, types that contain themselves, and instantiation that never ends.
#include <set>

#include "types/analyzer.h"

namespace vole::types {
namespace {

const TypeParameter* declared_by_generic(const TypeParameter* parameter) {
  return parameter->stands_for ? parameter->stands_for : parameter;
}

using Successors = std::multimap<const TypeParameter*, const TypeParameter*>;

bool reaches(const Successors& successors, const TypeParameter* start, const TypeParameter* goal) {
  std::set<const TypeParameter*> seen{start};
  for (TypeParameters pending{start}; !pending.empty();) {
    auto [edge, end] = successors.equal_range(pending.back());
    pending.pop_back();
    for (; edge != end; ++edge) {
      if (seen.insert(edge->second).second) pending.push_back(edge->second);
    }
  }
  return seen.contains(goal);
}

}  // namespace

// Each object refers to the next, and the last to the first. The error points at the earliest.
void Analyzer::report_cycle(std::span<Object* const> cycle) {
  const bool is_known = std::ranges::any_of(cycle, [](const Object* object) {
    return object->in_reported_cycle && object->kind != ObjectKind::constant;
  });
  for (Object* object : cycle) {
    object->in_reported_cycle = true;
    const Named* named = object->type ? object->type->as<Named>() : nullptr;
    if (named && named->name == object) named->is_circular = true;
  }
  if (is_known) return;

  const auto rank = [](const Object* object) {
    const std::vector<syntax::File*>& files = object->package->files;
    return std::tuple(object->kind == ObjectKind::function,
                      std::ranges::find(files, object->file) - files.begin(), object->position);
  };
  const size_t first = std::ranges::min_element(cycle, {}, rank) - cycle.begin();
  const Object& start = *cycle[first];
  std::string chain(start.name);
  for (size_t i = 1; i <= cycle.size(); ++i) {
    chain += i == 1 ? " refers to " : ", which refers to ";
    chain += cycle.size() == 1 ? "itself" : cycle[(first + i) % cycle.size()]->name;
  }
  const Temporarily own_position(here_.repeated_at, Position());
  if (start.kind == ObjectKind::type_name) {
    error(start.position, "recursive-type", "invalid recursive type: {}", {chain});
  } else {
    error(start.position, "init-cycle", "initialization cycle: {}", {chain});
  }
}

void Analyzer::report_cycle_through(const std::vector<Object*>& stack, const Object& repeated) {
  report_cycle({std::ranges::find(stack, &repeated), stack.end()});
}

// A generic type is examined once, noting which type parameters it holds by value. An instance then holds
// just those of its arguments.
void Analyzer::check_finite(const Named& origin) {
  if (origin.finiteness == Progress::done) return;
  if (origin.finiteness == Progress::started) {
    report_cycle_through(measuring_, *origin.name);
    return;
  }
  origin.holds_parameter.resize(origin.type_parameters.size());
  types_.underlying(&origin);
  if (!origin.source || origin.finiteness == Progress::done) return;
  origin.finiteness = Progress::started;
  measuring_.push_back(origin.name);
  check_held_types(origin.source, origin);
  measuring_.pop_back();
  origin.finiteness = Progress::done;
}

void Analyzer::check_held_types(const Type* type, const Named& holder) {
  switch (type->kind) {
    case Kind::array:
    case Kind::struct_:
    case Kind::union_:
      for (const Type* part : components_of(type)) check_held_types(part, holder);
      break;
    case Kind::interface:
      for (const Type* part : type->as<Interface>()->embedded) check_held_types(part, holder);
      break;
    case Kind::type_parameter:
      for (size_t i = 0; i < holder.type_parameters.size(); ++i) {
        if (holder.type_parameters[i] == type) holder.holds_parameter[i] = true;
      }
      break;
    case Kind::named: {
      const Named& named = *type->as<Named>();
      check_finite(*named.origin);
      for (size_t i = 0; i < named.type_arguments.size(); ++i) {
        if (named.origin->holds_parameter[i]) check_held_types(named.type_arguments[i], holder);
      }
      break;
    }
    default: break;
  }
}

// In `type I interface{ m() interface{ I } }` the inner literal is part of its own method: it has no name to
// end the recursion with.
void Analyzer::check_unnamed_recursion(const Type* type, std::vector<Object*>& embedding) {
  if (type->kind == Kind::named) return;
  for (const Type* part : components_of(type)) check_unnamed_recursion(part, embedding);
  if (type->kind != Kind::interface) return;
  for (const Type* element : type->as<Interface>()->embedded) {
    const Named* named = element->as<Named>();
    if (!named) continue;
    if (std::ranges::count(embedding, named->name) > 0) report_cycle_through(embedding, *named->name);
    if (!types_.finite_underlying(named)->as<Interface>() ||
        !embedded_interfaces_.insert(named->origin).second)
      continue;
    embedding.push_back(named->name);
    check_unnamed_recursion(types_.underlying(named->origin), embedding);
    embedding.pop_back();
  }
}

void Analyzer::note_instantiation(At at, const TypeParameters& parameters, const Types& arguments) {
  // Imports have no cycles, so neither has a chain of instantiations that leaves the package.
  if (parameters[0]->name->package != &package()) return;
  for (size_t i = 0; i < parameters.size(); ++i) {
    note_mentions(arguments[i], {.to = parameters[i], .position = at.position});
  }
}

void Analyzer::note_mentions(const Type* type, InstantiationEdge edge) {
  if (const TypeParameter* parameter = type->as<TypeParameter>()) {
    edge.from = declared_by_generic(parameter);
    package().instantiations.push_back(edge);
    return;
  }
  edge.grows = true;
  for (const Type* part : components_of(type)) note_mentions(part, edge);
  // A local type is a different one in each instance of its function.
  const Named* named = type->as<Named>();
  const auto local = enclosing_parameters_.find(named ? named->origin : nullptr);
  if (local == enclosing_parameters_.end()) return;
  for (const TypeParameter* parameter : local->second) note_mentions(parameter, edge);
}

// Instantiation never ends if a type parameter flows back into itself and grows on the way.
void Analyzer::check_instantiations(const PackageScope& checked) {
  Successors successors;
  for (const InstantiationEdge& edge : checked.instantiations) successors.emplace(edge.from, edge.to);
  for (const InstantiationEdge& edge : checked.instantiations) {
    if (!edge.grows || !reaches(successors, edge.to, edge.from)) continue;
    error(edge.to->name->position, "instantiation-cycle",
          "instantiation cycle: the argument for {} grows without end", {edge.to},
          "it grows at " + line_of(edge.position));
    return;
  }
}

}  // namespace vole::types
