// Specification: "Package initialization".
#include <set>
#include <unordered_map>

#include "types/analyzer.h"

namespace vole::types {
namespace {

// The variable that stands for all those which one expression initialises.
Object* leader_of(Object* variable) {
  const auto& declaration = variable->declaration->to<syntax::VarDecl>();
  return declaration.values.size() == 1 ? declaration.names[0]->object : variable;
}

// What refers to what, with functions as steps on the way.
class ReferenceGraph {
 public:
  explicit ReferenceGraph(Analyzer& analyzer) : analyzer_(analyzer) {}

  // The variables that the initialiser mentions, itself or through functions.
  std::vector<Object*> variables_needed_by(Object& variable) {
    std::vector<Object*> needed;
    for (Object* object : search(variable, false)) {
      if (object->kind == ObjectKind::variable) needed.push_back(object);
    }
    return needed;
  }

  // A shortest chain from the variable back to itself, or nothing.
  std::vector<Object*> cycle_through(Object& variable) {
    search(variable, true);
    if (!referrer_.contains(&variable)) return {};
    std::vector<Object*> cycle{referrer_[&variable]};
    while (cycle.back() != &variable) cycle.push_back(referrer_[cycle.back()]);
    std::ranges::reverse(cycle);
    return cycle;
  }

 private:
  std::vector<Object*> search(Object& start, bool through_variables) {
    referrer_ = {};
    std::vector<Object*> found;
    const auto follow = [&](Object* from) {
      for (Object* to : from->references) {
        if (to->kind == ObjectKind::variable) to = leader_of(to);
        if (referrer_.emplace(to, from).second) found.push_back(to);
      }
    };
    follow(&start);
    for (size_t next = 0; next < found.size();) {
      Object* object = found[next++];
      if (object->kind == ObjectKind::function) {
        analyzer_.check_body(*object);
        analyzer_.run_postponed();
      }
      if (object->kind == ObjectKind::function || through_variables) follow(object);
    }
    return found;
  }

  Analyzer& analyzer_;
  std::unordered_map<Object*, Object*> referrer_;
};

void add_initializer(Object& variable, std::vector<Initializer>& order) {
  const auto& declaration = variable.declaration->to<syntax::VarDecl>();
  if (variable.index >= declaration.values.size()) return;
  order.push_back({{&variable}, declaration.values[variable.index], variable.file});
  if (declaration.values.size() > 1) return;
  for (const Name* name : std::span(declaration.names).subspan(1))
    order.back().variables.push_back(name->object);
}

}  // namespace

const std::vector<Initializer>& Analyzer::initialization_order(PackageScope& checked) {
  if (checked.initializers) return *checked.initializers;
  std::vector<Object*> variables;
  std::unordered_map<const Object*, size_t> place;
  for (Object* object : checked.objects) {
    if (object->kind != ObjectKind::variable) continue;
    resolve(*object);
    check_initializer(*object);
    run_postponed();
    if (leader_of(object) != object) continue;
    place[object] = variables.size();
    variables.push_back(object);
  }

  ReferenceGraph graph(*this);
  std::vector<size_t> waits_for(variables.size());
  std::vector<std::vector<size_t>> waiters(variables.size());
  std::set<size_t> ready;
  for (size_t i = 0; i < variables.size(); ++i) {
    for (const Object* needed : graph.variables_needed_by(*variables[i])) {
      ++waits_for[i];
      waiters[place.at(needed)].push_back(i);
    }
    if (waits_for[i] == 0) ready.insert(i);
  }

  std::vector<Initializer>& order = checked.initializers.emplace();
  while (!ready.empty()) {
    const size_t earliest = ready.extract(ready.begin()).value();
    add_initializer(*variables[earliest], order);
    for (const size_t waiter : waiters[earliest]) {
      if (--waits_for[waiter] == 0) ready.insert(waiter);
    }
  }
  for (size_t i = 0; i < variables.size(); ++i) {
    if (waits_for[i] == 0 || variables[i]->in_reported_cycle) continue;
    if (const std::vector<Object*> cycle = graph.cycle_through(*variables[i]); !cycle.empty())
      report_cycle(cycle);
  }
  return order;
}

}  // namespace vole::types
