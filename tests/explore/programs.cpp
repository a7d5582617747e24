#include "programs.h"

#include <unistd.h>

#include <filesystem>
#include <set>

#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::explore {

const std::vector<Chip>& all_chips() {
  static const std::vector<Chip> chips{{"pico", "rp2040"}, {"pca10056", "nrf52840"}, {"bl602", "bl602"}};
  return chips;
}

const std::vector<Program>& all_programs() {
  static const std::vector<Program> programs{
      {.name = "go-threads", .folder = "go", .tags = "selects,handlers,threads"},
      {.name = "go-handlers", .folder = "go", .tags = "selects,handlers"},
      {.name = "go-alone", .folder = "go", .tags = "selects"},
      {.name = "go-no-select", .folder = "go"},
      {.name = "cpp-threads", .folder = "cpp"},
      {.name = "cpp-handlers", .folder = "cpp", .cflags = "-DEXPLORE_CORES=0"},
      {.name = "cpp-no-tasks", .folder = "cpp", .cflags = "-DEXPLORE_CORES=0 -DEXPLORE_NO_TASKS"},
      {.name = "freertos", .folder = "freertos", .cflags = "-DEXPLORE_CORES=1"},
      {.name = "faults", .folder = "faults", .is_faulty = true},
  };
  return programs;
}

std::string build_firmware(const std::string& vole, const Chip& chip, const Program& program) {
  namespace fs = std::filesystem;
  const fs::path root = FIRMWARE_FOLDER;
  const std::string output =
      fs::temp_directory_path() / ("vole-explore-" + std::to_string(getpid()) + ".elf");
  std::vector<std::string> command{vole, "build", "-target=" + chip.target, "-serial=none", "-o", output};
  // The checks of invariants read private members.
  append(command, {"-tags=" + program.tags, "-cflags=-fno-access-control " + program.cflags});
  if (program.folder == "go") {
    command.push_back(root / "go");
  } else {
    std::set<std::string> sources;  // Sorted, so that the firmware is the same on every computer.
    for (const fs::path& source : fs::directory_iterator(root / program.folder))
      if (source.extension() == ".cpp") sources.insert(source);
    command.insert(command.end(), sources.begin(), sources.end());
    command.push_back(root / "harness.cpp");
  }
  append(command, {root / "probe.cpp", root / "kernel_invariants.cpp", root / "heap_invariants.cpp"});
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error("the scenarios do not build:\n" + result.errors);
  std::string elf = read_file(output);
  fs::remove(output);
  return elf;
}

}  // namespace vole::explore
