#include "sim/harness.h"

#include "sim/core/bus.h"
#include "sim/simulator.h"
#include "support/error.h"
#include "support/process.h"

namespace vole::sim {

std::string assemble(const std::string& source, std::vector<std::string> target_flags, uint32_t address) {
  const MemoryFile input(source);
  const MemoryFile script("SECTIONS { .text " + hex(address) + " : { start = .; *(.text) } } ENTRY(start)");
  std::vector<std::string> command = std::move(target_flags);
  command.insert(command.begin(), "clang-22");
  command.insert(command.end(), {"-g", "-nostdlib", "-fuse-ld=lld", "-T", script.path(), "-x", "assembler",
                                 input.path(), "-o", "-"});
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(result.errors.substr(0, 2000));
  return result.output;
}

Outcome run_elf(const std::string& machine, const std::string& elf, Options options) {
  Outcome outcome;
  options.console_output = [&](std::string_view text) { outcome.console += text; };
  if (!options.report) options.report = [&](std::string_view text) { outcome.report += text; };
  try {
    outcome.status = simulate_elf(machine, elf, "test.elf", options);
  } catch (const Error& error) {
    outcome.error = error.what();
  }
  return outcome;
}

}  // namespace vole::sim
