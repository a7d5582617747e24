// Works backwards from each write to the pointers that it may go through, across calls. Pointers are followed
// through values, a function's own allocations and the program's initial data. One that is stored anywhere
// else, or becomes a number, or is given to unsafe code or to C, is lost: it and all behind it count as
// written.
#include "analysis/write_flow.h"

#include <unordered_map>

namespace vole::analysis {
namespace {

using ir::Function;
using ir::Instruction;
using ir::Op;
using ir::Use;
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
  WriteFlow(const ir::Program& program, const CallGraph& calls) : program_(program), calls_(calls) {
    for (const ir::Global* global : program.live_globals) symbol_node(global);
    for (const Function* function : program.live_functions) {
      symbol_node(function);
      nodes_.resize(nodes_.size() + function->value_count);
    }
    for (const Callees& callees : calls.all()) add_callees(callees);
  }

  std::unordered_set<const ir::Global*> run() {
    for (const ir::Global* global : program_.live_globals) add(*global);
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

  // All calls that may enter the same functions share one node for the result and one for each argument.
  void add_callees(const Callees& callees) {
    const uint32_t result = callees_.emplace_back(nodes_.size());
    size_t most_parameters = 0;
    for (const Function* callee : callees.functions)
      most_parameters = std::max(most_parameters, callee->parameters.size());
    nodes_.resize(nodes_.size() + 1 + most_parameters);
    for (const Function* callee : callees.functions) {
      link(result, symbol_node(callee));
      for (uint32_t i = 0; i < callee->parameters.size(); ++i) {
        const uint32_t argument = result + 1 + i;
        const uint32_t parameter = node_in(callee, callee->parameters[i]);
        if (callee->is_foreign) {
          callee->only_reads_bytes(i) ? link(symbol_node(callee), argument) : use(argument, lost);
        } else if (parameter == nothing) {
          use(argument, lost);  // If it is an address, it has become a number.
        } else {
          link(parameter, argument);
        }
      }
    }
  }

  // A closure is the last argument of the code that it starts with.
  void add_closure(uint32_t closure, const Function& code) {
    link(node_in(&code, code.parameters.back()), closure);
  }

  void add(const ir::Global& global) {
    const uint32_t own = symbol_node(&global);
    if (global.is_foreign || global.is_exposed || !global.section.empty()) use(own, lost);
    for (const auto& [offset, pointee] : global.data.pointers) {
      link(own, symbol_node(pointee.symbol), Link::holds);
      const Function* code = pointee.symbol->function();
      if (!code) continue;
      use(symbol_node(code), lost);
      if (offset == 0 && code->closure_type) add_closure(own, *code);
    }
  }

  // Code whose address is kept may be called from anywhere, and an address that is an integer may go
  // anywhere.
  void lose_if_kept(Value* operand) {
    const ir::Constant* constant = operand->constant();
    if (constant && constant->symbol && (constant->symbol->is_function || !operand->type->has_pointers()))
      use(node(operand), lost);
    if (const Instruction* method = ir::made_by(operand, Op::method)) {
      for (const Function* target : program_.dispatch.at(method->selector->untagged).targets)
        use(symbol_node(target), lost);
    }
  }

  void add(const Instruction& instruction) {
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      Value* operand = instruction.operands[i];
      const Use how = instruction.use(i);
      if (how != Use::called && how != Use::named) lose_if_kept(operand);
      switch (how) {
        case Use::updated: use(node(operand), written); [[fallthrough]];
        case Use::read: add_read(instruction, operand); break;
        case Use::written: use(node(operand), written); break;
        case Use::stored: add_store(instruction.written_address(), operand); break;
        case Use::enclosed:
          add_closure(node(operand),
                      *instruction.operand_used_as(Use::bound)->constant()->symbol->function());
          [[fallthrough]];
        case Use::forwarded:
        case Use::hidden:
          if (operand->type->is_address() && !instruction.type->has_pointers()) use(node(operand), lost);
          link(node(&instruction), node(operand));
          break;
        case Use::called: add_call(instruction); break;
        case Use::returned: link(symbol_node(function_), node(operand)); break;
        case Use::exposed:
        case Use::reinterpreted:
        case Use::surrendered: use(node(operand), lost); break;
        case Use::pinned:
          // The runtime is about to take it where it cannot be followed, such as to another goroutine.
          use(node(operand), lost);
          break;
        case Use::argument:  // These two are dealt with along with the code and the closure.
        case Use::bound:
        case Use::inspected:
        case Use::named:
        case Use::kept:
        case Use::released: break;
      }
    }
  }

  void add_read(const Instruction& instruction, Value* address) {
    if (instruction.operand_used_as(Use::written)) {
      if (!instruction.subject || instruction.subject->has_pointers()) use(node(address), written_beyond);
      return;
    }
    link(node(&instruction), node(address), Link::loaded_from);
    // What is read as volatile or atomic is expected to change. And compiled code reads a word of its own as
    // a number, for a map's key or to take a value out of an interface.
    const Instruction* own = ir::made_by(address, Op::alloc);
    if (instruction.may_change_memory() ||
        (own && own->subject->has_pointers() && !instruction.type->has_pointers()))
      use(node(address), lost);
  }

  void add_store(Value* address, const Value* value) {
    if (const Instruction* allocation = ir::made_by(ir::base_of(address), Op::alloc)) {
      link(node(allocation), node(value), Link::holds);
    } else {
      use(node(value), lost);
    }
  }

  void add_call(const Instruction& call) {
    const Callees* callees = calls_.callees(call);
    const std::span<Value* const> arguments = call.arguments();
    if (callees && callees->functions.empty()) return;
    const uint32_t result = callees ? callees_[callees->id] : nothing;
    // What a func value's code does with its closure was settled where the two were bound.
    for (uint32_t i = 0; i + (call.subject ? 1 : 0) < arguments.size(); ++i) {
      if (callees) {
        link(result + 1 + i, node(arguments[i]));
      } else {
        use(node(arguments[i]), lost);
      }
    }
    link(node(&call), result);
    if (call.callee() && call.callee()->result->has_pointers() && !call.type->has_pointers())
      use(result, lost);
  }

  const ir::Program& program_;
  const CallGraph& calls_;
  const Function* function_ = nullptr;
  std::vector<Node> nodes_{1};
  std::unordered_map<const ir::Symbol*, uint32_t> symbols_;
  std::vector<uint32_t> callees_;  // The first node of each.
  std::vector<uint32_t> pending_;
};

}  // namespace

std::unordered_set<const ir::Global*> globals_open_to_writes(const ir::Program& program,
                                                             const CallGraph& calls) {
  return WriteFlow(program, calls).run();
}

}  // namespace vole::analysis
