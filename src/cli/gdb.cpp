#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "build/build.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "cli/run_flags.h"
#include "flash/flash.h"
#include "image/image.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::cli {
namespace {

// Runs a GDB server beside the debugger. It has no terminal, so typing and Ctrl-C reach only GDB.
class Server {
 public:
  explicit Server(const std::function<void()>& serve) : child_(start(serve)) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    kill(child_, SIGTERM);
    llvm::sys::RetryAfterSignal(-1, waitpid, child_, nullptr, 0);
  }

 private:
  static pid_t start(const std::function<void()>& serve) {
    const pid_t child = fork();
    if (child < 0) throw Error("cannot start the GDB server: " + llvm::sys::StrError());
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setsid();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    try {
      serve();
    } catch (const Error& error) {
      llvm::errs() << "error: " << error.what() << "\n";
    }
    _exit(0);
  }

  pid_t child_;
};

uint16_t free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const bool found = probe >= 0 && bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0;
  const std::string cause = llvm::sys::StrError();
  if (probe >= 0) close(probe);
  if (!found) throw Error("cannot find a port for GDB: " + cause);
  return ntohs(address.sin_port);
}

std::string find_gdb(const target::Target& target) {
  for (const std::string& name : target.gdb)
    if (llvm::sys::findProgramByName(name)) return name;
  if (target.gdb.empty()) throw Error("target " + target.name + " has no \"gdb\"");
  throw Error("cannot find " + llvm::join(target.gdb, " or ") + ": is it installed?");
}

Arguments probe_server(const target::Target& target, const std::string& programmer, uint16_t port) {
  Arguments command = flash::openocd_command(target, programmer);
  append(command, {"-c", "bindto 127.0.0.1", "-c", "gdb_port " + std::to_string(port), "-c",
                   "telnet_port disabled", "-c", "tcl_port disabled"});
  find_program(command.front());
  return command;
}

// In such a build the kernel lists its goroutines, and has its own types described.
std::string build_for_debugger(build::Options options) {
  if (!options.debug_info) throw Error("a debugger needs what -no-debug leaves out");
  append(options.target.cflags, {"-g", "-DVOLE_DEBUGGER"});
  return build::build_program(options);
}

Arguments gdb_command_line(const std::string& gdb, const std::string& elf_path, const Arguments& commands) {
  // The firmware's own sources are named from the data folder.
  Arguments line = {gdb, "-q", "-d", data_root()};
  for (const char* script : {"values.py", "goroutines.py"})
    append(line, {"-x", data_path("firmware/debug/") + script});
  for (const std::string& command : commands) append(line, {"-ex", command});
  line.push_back(elf_path);
  return line;
}

}  // namespace

int gdb_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  RunFlags run_flags(flags);
  std::string programmer;
  Arguments user_commands;
  bool batch = false;
  flags.add("programmer", "NAME", "use a board through a probe: openocd, or one of OpenOCD's interfaces",
            programmer);
  flags.add("ex", "COMMAND", "a command for GDB, once it is connected",
            [&](const std::string& command) { user_commands.push_back(command); });
  flags.add_switch("batch", "end after the -ex commands", batch);
  Arguments with_default = {"-opt=0"};
  append(with_default, arguments);
  build::Options options = build_flags.options(flags.parse(with_default));
  const target::Target& target = options.target;

  if (!programmer.empty() && run_flags.asks_for_simulator())
    throw Error("-programmer means a real board, and other flags here ask for the simulator");
  const std::string gdb = find_gdb(target);
  const uint16_t port = run_flags.gdb_port() != 0 ? run_flags.gdb_port() : free_port();
  const Arguments probe = programmer.empty() ? Arguments{} : probe_server(target, programmer, port);
  if (probe.empty()) run_flags.prepare(options);
  const bool is_built = options.inputs.size() == 1 && image::format_of(options.inputs[0]);
  const std::string elf = is_built ? read_file(options.inputs[0]) : build_for_debugger(options);
  if (is_built) image::read_elf(elf, options.inputs[0]);

  llvm::SmallString<128> path;
  if (const std::error_code failure = llvm::sys::fs::createTemporaryFile("vole", "elf", path))
    throw Error("cannot make a temporary file: " + failure.message());
  const llvm::FileRemover remover(path);
  write_file(std::string(path), elf);

  const Server server([&] {
    if (probe.empty()) return run_flags.serve_debugger(target, elf, port);
    if (const int status = run_process(probe, {.share_console = true, .share_errors = true}).status;
        status != 0)
      throw Error(probe.front() + " failed with status " + std::to_string(status));
  });
  const std::string address = "127.0.0.1:" + std::to_string(port);
  Arguments commands = {(probe.empty() ? "target remote " : "target extended-remote ") + address};
  // A file that is already built may be what the board is running, and its state the thing to look at.
  if (!probe.empty() && !is_built) append(commands, {"monitor reset halt", "load", "monitor reset halt"});
  append(commands, user_commands);
  Arguments line = gdb_command_line(gdb, std::string(path), commands);
  if (batch) line.emplace_back("-batch");
  // Unlike an ignored signal, one with a handler is back to normal in GDB.
  std::ignore = std::signal(SIGINT, [](int /*number*/) {});
  return run_process(line, {.share_console = true, .share_errors = true}).status;
}

}  // namespace vole::cli
