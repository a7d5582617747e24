#include "support/process.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/error.h"
#include "support/files.h"

namespace vole {
namespace {

using Clock = std::chrono::steady_clock;

// Returns whether the child had to be stopped.
bool wait_for(pid_t child, std::optional<std::chrono::nanoseconds> limit, int& status) {
  if (limit) {
    for (auto deadline = Clock::now() + *limit; Clock::now() < deadline;) {
      if (waitpid(child, &status, WNOHANG) == child) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    kill(child, SIGTERM);
  }
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return limit.has_value();
}

}  // namespace

MemoryFile::MemoryFile(std::string_view content) : descriptor_(memfd_create("vole", 0)) {
  if (descriptor_ < 0) throw Error("cannot make a file in memory: " + llvm::sys::StrError());
  llvm::raw_fd_ostream(descriptor_, /*shouldClose=*/false) << content;
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
std::string MemoryFile::read() const { return read_file(path()); }

std::string find_program(const std::string& name) {
  auto path = llvm::sys::findProgramByName(name);
  if (!path || !llvm::sys::fs::can_execute(*path))
    throw Error("cannot find the program " + name + ": is it installed?");
  return *path;
}

// LLVM's own launcher cannot tie a child's life to ours.
ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
  std::string program = find_program(command.at(0));
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  MemoryFile output;
  MemoryFile errors;

  pid_t parent = getpid();
  pid_t child = fork();
  if (child < 0) throw Error("cannot start " + command[0] + ": " + llvm::sys::StrError());
  if (child == 0) {
    // SIGTERM lets an emulator put the terminal back as it found it.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (!options.share_console) {
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
      dup2(output.descriptor(), STDOUT_FILENO);
    }
    if (!options.share_errors) dup2(errors.descriptor(), STDERR_FILENO);
    if (getppid() == parent) execv(program.c_str(), arguments.data());
    _exit(127);
  }

  int status = 0;
  bool timed_out = wait_for(child, options.time_limit, status);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), timed_out, output.read(),
          errors.read()};
}

}  // namespace vole
