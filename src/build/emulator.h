#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "target/target.h"

namespace vole::build {

struct EmulatorOptions {
  // Keeps to the wall clock, where the target's command would skip the time that the firmware sleeps.
  bool real_time = false;
  std::optional<std::chrono::nanoseconds> time_limit;  // On the wall clock; implies real_time.
  std::vector<std::string> more_arguments;
};

// The target's emulator command, for an ELF file at that path.
std::vector<std::string> emulator_command(const target::Target& target, const std::string& path,
                                          const EmulatorOptions& options);

// Runs the firmware with its console on our standard input and output, and returns its exit status.
// Throws Error if the emulator itself fails.
int run_in_emulator(const target::Target& target, const std::string& elf,
                    const EmulatorOptions& options = {});

}  // namespace vole::build
