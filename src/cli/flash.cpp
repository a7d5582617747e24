#include "flash/flash.h"

#include "build/build.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "cli/port_flags.h"
#include "cli/size_flag.h"

namespace vole::cli {

int flash_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  SizeFlag size_flag(flags);
  PortFlags port_flags(flags);
  flash::Options how;
  bool monitor = false;
  flags.add("programmer", "NAME", "msd, command, openocd, or one of OpenOCD's interfaces", how.programmer);
  flags.add("volume", "FOLDER", "where the bootloader's drive is mounted, if not under its own name",
            how.volume);
  flags.add_switch("monitor", "then show the board's console", monitor);
  build::Options options = build_flags.options(flags.parse(arguments));
  how.port = port_flags.port();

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
