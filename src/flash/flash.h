// Puts firmware on a board: through its bootloader's drive, OpenOCD, or the target's own command.
#pragma once

#include <functional>
#include <string>

#include "flash/waiting.h"
#include "target/target.h"

namespace vole::flash {

struct Options {
  // "msd", "command", "openocd" or one of OpenOCD's interfaces. Empty for the target's.
  std::string programmer;
  std::string port;
  std::string volume;  // Where the bootloader's drive is mounted. Empty to look for it.
  std::chrono::nanoseconds patience = usual_patience;  // For the drive to appear.
};

// The firmware in the format that a file name's extension asks for.
using Encoder = std::function<std::string(const std::string& file_name)>;

// Starts OpenOCD for the target's chip. `programmer` is "openocd" or one of its interfaces. Throws Error.
std::vector<std::string> openocd_command(const target::Target& target, const std::string& programmer);

// Throws Error.
void flash_firmware(const target::Target& target, const Options& options, const Encoder& encode);

}  // namespace vole::flash
