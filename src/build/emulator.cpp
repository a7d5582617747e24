#include "build/emulator.h"

#include <llvm/ADT/StringExtras.h>

#include "support/error.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::build {
namespace {

// QEMU's own failures start with its name. The rest of its standard error is remarks about device models.
std::string find_failure(llvm::StringRef errors, const std::string& program) {
  for (llvm::StringRef line : llvm::split(errors, '\n')) {
    bool own = line.starts_with(program + ":") || line.starts_with("qemu:");
    if (own && !line.contains("warning:") && !line.contains("terminating on signal")) return line.str();
  }
  return {};
}

}  // namespace

std::vector<std::string> emulator_command(const target::Target& target, const std::string& path,
                                          const EmulatorOptions& options) {
  std::vector<std::string> command = split_command(target.emulator);
  if (command.empty()) throw Error("target " + target.name + " has no emulator or simulator");
  // TinyGo's older targets leave the file out, and expect it last.
  if (target.emulator.find("{}") == std::string::npos) command.emplace_back("{}");
  for (std::string& word : command) {
    if (options.real_time || options.time_limit) word = replace_all(word, ",sleep=off", ",sleep=on");
    word = replace_all(replace_all(word, "{root}", data_root()), "{}", path);
  }
  append(command, options.more_arguments);
  return command;
}

int run_in_emulator(const target::Target& target, const std::string& elf, const EmulatorOptions& options) {
  MemoryFile file(elf);
  std::vector<std::string> command = emulator_command(target, file.path(), options);
  std::string program = file_name(command[0]);
  ProcessResult result = run_process(command, {.share_console = true,
                                               .share_errors = !program.starts_with("qemu"),
                                               .time_limit = options.time_limit});
  if (result.timed_out) return 0;
  std::string failure = find_failure(result.errors, program);
  if (result.status != 0 && !failure.empty()) throw Error("the emulator stopped: " + failure);
  return result.status;
}

}  // namespace vole::build
