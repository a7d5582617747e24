#include "cli/commands.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <array>

#include "build/options.h"
#include "cli/memory_limit.h"
#include "support/text.h"

namespace vole::cli {
namespace {

struct Command {
  const char* name;
  const char* operands;
  const char* summary;
  int (*run)(Flags&, const Arguments&);
};

constexpr auto commands = std::to_array<Command>({
    {"backtrace", "file.elf [log]", "Turn the trace in a console's log into a backtrace", backtrace_command},
    {"build", "[package | files]", "Compile Go, C, C++ and assembly into firmware", build_command},
    {"check", "[package | files]", "Report a program's errors without building it", check_command},
    {"clean", "", "Empty the cache", clean_command},
    {"env", "[variables]", "Print the settings that Go's tools need for a target", env_command},
    {"flash", "[package | files]", "Build a program and put it on a board", flash_command},
    {"gdb", "[package | files | file.elf]", "Build a program and debug it", gdb_command},
    {"info", "[target]", "Print a target's build tags and a GOROOT, for editors", info_command},
    {"list", "[packages]", "Run `go list` as a target sees packages", list_command},
    {"monitor", "[file.elf]", "Show a board's console", monitor_command},
    {"partitions", "table", "List or write a BL602 partition table, or all of its flash", partitions_command},
    {"ports", "", "List the USB serial ports, and the boards that they may be", ports_command},
    {"rom", "[package | files]", "Build a library that programs share from ROM", rom_command},
    {"run", "[package | files | image]", "Build a program and run it on an emulated board", run_command},
    {"svd", "file.svd", "Turn a vendor's SVD file into a register table", svd_command},
    {"targets", "", "List the targets", targets_command},
    {"test", "[packages | files]", "Run the tests of Go packages on an emulated board", test_command},
    {"version", "", "Print the version", version_command},
});

void show_commands(llvm::raw_ostream& out) {
  out << "Vole turns Go, C and C++ into firmware for microcontrollers.\n\nusage: vole <command> [flags] "
         "[operands]\n\n";
  for (const Command& command : commands)
    out << "  " << llvm::left_justify(command.name, 12) << command.summary << "\n";
  out << "\n`vole <command> -help` lists a command's flags.\n";
}

int run_named(const std::string& name, const Arguments& arguments) {
  if (name == "help" || name == "-help" || name == "--help" || name == "-h") {
    if (!arguments.empty() && arguments[0] != "-help") return run_named(arguments[0], {"-help"});
    show_commands(llvm::outs());
    return 0;
  }
  Arguments names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (name != command.name) continue;
    Flags flags(command.name, command.operands, command.summary);
    return command.run(flags, arguments);
  }
  std::string hint = suggestion(name, names);
  throw Error("unknown command \"" + name + "\"" + (hint.empty() ? "; `vole help` lists them" : hint));
}

}  // namespace

int dispatch(const Arguments& arguments) {
  if (arguments.empty()) {
    show_commands(llvm::errs());
    return 1;
  }
  try {
    watch_memory();
    return run_named(arguments[0], {arguments.begin() + 1, arguments.end()});
  } catch (const HelpShown&) {
    return 0;
  } catch (const build::SourceErrors& errors) {
    llvm::errs() << errors.what();
  } catch (const Error& error) {
    llvm::errs() << "error: " << error.what() << "\n";
  }
  return 1;
}

}  // namespace vole::cli
