#include "build/build.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "cli/run_flags.h"
#include "cli/size_flag.h"
#include "image/image.h"

namespace vole::cli {

int run_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  RunFlags run_flags(flags);
  SizeFlag size_flag(flags);
  build::Options options = build_flags.options(flags.parse(arguments));
  if (options.inputs.size() == 1 && image::format_of(options.inputs[0])) {
    if (!options.rom) return run_flags.run_image(options.target, options.inputs[0]);
    return run_flags.run_program(options.target,
                                 build::load_with_rom(*options.rom, options.target, options.inputs[0]));
  }
  run_flags.prepare(options);
  const std::string elf = build::build_program(options);
  size_flag.report(elf, "the firmware for " + options.target.name);
  return run_flags.run_program(options.target, elf);
}

}  // namespace vole::cli
