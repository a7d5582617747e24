#include "cli/commands.h"
#include "support/error.h"
#include "support/files.h"
#include "svd/table.h"

namespace vole::cli {

int svd_command(Flags& flags, const Arguments& arguments) {
  std::string output = "-";
  flags.add("o", "FILE", "where to write the table, instead of standard output", output);
  Arguments files = flags.parse(arguments);
  if (files.size() != 1) throw Error("vole svd takes one SVD file");
  write_file(output, svd::format_table(svd::parse_svd(read_file(files[0]), files[0])));
  return 0;
}

}  // namespace vole::cli
