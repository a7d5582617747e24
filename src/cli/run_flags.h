#pragma once

#include <string>

#include "build/emulator.h"
#include "build/options.h"
#include "cli/flags.h"
#include "sim/options.h"

namespace vole::cli {

// The flags of every command that runs firmware, and the choice between the target's emulator and the
// simulator. The console is on our standard input and output. Failures are thrown as Error.
class RunFlags {
 public:
  explicit RunFlags(Flags& flags);
  RunFlags(const RunFlags&) = delete;
  RunFlags& operator=(const RunFlags&) = delete;

  // Call after parsing and before building, to suit the build to what will run it.
  void prepare(build::Options& options) const;
  // Both give the firmware's exit status.
  int run_program(const target::Target& target, const std::string& elf) const;
  int run_image(const target::Target& target, const std::string& path) const;
  // Runs the program under the control of a GDB that is to connect to this port of 127.0.0.1.
  void serve_debugger(const target::Target& target, const std::string& elf, uint16_t port);

  bool asks_for_simulator() const;
  uint16_t gdb_port() const { return simulation_.gdb_port.value_or(0); }

 private:
  void add_simulator_flag(Flags& flags, const std::string& name, const std::string& placeholder,
                          const std::string& help, const std::function<void(const std::string&)>& take);
  bool uses_simulator(const target::Target& target) const;
  int run_elf(const target::Target& target, const std::string& elf, const std::string& name) const;
  int simulate(const std::string& elf, const std::function<int(const sim::Options&)>& run) const;

  sim::Options simulation_;
  build::EmulatorOptions emulation_;
  bool simulate_ = false;
};

}  // namespace vole::cli
