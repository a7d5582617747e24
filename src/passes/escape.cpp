// An object may live in its function's frame when every place that its address can get to is known, and none
// of them outlives the frame or the loop iteration that made the object.
//
// analysis/pointer_flow.h gives those places for one function, as a graph. An object escapes if its address
// gets to the heap, to the result, or to an object from outside its loop.
//
// What a function does with its parameters is its summary. A call through an interface or a func value uses
// the summaries of everything that it could reach. Summaries start empty and grow until nothing changes.
#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analysis/plain_variables.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using analysis::Leak;
using analysis::never;
using analysis::PointerFlow;
using ir::Function;
using ir::Instruction;
using ir::Op;

// Decides the place of each alloc in one function.
class Placement {
 public:
  Placement(const ir::Program& program, const Function& function, const PointerFlow& flow)
      : leaks(function.parameters.size()), flow_(flow), by_holder_(flow, &PointerFlow::Edge::holder) {
    uint16_t deepest = 0;
    for (Instruction* alloc : flow.allocs) {
      alloc->on_stack = true;
      deepest = std::max(deepest, alloc->loop_depth);
      if (alloc->subject->size() > program.largest_on_stack) give_up(*alloc, "it is too large for the stack");
    }
    // The runtime must work in handlers and with a full heap, so it cannot do without the analysis.
    if (!program.optimizations.has(ir::Optimization::escape) && !function.is_runtime &&
        !function.forbids_heap) {
      const std::vector<bool> is_plain = analysis::find_plain_variables(function);
      for (Instruction* alloc : flow.allocs) {
        if (!is_plain[alloc->id]) give_up(*alloc, "escape analysis is off");
      }
    }

    measure_from({flow.hidden()}, &Leak::hidden);
    measure_from({flow.result()}, &Leak::result);
    give_up_those_held(-1, "it is returned");
    for (int depth = 0; depth < deepest; ++depth) {
      measure_from(objects([&](const Instruction& alloc) { return alloc.loop_depth == depth; }));
      give_up_those_held(depth, "it outlives an iteration of its loop");
    }
    std::vector<uint32_t> roots = objects([](const Instruction& alloc) { return !alloc.on_stack; });
    roots.push_back(flow.heap());
    measure_from(roots, &Leak::heap);
    give_up_those_held(-1, "a pointer to it is kept");
  }

  std::vector<Leak> leaks;  // The function's summary.
  std::unordered_map<const Instruction*, const char*> reasons;

 private:
  template <class Predicate>
  std::vector<uint32_t> objects(Predicate wanted) const {
    std::vector<uint32_t> nodes;
    for (const Instruction* alloc : flow_.allocs) {
      if (wanted(*alloc)) nodes.push_back(flow_.object_of(*alloc));
    }
    return nodes;
  }

  void give_up(Instruction& alloc, const char* reason) {
    alloc.on_stack = false;
    reasons.emplace(&alloc, reason);
  }

  // Finds how few dereferences of each node the roots hold, and notes that for the parameters.
  void measure_from(std::vector<uint32_t> pending, int Leak::* place = nullptr) {
    distance_.assign(flow_.node_count(), never);
    for (const uint32_t root : pending) distance_[root] = 0;
    while (!pending.empty()) {
      const uint32_t node = pending.back();
      pending.pop_back();
      for (const PointerFlow::Edge& edge : by_holder_.at(node)) {
        const int distance = std::max(distance_[node] + edge.dereferences, 0);
        if (distance >= distance_[edge.source]) continue;
        distance_[edge.source] = distance;
        pending.push_back(edge.source);
      }
    }
    for (size_t i = 0; place && i < leaks.size(); ++i) leaks[i].*place = distance_[i];
  }

  // Objects escape if the roots hold their address, and they are deeper in loops than `depth`.
  void give_up_those_held(int depth, const char* reason) {
    for (Instruction* alloc : flow_.allocs) {
      if (distance_[alloc->id] == 0 && alloc->loop_depth > depth) give_up(*alloc, reason);
    }
  }

