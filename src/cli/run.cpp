#include "build/build.h"
#include "build/emulator.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "image/image.h"
#include "support/files.h"

namespace vole::cli {

int run_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  build::EmulatorOptions emulator;
  flags.add_switch("real-time", "let sleeps take their time, which are otherwise skipped",
                   emulator.real_time);
  build::Options options = build_flags.options(flags.parse(arguments));
  // Nothing reads it here, and it takes time to make.
  options.debug_info = false;
  bool is_image = options.inputs.size() == 1 && image::format_of(options.inputs[0]);
  std::string elf = is_image ? read_file(options.inputs[0]) : build::build_program(options);
  return build::run_in_emulator(options.target, elf, emulator);
}

}  // namespace vole::cli
