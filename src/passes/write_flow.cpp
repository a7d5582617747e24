// Works backwards from each write to the pointers that it may go through, across calls. Pointers are followed
// through a function's own allocations. One that is stored anywhere else, or given to unsafe code, to C or to
// a func value, is lost: it and all behind it count as written.
#include "passes/write_flow.h"

#include <unordered_map>

namespace vole::passes {
namespace {

using ir::Function;
using ir::Instruction;
using ir::Op;
using ir::Value;

// What may happen to the memory that a value points to, or to a global.
using Uses = uint8_t;
constexpr Uses written = 1;
constexpr Uses written_beyond = 2;  // Through the pointers in it.
constexpr Uses lost = written | written_beyond;

// How the uses of one node count for the node that it came from.
enum class Link : uint8_t { same, loaded_from, holds };

Uses carried(Uses uses, Link link) {
  if (link == Link::same) return uses;
  if (link == Link::loaded_from) return written_beyond;
  return (uses & written_beyond) != 0 ? lost : 0;
}

class WriteFlow {
 public:
  explicit WriteFlow(const ir::Program& program) : program_(program) {
    for (const ir::Global* global : program.live_globals) symbol_node(global);
    for (const Function* function : program.live_functions) {
      symbol_node(function);
      nodes_.resize(nodes_.size() + function->value_count);
    }
  }

  std::unordered_set<const ir::Global*> run() {
    for (const ir::Global* global : program_.live_globals) {
      if (global->is_foreign || !global->section.empty()) use(symbol_node(global), lost);
      for (const auto& [offset, pointee] : global->data.pointers) {
        if (!pointee.symbol) continue;
        link(symbol_node(global), symbol_node(pointee.symbol), Link::holds);
        if (pointee.symbol->is_function) use(symbol_node(pointee.symbol), lost);
      }
    }
    for (const Function* function : program_.live_functions) {
      function_ = function;
      if (!function->exported_as.empty()) use(symbol_node(function), lost);
      for (const ir::Block* block : function->blocks) {
        for (Instruction* instruction : block->instructions) add(*instruction);
      }
    }
    while (!pending_.empty()) {
      const uint32_t node = pending_.back();
      pending_.pop_back();
      for (const auto& [source, link] : nodes_[node].sources) use(source, carried(nodes_[node].uses, link));
    }
    std::unordered_set<const ir::Global*> open;
    for (const ir::Global* global : program_.live_globals) {
      if ((nodes_[symbol_node(global)].uses & written) != 0) open.insert(global);
    }
    return open;
  }

 private:
  struct Node {
    Uses uses = 0;
    std::vector<std::pair<uint32_t, Link>> sources;
  };
  static constexpr uint32_t nothing = 0;

  // A function's node stands for its result, and is followed by those of its values.
  uint32_t symbol_node(const ir::Symbol* symbol) {
    const auto [entry, is_new] = symbols_.try_emplace(symbol, nodes_.size());
    if (is_new) nodes_.emplace_back();
    return entry->second;
  }

  uint32_t node_in(const Function* function, const Value* value) {
    if (const ir::Constant* constant = value->constant())
      return constant->symbol ? symbol_node(constant->symbol) : nothing;
    return value->type->has_pointers() ? symbol_node(function) + 1 + value->id : nothing;
  }
  uint32_t node(const Value* value) { return node_in(function_, value); }

  void use(uint32_t node, Uses uses) {
    if (node == nothing || (nodes_[node].uses | uses) == nodes_[node].uses) return;
    nodes_[node].uses |= uses;
    pending_.push_back(node);
  }

  void link(uint32_t from, uint32_t source, Link how = Link::same) {
    if (from != nothing && source != nothing) nodes_[from].sources.emplace_back(source, how);
  }

  void lose_operands(const Instruction& instruction) {
    for (const Value* operand : instruction.operands) use(node(operand), lost);
  }

  static const Instruction* allocation_under(const Value* address) {
    const Instruction* step = address->instruction();
    while (step && (step->op == Op::field || step->op == Op::element))
      step = step->operands[0]->instruction();
    return step && step->op == Op::alloc ? step : nullptr;
  }

