#include "ir/builder.h"
#include "passes/passes.h"

namespace vole::passes {

void build_entry(ir::Program& program) {
  ir::Function* entry = program.add_function("vole_go_main", {}, program.types.nothing());
  entry->exported_as = entry->name;
  entry->is_live = true;
  ir::Builder builder(program, *entry);
  for (const ir::Initializer& step : program.initializers) builder.call(step.function, {});
  builder.call(program.main, {});
  builder.return_value(nullptr);

  program.initializers.clear();
  program.exports.push_back(entry);
  program.live_functions.push_back(entry);
}

}  // namespace vole::passes
