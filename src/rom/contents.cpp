#include "rom/contents.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <deque>

#include "build/options.h"
#include "support/text.h"

namespace vole::rom {
namespace {

using Kind = ReferenceGraph::Kind;

// Why the node cannot be in a ROM, or nothing if it can.
std::string obstacle(const ReferenceGraph::Node& node) {
  if (node.kind == Kind::thread_local_data) return "uses a thread-local variable";
  if (node.kind == Kind::ram_code) return "has code that must run from RAM";
  // The linker script defines the library's own symbols.
  if (node.kind != Kind::undefined || node.name.starts_with("rom_lib_")) return {};
  return llvm::StringSwitch<std::string>(node.name)
      .Cases({"vole_alloc", "vole_collect", "__heap_start", "__heap_end"}, "needs the heap")
      .StartsWith("_Znw", "needs the heap")
      .StartsWith("_Zna", "needs the heap")
      .Case("vole_go_locals", "needs the scheduler, which keeps track of deferred calls")
      .StartsWith("vole_go_", "needs the scheduler")
      .StartsWith("__cxa_guard_",
                  "needs a lock for a static variable, unless built with -fno-threadsafe-statics")
      .Default("needs " + llvm::demangle(node.name) + ", which none of its sources defines");
}

}  // namespace

Contents::Contents(const Index& index, std::string_view object, const codegen::References& source_references)
    : index_(index), source_references_(source_references), graph_(object) {
  std::string errors;
  const auto report = [&](const IndexEntry& entry, const std::string& text) {
    if (!text.empty()) errors += entry.place + ": error: " + text + "\n";
  };
  std::vector<Id> roots = graph_.constructors();
  report(index[0], find_obstacle("the library's initialisation", roots));
  for (const IndexEntry& entry : index) {
    if (entry.is_reserved()) continue;
    const std::optional<Id> id = graph_.find_global(entry.function);
    if (!id || graph_[*id].kind == Kind::undefined) {
      std::vector<std::string> known = graph_.global_functions();
      for (const auto& [name, uses] : source_references) known.push_back(name);
      const bool is_static = source_references.contains(entry.function);
      report(entry, is_static ? entry.function + " is static"
                              : "no source or archive defines " + entry.function +
                                    suggestion(entry.function, known));
    } else if (graph_[*id].kind != Kind::code && graph_[*id].kind != Kind::ram_code) {
      report(entry, entry.function + " is not a function");
    } else {
      report(entry, find_obstacle(entry.function, {*id}));
      roots.push_back(*id);
    }
  }
  if (!errors.empty()) throw build::SourceErrors(errors);
  live_ = graph_.walk(roots);
}

std::string Contents::find_obstacle(const std::string& what, const std::vector<Id>& roots) const {
  const std::vector<ReferenceGraph::Step> steps = graph_.walk(roots);
  const auto found =
      std::ranges::find_if(steps, [&](const auto& step) { return !obstacle(graph_[step.node]).empty(); });
  if (found == steps.end()) return {};
  std::deque<std::string> machine_chain;
  for (size_t at = found - steps.begin();; at = steps[at].from) {
    if (const std::string& name = graph_[steps[at].node].name; !name.starts_with('.'))
      machine_chain.push_front(name);
    if (steps[at].from == at) break;
  }
  // Inlining has hidden some calls, which the source still shows.
  std::vector<std::string> chain;
  for (const std::string& name : machine_chain) {
    if (!chain.empty()) append(chain, chain_in_source(chain.back(), name));
    chain.push_back(name);
  }
  for (std::string& name : chain) name = llvm::demangle(name);
  return what + " cannot be in ROM, because it " + obstacle(graph_[found->node]) + ": " +
         llvm::join(chain, " -> ");
}

// The steps between the two, which may be none.
std::vector<std::string> Contents::chain_in_source(const std::string& from, const std::string& to) const {
  std::map<std::string, std::string> reached_from = {{from, ""}};
  for (std::deque<std::string> pending = {from}; !pending.empty() && !reached_from.contains(to);
       pending.pop_front()) {
    const auto uses = source_references_.find(pending.front());
    if (uses == source_references_.end()) continue;
    for (const std::string& name : uses->second) {
      if (reached_from.emplace(name, pending.front()).second) pending.push_back(name);
    }
  }
  std::vector<std::string> chain;
  for (std::string name = reached_from[to]; !name.empty() && name != from; name = reached_from[name])
    chain.insert(chain.begin(), name);
  return chain;
}

bool Contents::has(const std::string& name) const {
  return std::ranges::any_of(live_, [&](const auto& step) { return graph_[step.node].name == name; });
}

std::vector<std::string> Contents::callers_of(const std::string& function) const {
  const Id callee = graph_.find_global(function).value();
  std::set<std::string> names;
  for (const ReferenceGraph::Step& step : live_) {
    const ReferenceGraph::Node& node = graph_[step.node];
    // A switch's table has a section that is named after its function.
    const bool is_own =
        step.node == callee || (node.name.starts_with('.') && node.name.ends_with("." + function));
    if (!is_own && llvm::is_contained(node.targets, callee)) names.insert(llvm::demangle(node.name));
  }
  return {names.begin(), names.end()};
}

const IndexEntry& Contents::first_beyond(uint64_t bytes, Memory memory) const {
  std::set<Id> counted;
  uint64_t total = 0;
  const IndexEntry* last = &index_[0];
  for (const IndexEntry& entry : index_) {
    if (entry.is_reserved()) continue;
    for (const ReferenceGraph::Step& step : graph_.walk({graph_.find_global(entry.function).value()})) {
      const ReferenceGraph::Node& node = graph_[step.node];
      const bool counts = memory == Memory::rom ? node.kind != Kind::zeros
                                                : node.kind == Kind::zeros || node.kind == Kind::data;
      if (!counts || node.size == 0 || !counted.insert(step.node).second) continue;
      total += node.size;
      last = &entry;
    }
    if (total > bytes) break;
  }
  return *last;
}

}  // namespace vole::rom
