#include "analysis/call_graph.h"

namespace vole::analysis {

using ir::Op;

CallGraph::CallGraph(ir::Program& program) : types_(program.types) {
  for (const ir::Function* function : program.live_functions) {
    callees_for(function).functions = {function};
    if (function->closure_type)
      callees_for(types_.essence(function->closure_type)).functions.push_back(function);
    for (const ir::Block* block : function->blocks) {
      for (const ir::Instruction* instruction : block->instructions) {
        find_casts(*instruction);
        if (instruction->op == Op::call && instruction->subject)
          callees_for(types_.essence(instruction->subject));
      }
    }
  }
  for (const ir::Type* type : program.unsafe_types) distrust_funcs_in(type);
  for (const auto& [selector, dispatch] : program.dispatch)
    callees_for(selector).functions.assign(dispatch.targets.begin(), dispatch.targets.end());
}

Callees& CallGraph::callees_for(const void* key) {
  Callees*& callees = known_[key];
  if (!callees) callees = &all_.emplace_back(all_.size());
  return *callees;
}

void CallGraph::find_casts(const ir::Instruction& instruction) {
  // A func value of another type may be read through a cast, or stored through it.
  if (instruction.op == Op::expose || instruction.op == Op::reinterpret)
    distrust_funcs_in(instruction.subject);
  // The two ends of a //go:linkname need not agree about types.
  const ir::Function* callee = instruction.callee();
  if (!callee) return;
  const auto compare = [&](const ir::Type* given, const ir::Type* taken) {
    if (given->is(ir::Kind::func) && types_.essence(given) != types_.essence(taken) &&
        taken->is(ir::Kind::func))
      distrust_funcs_in(taken);
  };
  for (size_t i = 0; i < callee->parameters.size(); ++i)
    compare(instruction.arguments()[i]->type, callee->parameters[i]->type);
  compare(callee->result, instruction.type);
}

void CallGraph::distrust_funcs_in(const ir::Type* type) {
  if (!type || !distrusted_.insert(types_.essence(type)).second) return;
  distrust_funcs_in(type->element);
  distrust_funcs_in(type->key);
  for (const ir::Field& field : type->fields) distrust_funcs_in(field.type);
  for (const ir::Type* parameter : type->parameters) distrust_funcs_in(parameter);
  for (const ir::Type* result : type->results) distrust_funcs_in(result);
}

const Callees* CallGraph::callees(const ir::Instruction& call) const {
  if (const ir::Function* callee = call.callee()) return known_.at(callee);
  if (const ir::Instruction* method = ir::made_by(call.code(), Op::method))
    return known_.at(method->selector->untagged);
  if (!call.subject) return nullptr;
  const ir::Type* essence = types_.essence(call.subject);
  return distrusted_.contains(essence) ? nullptr : known_.at(essence);
}

}  // namespace vole::analysis
