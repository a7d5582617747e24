// Escape analysis over the whole program.
//
// Within a function, values and allocated objects are the nodes of a graph. An edge says that one node may
// hold another after so many dereferences, where -1 takes an object's address. An object escapes if its
// address gets to the heap, to the result, or to an object that outlives its loop iteration. A store through
// any pointer but an alloc's own counts as a store to the heap.
//
// What a function does with its parameters is its summary. A call through an interface or a func value uses
// the summaries of everything that it could reach. Summaries start empty and grow until nothing changes.
#include <algorithm>
#include <deque>
#include <limits>
#include <unordered_map>
#include <unordered_set>

#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Function;
using ir::Instruction;
using ir::Op;
using ir::Value;

constexpr int never = std::numeric_limits<int16_t>::max();

// After how few dereferences a parameter gets to the heap, and to the result.
struct Leak {
  int heap = never;
  int result = never;
};

struct Summary {
  std::vector<Leak> parameters;
  std::vector<Function*> readers;
  std::vector<Summary*> groups;  // Those of the dynamic calls that may reach this function.
};

struct Summaries {
  std::unordered_map<const void*, Summary> all;  // By function, selector or func type.
  bool notes_readers = true;

  const Summary* read(const void* key, Function& reader) {
    const auto found = all.find(key);
    if (found == all.end()) return nullptr;
    std::vector<Function*>& readers = found->second.readers;
    if (notes_readers && (readers.empty() || readers.back() != &reader)) readers.push_back(&reader);
    return &found->second;
  }
};

class FlowGraph {
 public:
  FlowGraph(Function& function, Summaries& summaries)
      : function_(function),
        summaries_(summaries),
        heap_(2 * function.value_count),
        result_(heap_ + 1),
        first_edge_(result_ + 1, -1),
        is_address_as_integer_(function.value_count) {
    for (const ir::Block* block : function.blocks) {
      for (Instruction* instruction : block->instructions) add(*instruction);
    }
  }

  // Decides each alloc's place, and returns the function's summary.
  std::vector<Leak> solve(uint64_t largest_on_stack) {
    uint16_t deepest = 0;
    for (Instruction* alloc : allocs_) {
      alloc->on_stack = true;
      deepest = std::max(deepest, alloc->loop_depth);
      if (alloc->subject->size() > largest_on_stack) give_up(*alloc, "it is too large for the stack");
    }
    std::vector<Leak> leaks(function_.parameters.size());
    walk({result_}, -1, "it is returned");
    for (size_t i = 0; i < leaks.size(); ++i) leaks[i].result = distance_[i];

    for (int depth = 0; depth < deepest; ++depth) {
      walk(objects([&](const Instruction& alloc) { return alloc.loop_depth == depth; }), depth,
           "it outlives an iteration of its loop");
    }
    std::vector<uint32_t> roots = objects([](const Instruction& alloc) { return !alloc.on_stack; });
    roots.push_back(heap_);
    walk(roots, -1, "a pointer to it is kept");
    for (size_t i = 0; i < leaks.size(); ++i) leaks[i].heap = distance_[i];
    return leaks;
  }

  const char* reason(const Instruction& alloc) const { return reasons_.at(&alloc); }

 private:
  struct Edge {
    uint32_t source;
    int dereferences;
    int next;
  };

  uint32_t object_of(const Instruction& alloc) const { return function_.value_count + alloc.id; }

  template <class Predicate>
  std::vector<uint32_t> objects(Predicate wanted) const {
    std::vector<uint32_t> nodes;
    for (const Instruction* alloc : allocs_) {
      if (wanted(*alloc)) nodes.push_back(object_of(*alloc));
    }
    return nodes;
  }

  void give_up(Instruction& alloc, const char* reason) {
    alloc.on_stack = false;
    reasons_.emplace(&alloc, reason);
  }

  // Finds how few dereferences of each node the roots hold. Objects deeper in loops than `depth` escape.
  void walk(const std::vector<uint32_t>& roots, int depth, const char* reason) {
    distance_.assign(first_edge_.size(), never);
    std::vector<uint32_t> pending = roots;
    for (const uint32_t root : roots) distance_[root] = 0;
    while (!pending.empty()) {
      const uint32_t node = pending.back();
      pending.pop_back();
      for (int at = first_edge_[node]; at >= 0; at = edges_[at].next) {
        const Edge& edge = edges_[at];
        const int distance = std::max(distance_[node] + edge.dereferences, 0);
        if (distance >= distance_[edge.source]) continue;
        distance_[edge.source] = distance;
        pending.push_back(edge.source);
      }
    }
    for (Instruction* alloc : allocs_) {
      if (distance_[alloc->id] == 0 && alloc->loop_depth > depth) give_up(*alloc, reason);
    }
  }

