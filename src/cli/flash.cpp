#include "flash/flash.h"

#include <llvm/ADT/StringExtras.h>

#include "build/build.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "cli/port_flags.h"
#include "cli/size_flag.h"
#include "sim/options.h"

namespace vole::cli {

int flash_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  SizeFlag size_flag(flags);
  PortFlags port_flags(flags);
  flash::Options how;
  bool monitor = false;
  std::string openocd_commands;
  flags.add("programmer", "NAME", "msd, command, openocd, or one of OpenOCD's interfaces", how.programmer);
  flags.add("volume", "FOLDER", "where the bootloader's drive is mounted, if not under its own name",
            how.volume);
  flags.add_switch("monitor", "then show the board's console", monitor);
  flags.add("timeout", "DURATION", "how long to wait for the bootloader's drive, 10s by default",
            [&](const std::string& text) {
              how.patience = std::chrono::nanoseconds(sim::parse_duration(text) / sim::nanosecond);
            });
  flags.add("ocd-commands", "LIST", "commands for OpenOCD, apart by commas, in place of the target's",
            openocd_commands);
  flags.add("ocd-output", "", "accepted for TinyGo's sake: OpenOCD's output is always shown",
            [](const std::string& /*value*/) {});
  bool keep_rom = false;
  flags.add_switch("keep-rom", "write only the program, since the board has the library of -rom", keep_rom);
  build::Options options = build_flags.options(flags.parse(arguments));
  if (options.rom && !keep_rom) options.rom->image = build::RomImage::if_in_flash;
  how.port = port_flags.port();
  if (!openocd_commands.empty()) {
    options.target.openocd_commands.clear();
    for (llvm::StringRef command : llvm::split(openocd_commands, ','))
      options.target.openocd_commands.push_back(command.str());
  }

  std::string elf = build::build_program(options);
  size_flag.report(elf, "the firmware for " + options.target.name);
  flash::flash_firmware(options.target, how, [&](const std::string& name) {
    return build::encode_output(elf, options.target, name);
  });
  // A UART's console comes through an adapter, which does not have the board's USB identity.
  if (monitor)
    port_flags.monitor(options.target.serial == "usb" ? options.target.serial_ports : Arguments{}, elf,
                       /*after_reset=*/true);
  return 0;
}

}  // namespace vole::cli
