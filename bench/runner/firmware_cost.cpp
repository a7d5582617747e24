#include "firmware_cost.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include <sstream>

#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::bench {
namespace {

uint64_t flash_bytes(const std::string& elf) {
  std::istringstream table(output_of({"llvm-size-22", elf}));
  std::string heading;
  uint64_t text = 0;
  uint64_t data = 0;
  std::getline(table, heading) >> text >> data;
  return text + data;
}

std::map<uint64_t, std::string> functions_by_address(const std::string& elf) {
  std::map<uint64_t, std::string> functions = {{0, "?"}};
  std::istringstream table(output_of({"llvm-nm-22", "--defined-only", "--demangle", "--radix=d", elf}));
  uint64_t address = 0;
  char kind = 0;
  for (std::string name; std::getline(table >> address >> kind >> std::ws, name);) {
    if (kind == 't' || kind == 'T' || kind == 'W') functions[address & ~uint64_t{1}] = name;
  }
  return functions;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> path;
  if (const std::error_code failure = llvm::sys::fs::createUniqueDirectory("vole-bench", path))
    throw Error("cannot make a temporary folder: " + failure.message());
  path_ = path.str();
}

ScratchFolder::~ScratchFolder() { std::ignore = llvm::sys::fs::remove_directories(path_); }

std::string output_of(const std::vector<std::string>& command) {
  ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(command[0] + " failed:\n" + result.errors);
  return std::move(result.output);
}

FirmwareCost measure_firmware(const std::string& folder, const std::vector<std::string>& flags) {
  const ScratchFolder scratch;
  const std::string elf = scratch / "program.elf";
  std::vector<std::string> build = {VOLE_PROGRAM, "build", "-target=cortex-m-qemu", "-o", elf};
  append(build, flags);
  build.push_back(folder + "/main.go");
  output_of(build);

  const ProcessResult run =
      run_process({"qemu-system-arm", "-machine", "lm3s6965evb", "-semihosting", "-nographic", "-monitor",
                   "none", "-plugin", COUNT_PLUGIN, "-kernel", elf},
                  {.time_limit = std::chrono::minutes(5)});
  if (run.timed_out) throw Error(folder + " did not end");

  FirmwareCost cost{.flash = flash_bytes(elf), .console = run.output};
  const std::map<uint64_t, std::string> functions = functions_by_address(elf);
  std::istringstream lines(run.errors);
  for (std::string word; lines >> word;) {
    uint64_t address = 0;
    uint64_t times = 0;
    if (word != "executed" || !(lines >> address >> times)) continue;
    cost.instructions += times;
    cost.instructions_by_function[std::prev(functions.upper_bound(address))->second] += times;
  }
  if (cost.instructions == 0) throw Error("QEMU counted no instructions:\n" + run.errors);
  return cost;
}

}  // namespace vole::bench