  void connect(uint32_t holder, uint32_t source, int dereferences) {
    edges_.push_back({source, dereferences, first_edge_[holder]});
    first_edge_[holder] = static_cast<int>(edges_.size()) - 1;
  }

  void flow(uint32_t holder, const Value* source, int dereferences = 0) {
    if (source->constant() || dereferences == never) return;
    if (source->type->has_pointers()) {
      connect(holder, source->id, dereferences);
    } else if (is_address_as_integer_[source->id]) {
      connect(heap_, source->id, 0);  // Nothing can follow it from here.
    }
  }

  // The node that a store through this address writes to.
  uint32_t destination(const Value* address) const {
    while (const Instruction* step = address->instruction()) {
      if (step->op == Op::alloc) return object_of(*step);
      if (step->op != Op::field && step->op != Op::element && step->op != Op::retype) break;
      address = step->operands[0];
    }
    return heap_;
  }

  // Arithmetic on an address is followed within one expression, which is all that package unsafe allows.
  void add_arithmetic(const Instruction& instruction) {
    for (const Value* operand : instruction.operands) {
      if (operand->constant() || (!operand->type->has_pointers() && !is_address_as_integer_[operand->id]))
        continue;
      connect(instruction.id, operand->id, 0);
      is_address_as_integer_[instruction.id] = !instruction.type->has_pointers();
    }
  }

  void add(Instruction& instruction) {
    const std::vector<Value*>& operands = instruction.operands;
    switch (instruction.op) {
      case Op::alloc:
        allocs_.push_back(&instruction);
        connect(instruction.id, object_of(instruction), -1);
        break;
      case Op::load:
      case Op::atomic_load: flow(instruction.id, operands[0], 1); break;
      case Op::store: flow(destination(operands[0]), operands[1]); break;
      case Op::atomic_store:
      case Op::atomic_swap:
      case Op::atomic_compare_swap:
        flow(heap_, operands.back());
        flow(instruction.id, operands[0], 1);
        break;
      case Op::move:
        if (!instruction.subject || instruction.subject->has_pointers())
          flow(destination(operands[0]), operands[1], 1);
        break;
      case Op::field:
      case Op::element:
      case Op::offset:
      case Op::extract: flow(instruction.id, operands[0]); break;
      case Op::compose:
      case Op::choose:
        for (const Value* operand : operands) flow(instruction.id, operand);
        break;
      case Op::retype:
      case Op::convert:
      case Op::add:
      case Op::subtract:
      case Op::negate:
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor:
      case Op::multiply:
      case Op::divide:
      case Op::shift_left:
      case Op::shift_right: add_arithmetic(instruction); break;
      case Op::bind: add_bind(instruction); break;
      case Op::call: add_call(instruction, 1); break;
      case Op::check: add_call(instruction, 2); break;
      case Op::escape:
      case Op::assembly:
        for (const Value* operand : operands) flow(heap_, operand);
        break;
      case Op::return_:
        if (!operands.empty()) flow(result_, operands[0]);
        break;
      default: break;
    }
  }

  // What the closure's code does with its variables is settled here, so that calling it leaks nothing more.
  void add_bind(const Instruction& bind) {
    const Leak leak =
        summaries_.read(bind.operands[1]->constant()->symbol->function(), function_)->parameters.back();
    flow(bind.id, bind.operands[0]);
    flow(heap_, bind.operands[0], std::min(leak.heap, leak.result));
  }

