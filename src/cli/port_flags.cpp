#include "cli/port_flags.h"

#include <llvm/ADT/StringRef.h>

#include "cli/filtered_output.h"
#include "flash/monitor.h"
#include "flash/serial.h"
#include "support/error.h"

namespace vole::cli {

PortFlags::PortFlags(Flags& flags) {
  flags.add("port", "DEVICE", "the board's serial port, if there are several", port_);
  flags.add("baudrate", "NUMBER", "the console's speed, 115200 by default", [this](const std::string& text) {
    if (llvm::StringRef(text).getAsInteger(10, baud_))
      throw Error("-baudrate needs a number, not \"" + text + "\"");
  });
}

void PortFlags::monitor(const std::vector<std::string>& usb_ids, const std::string& elf,
                        bool after_reset) const {
  debug::TraceFilter console = make_console_filter(elf);
  flash::monitor(flash::choose_port(port_, usb_ids, after_reset), baud_,
                 [&](std::string_view bytes) { console.write(bytes); });
  console.finish();
}

}  // namespace vole::cli
