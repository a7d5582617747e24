#include "cli/commands.h"
#include "cli/port_flags.h"
#include "image/image.h"
#include "support/error.h"
#include "support/files.h"
#include "target/target.h"

namespace vole::cli {

int monitor_command(Flags& flags, const Arguments& arguments) {
  PortFlags port_flags(flags);
  std::string target;
  flags.add("target", "NAME|FILE.json", "look only for this board's serial port", target);
  Arguments files = flags.parse(arguments);
  if (files.size() > 1) throw Error("vole monitor takes one ELF file at most");
  std::string elf = files.empty() ? "" : read_file(files[0]);
  if (!files.empty()) image::read_elf(elf, files[0]);
  port_flags.monitor(target.empty() ? Arguments{} : target::load_target(target).serial_ports, elf,
                     /*after_reset=*/false);
  return 0;
}

}  // namespace vole::cli