  void add_call(const Instruction& call, size_t first_argument) {
    const Function* callee = call.callee();
    if (callee && callee->is_foreign && callee->arguments_stay) return;
    const Instruction* method = ir::made_by(call.operands[first_argument - 1], Op::method);
    const void* key = callee;
    if (!callee) key = method ? static_cast<const void*>(method->selector) : call.subject;
    const Summary* summary = summaries_.read(key, function_);

    const size_t count = call.operands.size() - first_argument - (call.subject ? 1 : 0);
    for (size_t i = 0; i < count; ++i) {
      const Value* argument = call.operands[first_argument + i];
      // A func value that takes an unsafe.Pointer may have been cast from any other func type.
      const bool is_unknown = !summary || i >= summary->parameters.size() ||
                              (call.subject && call.subject->parameters[i]->is(ir::Kind::unsafe_pointer)) ||
                              (callee && !callee->parameters[i]->type->has_pointers());
      flow(heap_, argument, is_unknown ? 0 : summary->parameters[i].heap);
      if (!is_unknown) flow(call.id, argument, summary->parameters[i].result);
    }
  }

  Function& function_;
  Summaries& summaries_;
  const uint32_t heap_;
  const uint32_t result_;
  std::vector<int> first_edge_;
  std::vector<Edge> edges_;
  std::vector<bool> is_address_as_integer_;
  std::vector<Instruction*> allocs_;
  std::vector<int> distance_;
  std::unordered_map<const Instruction*, const char*> reasons_;
};

class Analysis {
 public:
  Analysis(ir::Program& program, uint64_t largest_on_stack)
      : program_(program), largest_on_stack_(largest_on_stack) {}

  std::vector<HeapAllocation> run() {
    std::vector<Function*> functions = program_.live_functions;
    std::erase_if(functions, [](const Function* function) { return function->is_foreign; });
    for (const Function* function : functions) {
      summaries_.all[function].parameters.resize(function->parameters.size());
      if (function->closure_type) join_group(function->closure_type, function);
    }
    for (const auto& [selector, dispatch] : program_.dispatch) {
      for (const Function* target : dispatch.targets) join_group(selector, target);
    }

    // Callees are mostly found after their callers, so going backwards needs few second visits.
    queued_.insert(functions.begin(), functions.end());
    for (auto function = functions.rbegin(); function != functions.rend(); ++function) analyze(**function);
    summaries_.notes_readers = false;
    while (!pending_.empty()) {
      Function* function = pending_.front();
      pending_.pop_front();
      analyze(*function);
    }

    std::vector<HeapAllocation> allocations;
    for (const Function* function : functions) {
      allocations.insert(allocations.end(), on_heap_[function].begin(), on_heap_[function].end());
    }
    return allocations;
  }

 private:
  void join_group(const void* key, const Function* member) {
    Summary& group = summaries_.all[key];
    group.parameters.resize(member->parameters.size());
    summaries_.all[member].groups.push_back(&group);
    if (member->is_foreign) group.parameters.assign(member->parameters.size(), {.heap = 0});
  }

  void analyze(Function& function) {
    queued_.erase(&function);
    FlowGraph graph(function, summaries_);
    widen(summaries_.all[&function], graph.solve(largest_on_stack_));

    std::vector<HeapAllocation>& on_heap = on_heap_[&function] = {};
    for (const ir::Block* block : function.blocks) {
      for (const Instruction* instruction : block->instructions) {
        if (instruction->op == Op::alloc_bytes && instruction->subject) {
          on_heap.push_back({&function, instruction, "its size is not constant"});
        } else if (instruction->op == Op::alloc && !instruction->on_stack && !instruction->is_scratch &&
                   instruction->subject->size() > 0) {
          on_heap.push_back({&function, instruction, graph.reason(*instruction)});
        }
      }
    }
  }

  void widen(Summary& summary, const std::vector<Leak>& leaks) {
    bool has_grown = false;
    for (size_t i = 0; i < leaks.size(); ++i) {
      Leak& known = summary.parameters[i];
      has_grown |= leaks[i].heap < known.heap || leaks[i].result < known.result;
      known = {std::min(known.heap, leaks[i].heap), std::min(known.result, leaks[i].result)};
    }
    if (!has_grown) return;
    for (Function* reader : summary.readers) {
      if (queued_.insert(reader).second) pending_.push_back(reader);
    }
    for (Summary* group : summary.groups) widen(*group, leaks);
  }

  ir::Program& program_;
  uint64_t largest_on_stack_;
  Summaries summaries_;
  std::deque<Function*> pending_;
  std::unordered_set<const Function*> queued_;
  std::unordered_map<const Function*, std::vector<HeapAllocation>> on_heap_;
};

}  // namespace

std::vector<HeapAllocation> analyze_escapes(ir::Program& program, uint64_t largest_on_stack) {
  return Analysis(program, largest_on_stack).run();
}

}  // namespace vole::passes
