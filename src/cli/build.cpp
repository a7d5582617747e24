#include "build/build.h"

#include "cli/build_flags.h"
#include "cli/commands.h"
#include "cli/size_flag.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::cli {
namespace {

// Named after the package or the first file, in the target's usual format.
std::string default_output(const build::Options& options) {
  std::string name = file_name(absolute_path(options.inputs.empty() ? "." : options.inputs[0]));
  const std::string& format = options.target.binary_format;
  return name.substr(0, name.size() - extension(name).size()) + "." + (format.empty() ? "elf" : format);
}

}  // namespace

int build_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  SizeFlag size_flag(flags);
  std::string output;
  flags.add("o", "FILE", "the output: .elf, .uf2, .hex or .bin", output);
  bool partition = false;
  flags.add_switch("partition",
                   "write a .bin as the firmware partition of a BL602 that keeps the vendor's boot2",
                   partition);
  build::Options options = build_flags.options(flags.parse(arguments));
  if (output.empty()) output = default_output(options);
  build::check_output_path(output);
  if (partition && (!options.target.bl602_boot_header || extension(output) != ".bin"))
    throw Error("-partition needs a BL602 target, and an output that ends in .bin");
  std::string elf = build::build_program(options);
  write_file(output,
             partition ? build::encode_partition(elf) : build::encode_output(elf, options.target, output));
  size_flag.report(elf, file_name(output));
  return 0;
}

}  // namespace vole::cli
