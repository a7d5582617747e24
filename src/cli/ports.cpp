#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "cli/commands.h"
#include "flash/serial.h"
#include "target/target.h"

namespace vole::cli {

int ports_command(Flags& flags, const Arguments& arguments) {
  flags.parse_without_operands(arguments);
  std::map<std::string, Arguments> boards;
  for (const std::string& name : target::target_names()) {
    const Arguments ids = target::load_target(name).serial_ports;
    if (ids.empty()) continue;
    for (const std::string& port : flash::find_ports(ids)) boards[port].push_back(name);
  }
  constexpr const char* row = "{0,-20} {1,-9} {2}\n";
  llvm::outs() << llvm::formatv(row, "Port", "ID", "Boards");
  for (const std::string& port : flash::find_ports({}))
    llvm::outs() << llvm::formatv(row, port, flash::usb_id_of(port), llvm::join(boards[port], ", "));
  return 0;
}

}  // namespace vole::cli
