#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/filtered_output.h"
#include "image/image.h"
#include "support/error.h"
#include "support/files.h"

namespace vole::cli {

int backtrace_command(Flags& flags, const Arguments& arguments) {
  const Arguments files = flags.parse(arguments);
  if (files.empty() || files.size() > 2)
    throw Error("vole backtrace takes the firmware's ELF file, and a log of its console or standard input");
  const std::string elf = read_file(files[0]);
  image::read_elf(elf, files[0]);
  const auto print = [](std::string_view text) { (llvm::outs() << text).flush(); };
  bool found = false;
  debug::TraceFilter filter(elf, print, [&](std::string_view text) {
    found = true;
    print("\n" + std::string(text));
  });
  if (files.size() == 1) {
    copy_through(STDIN_FILENO, filter);
  } else {
    filter.write(read_file(files[1]));
    filter.finish();
  }
  if (!found) throw Error("the log has no whole \"trace:\" line after a panic or a fatal error");
  return 0;
}

}  // namespace vole::cli
