// The commands that let Go's own tools see packages as a target does.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "build/cache.h"
#include "build/editor_goroot.h"
#include "build/go_program.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "load/goroot.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::cli {
namespace {

using Variables = std::map<std::string, std::string>;

Variables settings_for_go(const build::Options& options) {
  return {{"GOROOT", build::make_editor_goroot(options)},
          {"GOOS", options.target.goos},
          {"GOARCH", options.target.goarch},
          {"GOTOOLCHAIN", "local"},
          {"GOFLAGS", "-tags=" + llvm::join(build::build_tags(options), ",")}};
}

}  // namespace

int env_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  const Arguments wanted = flags.parse(arguments);
  Variables variables;
  if (!build_flags.target().empty()) variables = settings_for_go(build_flags.options({}));
  variables["VOLE_CACHE"] = build::cache_folder();
  variables["VOLE_GOROOT"] = load::find_upstream_goroot();

  for (const std::string& name : wanted) {
    if (!variables.contains(name)) {
      throw Error("there is no variable " + name + (build_flags.target().empty() ? " without -target" : "") +
                  "; `vole env` lists them");
    }
    llvm::outs() << variables[name] << "\n";
  }
  if (!wanted.empty()) return 0;
  for (const auto& [name, value] : variables)
    llvm::outs() << name << "='" << replace_all(value, "'", "'\\''") << "'\n";
  return 0;
}

int list_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  Arguments passed_on;
  for (const std::string name : {"deps", "e", "json", "test"}) {
    flags.add(name, "", "as for `go list`",
              [&, name](const std::string& value) { passed_on.push_back("-" + name + "=" + value); });
  }
  flags.add("f", "TEMPLATE", "as for `go list`",
            [&](const std::string& text) { passed_on.push_back("-f=" + text); });
  const Arguments packages = flags.parse(arguments);

  Arguments command = {"env"};
  for (const auto& [name, value] : settings_for_go(build_flags.options({})))
    command.push_back(name + "=" + value);
  append(command, {load::find_upstream_goroot() + "/bin/go", "list"});
  append(command, passed_on);
  command.emplace_back("--");
  append(command, packages);
  return run_process(command, {.share_console = true, .share_errors = true}).status;
}

}  // namespace vole::cli
