#include "analysis/pointer_flow.h"

#include <algorithm>
#include <numeric>

#include "analysis/casts.h"

namespace vole::analysis {

using ir::Instruction;
using ir::Op;
using ir::Use;
using ir::Value;

PointerFlow::PointerFlow(const ir::Function& function, const CallGraph& calls, const Summaries& summaries,
                         ir::TypeTable& types)
    : calls_(calls),
      summaries_(summaries),
      types_(types),
      value_count_(function.value_count),
      is_address_as_integer_(function.value_count) {
  for (const ir::Block* block : function.blocks) {
    for (Instruction* instruction : block->instructions) add(*instruction);
  }
}

void PointerFlow::add(Instruction& instruction) {
  if (instruction.op == Op::alloc) {
    allocs.push_back(&instruction);
    edges.push_back({instruction.id, object_of(instruction), -1});
  }
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    const Value& operand = *instruction.operands[i];
    switch (instruction.use(i)) {
      case Use::read:
      case Use::updated: add_read(instruction, operand); break;
      case Use::stored: flow(destination(instruction.written_address()), operand); break;
      case Use::reinterpreted:
        if (!preserves_pointers(instruction, types_)) flow(heap(), operand, 1);
        [[fallthrough]];
      case Use::forwarded:
      case Use::exposed: add_forward(instruction, operand); break;
      case Use::hidden:
      case Use::kept: flow(hidden(), operand); break;
      case Use::enclosed: add_closure(instruction); break;
      case Use::called: add_call(instruction); break;
      case Use::returned: flow(result(), operand); break;
      case Use::pinned:
      case Use::surrendered: flow(heap(), operand); break;
      case Use::argument:  // These two are dealt with along with the code and the closure.
      case Use::bound:
      case Use::inspected:
      case Use::named:
      case Use::written:
      case Use::released: break;
    }
  }
}

void PointerFlow::flow(uint32_t holder, const Value& source, int dereferences) {
  if (source.constant() || dereferences == never) return;
  if (source.type->has_pointers()) {
    edges.push_back({holder, source.id, dereferences});
  } else if (is_address_as_integer_[source.id]) {
    edges.push_back({heap(), source.id, 0});  // Nothing can follow it from here.
  }
}

// The node that a store through this address writes to.
uint32_t PointerFlow::destination(Value* address) const {
  const Instruction* alloc = ir::made_by(ir::base_of(address), Op::alloc);
  return alloc ? object_of(*alloc) : heap();
}

void PointerFlow::add_read(const Instruction& instruction, const Value& address) {
  Value* written = instruction.operand_used_as(Use::written);
  const ir::Type* content = written ? instruction.subject : instruction.type;
  if (!content || content->has_pointers()) flow(written ? destination(written) : instruction.id, address, 1);
}

// Arithmetic on an address is followed within one expression, which is all that package unsafe allows.
void PointerFlow::add_forward(const Instruction& instruction, const Value& operand) {
  if (operand.constant()) return;
  const bool is_arithmetic = is_address_as_integer_[operand.id] || operand.type->is_address();
  if (is_arithmetic && instruction.type->is_scalar()) {
    edges.push_back({instruction.id, operand.id, 0});
    is_address_as_integer_[instruction.id] = !instruction.type->has_pointers();
  } else {
    flow(instruction.id, operand);
  }
}

Leak PointerFlow::leak_of(const Callees& callees, size_t parameter) const {
  const std::vector<Leak>& summary = summaries_[callees.id];
  return parameter < summary.size() ? summary[parameter] : Leak();
}

// What the closure's code does with its variables is settled here, so that calling it leaks nothing more.
void PointerFlow::add_closure(const Instruction& bind) {
  const ir::Function* code = bind.operand_used_as(Use::bound)->constant()->symbol->function();
  const Value& closure = *bind.operand_used_as(Use::enclosed);
  summaries_read.push_back(calls_.only(code).id);
  const Leak leak = leak_of(calls_.only(code), code->parameters.size() - 1);
  flow(bind.id, closure);
  flow(heap(), closure, std::min(leak.heap, leak.result));
  flow(hidden(), closure, leak.hidden);
}

void PointerFlow::add_call(const Instruction& call) {
  const Callees* callees = calls_.callees(call);
  if (callees) summaries_read.push_back(callees->id);
  const ir::Function* callee = call.callee();
  // The two ends of a //go:linkname need not agree about what is a pointer.
  const bool result_is_number =
      callee && !callee->is_foreign && callee->result->has_pointers() && !call.type->has_pointers();
  const std::span<Value* const> arguments = call.arguments();
  for (size_t i = 0; i + (call.subject ? 1 : 0) < arguments.size(); ++i) {
    const bool is_followed = callees && (!callee || callee->parameters[i]->type->has_pointers());
    const Leak leak = is_followed ? leak_of(*callees, i) : Leak{.heap = 0};
    flow(heap(), *arguments[i], leak.heap);
    flow(result_is_number ? heap() : call.id, *arguments[i], leak.result);
    flow(hidden(), *arguments[i], leak.hidden);
    if (!arguments[i]->type->has_pointers()) flow(heap(), *arguments[i]);
  }
}

EdgeIndex::EdgeIndex(const PointerFlow& flow, uint32_t PointerFlow::Edge::* end)
    : edges_(flow.edges.size()), starts_(flow.node_count() + 1) {
  for (const PointerFlow::Edge& edge : flow.edges) ++starts_[edge.*end];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const PointerFlow::Edge& edge : flow.edges) edges_[--starts_[edge.*end]] = edge;
}

}  // namespace vole::analysis
