#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "build/editor_goroot.h"
#include "build/go_program.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "load/goroot.h"

namespace vole::cli {

// Editors' plug-ins read these labels and keys, which are TinyGo's.
int info_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  bool as_json = false;
  flags.add_switch("json", "print JSON", as_json);
  Arguments operands = flags.parse(arguments);
  if (operands.size() > 1) throw Error("vole info takes one target");
  if (operands.size() == 1) flags.parse({"-target", operands[0]});
  build::Options options = build_flags.options({});
  const target::Target& target = options.target;
  std::vector<std::string> tags = build::build_tags(options);
  std::string goroot = build::make_editor_goroot(options);
  std::string upstream = load::find_upstream_goroot();

  if (as_json) {
    llvm::json::Object facts{{"llvm_triple", target.llvm_target},
                             {"goos", target.goos},
                             {"goarch", target.goarch},
                             {"build_tags", tags},
                             {"garbage_collector", "precise"},
                             {"scheduler", "tasks"},
                             {"goroot", goroot},
                             {"upstream_goroot", upstream}};
    llvm::outs() << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(facts)));
    return 0;
  }
  auto show = [](const char* label, const std::string& value) {
    llvm::outs() << llvm::formatv("{0,-18} {1}\n", label, value);
  };
  show("LLVM triple:", target.llvm_target);
  show("GOOS:", target.goos);
  show("GOARCH:", target.goarch);
  show("build tags:", llvm::join(tags, " "));
  show("garbage collector:", "precise");
  show("scheduler:", "tasks");
  show("cached GOROOT:", goroot);
  llvm::outs() << "upstream GOROOT: " << upstream << "\n";
  return 0;
}

}  // namespace vole::cli
