// Runs firmware on a simulated board. docs/simulator.md says what is modelled.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/options.h"

namespace vole::sim {

class Machine;

// "rp2040", "nrf52840", "bl602", and the boards of QEMU that the test targets use.
std::vector<std::string> machine_names();

// Both give the firmware's exit status, or 0 when Options::duration is up. They throw Error if the firmware
// is not for the machine, or if it does what silicon would not forgive.

// Runs an ELF, UF2, HEX or binary file.
int simulate_file(const std::string& machine, const std::string& path, const Options& options);
// Runs the bytes of an ELF file, which messages call `name`.
int simulate_elf(const std::string& machine, const std::string& elf, const std::string& name,
                 const Options& options);

// Makes a machine and puts an ELF file into it, for a caller that runs it in its own way. `options` must
// outlive it. Throws Error.
std::unique_ptr<Machine> load_machine(const std::string& machine, const std::string& elf,
                                      const std::string& name, const Options& options);

}  // namespace vole::sim
