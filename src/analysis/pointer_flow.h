// Where the addresses in one function may get to.
//
// The function's values and its allocated objects are the nodes of a graph. An edge says that one node may
// hold what another holds after so many dereferences, where -1 takes an object's address. Three more nodes
// stand for the places outside: the heap, the function's result, and whatever abi.NoEscape has hidden.
//
// The graph errs on the side of the heap. A store through any pointer but an alloc's own is a store to the
// heap. So is keeping an address as an integer, and any cast after which one could be read as an integer.
#pragma once

#include <limits>
#include <vector>

#include "analysis/call_graph.h"
#include "ir/ir.h"

namespace vole::analysis {

constexpr int never = std::numeric_limits<int16_t>::max();

// After how few dereferences a parameter gets to each place outside its function.
struct Leak {
  int heap = never;
  int result = never;
  int hidden = never;

  bool operator==(const Leak&) const = default;
};

// What callees do with their parameters, by the id of the Callees. A parameter that is not listed does not
// leak.
using Summaries = std::vector<std::vector<Leak>>;

class PointerFlow {
 public:
  struct Edge {
    uint32_t holder;
    uint32_t source;
    int dereferences;
  };

  PointerFlow(const ir::Function& function, const CallGraph& calls, const Summaries& summaries,
              ir::TypeTable& types);

  // A value's node is its id.
  uint32_t object_of(const ir::Instruction& alloc) const { return value_count_ + alloc.id; }
  uint32_t heap() const { return 2 * value_count_; }
  uint32_t result() const { return heap() + 1; }
  uint32_t hidden() const { return heap() + 2; }
  uint32_t node_count() const { return heap() + 3; }

  std::vector<Edge> edges;
  std::vector<ir::Instruction*> allocs;
  std::vector<uint32_t> summaries_read;

 private:
  void add(ir::Instruction& instruction);
  void add_read(const ir::Instruction& instruction, const ir::Value& address);
  void add_forward(const ir::Instruction& instruction, const ir::Value& operand);
  void add_closure(const ir::Instruction& bind);
  void add_call(const ir::Instruction& call);
  Leak leak_of(const Callees& callees, size_t parameter) const;
  uint32_t destination(ir::Value* address) const;
  void flow(uint32_t holder, const ir::Value& source, int dereferences = 0);

  const CallGraph& calls_;
  const Summaries& summaries_;
  ir::TypeTable& types_;
  uint32_t value_count_;
  std::vector<bool> is_address_as_integer_;
};

// The edges of a graph that have each node at one end.
class EdgeIndex {
 public:
  EdgeIndex(const PointerFlow& flow, uint32_t PointerFlow::Edge::* end);

  std::span<const PointerFlow::Edge> at(uint32_t node) const {
    return std::span(edges_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

 private:
  std::vector<PointerFlow::Edge> edges_;
  std::vector<uint32_t> starts_;
};

}  // namespace vole::analysis