  static bool reads_pointer_as_number(const Instruction& load) {
    const Instruction* whole = ir::made_by(load.operands[0], Op::alloc);
    return whole && whole->subject->has_pointers() && !load.type->has_pointers();
  }

  // Code whose address is kept may be called from anywhere, and an address that is an integer may go
  // anywhere.
  void lose_kept_addresses(const Instruction& instruction) {
    const size_t callee = instruction.op == Op::call ? 0 : instruction.op == Op::check ? 1 : SIZE_MAX;
    for (size_t i = 0; i < instruction.operands.size() && instruction.op != Op::reached; ++i) {
      if (i == callee) continue;
      Value* operand = instruction.operands[i];
      const ir::Constant* constant = operand->constant();
      if (constant && constant->symbol && (constant->symbol->is_function || !operand->type->has_pointers()))
        use(node(operand), lost);
      if (const Instruction* method = ir::made_by(operand, Op::method)) {
        for (const Function* target : program_.dispatch.at(method->selector).targets)
          use(symbol_node(target), lost);
      }
    }
  }

  void add(Instruction& instruction) {
    const std::vector<Value*>& operands = instruction.operands;
    lose_kept_addresses(instruction);
    switch (instruction.op) {
      case Op::load:
        link(node(&instruction), node(operands[0]), Link::loaded_from);
        if (instruction.is_volatile || reads_pointer_as_number(instruction)) lose_operands(instruction);
        break;
      case Op::store:
        use(node(operands[0]), written);
        if (const Instruction* allocation = allocation_under(operands[0])) {
          link(node(allocation), node(operands[1]), Link::holds);
        } else {
          use(node(operands[1]), lost);
        }
        break;
      case Op::move:
        use(node(operands[0]), written);
        if (!instruction.subject || instruction.subject->has_pointers())
          use(node(operands[1]), written_beyond);
        break;
      case Op::clear: use(node(operands[0]), written); break;
      case Op::retype:
        if (instruction.subject || !instruction.type->has_pointers()) lose_operands(instruction);
        [[fallthrough]];
      case Op::field:
      case Op::element:
      case Op::offset:
      case Op::extract:
      case Op::compose:
      case Op::choose:
      case Op::hide:
        for (const Value* operand : operands) link(node(&instruction), node(operand));
        break;
      case Op::convert:
        if (!instruction.type->has_pointers()) lose_operands(instruction);
        link(node(&instruction), node(operands[0]));
        break;
      case Op::call: add_call(instruction, 1); break;
      case Op::check: add_call(instruction, 2); break;
      case Op::return_:
        if (!operands.empty()) link(symbol_node(function_), node(operands[0]));
        break;
      case Op::equal:
      case Op::not_equal:
      case Op::method:
      case Op::is_type:
      case Op::implements:
      case Op::reached:
      case Op::escape: break;
      default: lose_operands(instruction);
    }
  }

  void add_call(const Instruction& call, size_t first_argument) {
    if (const Instruction* method = ir::made_by(call.operands[first_argument - 1], Op::method)) {
      for (const Function* target : program_.dispatch.at(method->selector).targets)
        add_call_to(target, call, first_argument);
    } else {
      add_call_to(call.callee(), call, first_argument);
    }
  }

  void add_call_to(const Function* callee, const Instruction& call, size_t first_argument) {
    const bool is_known =
        callee && !callee->is_foreign && callee->parameters.size() + first_argument == call.operands.size();
    for (size_t i = first_argument; i < call.operands.size(); ++i) {
      const uint32_t parameter = is_known ? node_in(callee, callee->parameters[i - first_argument]) : nothing;
      link(parameter, node(call.operands[i]));
      if (parameter == nothing) use(node(call.operands[i]), lost);
    }
    if (!callee) return;
    link(node(&call), symbol_node(callee));
    if (!is_known || (callee->result->has_pointers() && !call.type->has_pointers()))
      use(symbol_node(callee), lost);
  }

  const ir::Program& program_;
  const Function* function_ = nullptr;
  std::vector<Node> nodes_{1};
  std::unordered_map<const ir::Symbol*, uint32_t> symbols_;
  std::vector<uint32_t> pending_;
};

}  // namespace

std::unordered_set<const ir::Global*> globals_open_to_writes(const ir::Program& program) {
  return WriteFlow(program).run();
}

}  // namespace vole::passes