  const PointerFlow& flow_;
  analysis::EdgeIndex by_holder_;
  std::vector<int> distance_;
};

class Analysis {
 public:
  Analysis(ir::Program& program, const analysis::CallGraph& calls)
      : program_(program), calls_(calls), summaries_(calls.all().size()), readers_(calls.all().size()) {
    for (const analysis::Callees& callees : calls.all()) {
      for (const Function* function : callees.functions) summaries_of_[function].push_back(callees.id);
    }
  }

  Escapes run() {
    std::vector<Function*> functions;
    for (Function* function : program_.live_functions) {
      if (!function->is_foreign) {
        functions.push_back(function);
      } else {
        const Leak leak = function->arguments_stay ? Leak{.result = 0} : Leak{.heap = 0};
        widen(*function, std::vector(function->parameters.size(), leak));
      }
    }
    // Callees are mostly found after their callers, so going backwards needs few second visits.
    pending_.assign(functions.rbegin(), functions.rend());
    queued_.insert(functions.begin(), functions.end());
    for (; !pending_.empty(); pending_.pop_front()) analyze(*pending_.front());

    Escapes escapes{std::move(summaries_)};
    for (const Function* function : functions)
      escapes.on_heap.insert(escapes.on_heap.end(), on_heap_[function].begin(), on_heap_[function].end());
    return escapes;
  }

 private:
  void analyze(Function& function) {
    queued_.erase(&function);
    const PointerFlow flow(function, calls_, summaries_, program_.types);
    if (!on_heap_.contains(&function)) {
      for (const uint32_t summary : flow.summaries_read) {
        if (readers_[summary].empty() || readers_[summary].back() != &function)
          readers_[summary].push_back(&function);
      }
    }
    const Placement placement(program_, function, flow);
    widen(function, placement.leaks);

    std::vector<HeapAllocation>& on_heap = on_heap_[&function] = {};
    for (const ir::Block* block : function.blocks) {
      for (const Instruction* instruction : block->instructions) {
        if (instruction->op == Op::alloc_bytes && instruction->subject) {
          on_heap.push_back({&function, instruction, "its size is not constant"});
        } else if (instruction->op == Op::alloc && !instruction->on_stack && !instruction->is_scratch &&
                   instruction->subject->size() > 0) {
          on_heap.push_back({&function, instruction, placement.reasons.at(instruction)});
        }
      }
    }
  }

  // Adds the function's leaks to the summary of each kind of call that may enter it.
  void widen(const Function& function, const std::vector<Leak>& leaks) {
    for (const uint32_t id : summaries_of_[&function]) {
      std::vector<Leak>& summary = summaries_[id];
      summary.resize(std::max(summary.size(), leaks.size()));
      bool has_grown = false;
      for (size_t i = 0; i < leaks.size(); ++i) {
        const Leak both = {std::min(summary[i].heap, leaks[i].heap),
                           std::min(summary[i].result, leaks[i].result),
                           std::min(summary[i].hidden, leaks[i].hidden)};
        has_grown |= std::exchange(summary[i], both) != both;
      }
      if (!has_grown) continue;
      for (Function* reader : readers_[id]) {
        if (queued_.insert(reader).second) pending_.push_back(reader);
      }
    }
  }

  ir::Program& program_;
  const analysis::CallGraph& calls_;
  analysis::Summaries summaries_;
  std::vector<std::vector<Function*>> readers_;  // Of each summary.
  std::unordered_map<const Function*, std::vector<uint32_t>> summaries_of_;
  std::deque<Function*> pending_;
  std::unordered_set<const Function*> queued_;
  std::unordered_map<const Function*, std::vector<HeapAllocation>> on_heap_;
};

}  // namespace

Escapes analyze_escapes(ir::Program& program, const analysis::CallGraph& calls) {
  return Analysis(program, calls).run();
}

}  // namespace vole::passes
