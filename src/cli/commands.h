// Each command has a file of its own. It adds its flags to `flags`, parses `arguments`, and returns the exit
// status or throws Error.
#pragma once

#include "cli/flags.h"

namespace vole::cli {

int backtrace_command(Flags& flags, const Arguments& arguments);
int build_command(Flags& flags, const Arguments& arguments);
int check_command(Flags& flags, const Arguments& arguments);
int clean_command(Flags& flags, const Arguments& arguments);
int env_command(Flags& flags, const Arguments& arguments);
int flash_command(Flags& flags, const Arguments& arguments);
int gdb_command(Flags& flags, const Arguments& arguments);
int info_command(Flags& flags, const Arguments& arguments);
int list_command(Flags& flags, const Arguments& arguments);
int monitor_command(Flags& flags, const Arguments& arguments);
int partitions_command(Flags& flags, const Arguments& arguments);
int ports_command(Flags& flags, const Arguments& arguments);
int rom_command(Flags& flags, const Arguments& arguments);
int run_command(Flags& flags, const Arguments& arguments);
int svd_command(Flags& flags, const Arguments& arguments);
int targets_command(Flags& flags, const Arguments& arguments);
int test_command(Flags& flags, const Arguments& arguments);
int version_command(Flags& flags, const Arguments& arguments);

// Runs the command that the first argument names, and prints any error.
int dispatch(const Arguments& arguments);

}  // namespace vole::cli
