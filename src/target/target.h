// A board, chip or CPU, as its JSON file and those it inherits describe it. docs/targets.md lists the keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vole::target {

struct Target {
  std::string name;

  std::string llvm_target;
  std::string cpu;
  std::string features;
  std::string target_abi;
  std::string goos;
  std::string goarch;
  std::vector<std::string> build_tags;
  std::string serial;

  std::vector<std::string> cflags;
  std::vector<std::string> ldflags;
  std::string linker_script;             // Absolute, like all paths here.
  std::vector<std::string> extra_files;  // Always linked.
  std::vector<std::string> firmware;     // Folders, linked where referenced.
  std::vector<std::string> folders;      // Of the user's own target files, for the linker's INCLUDE.
  std::string gnu_triple;                // With `multilib`, selects picolibc and libgcc.
  std::string multilib;
  std::optional<uint32_t> stack_size;
  std::optional<uint32_t> interrupt_stack_size;
  std::optional<uint32_t> interrupt_count;
  std::optional<uint32_t> cores;

  std::string register_table;
  std::string device_package;  // The table becomes device/<this>.

  std::string binary_format;
  std::optional<uint32_t> uf2_family;
  std::optional<uint32_t> flash_address;  // Where a raw binary goes.
  bool rp2040_boot_patch = false;
  bool bl602_boot_header = false;

  std::string emulator;
  std::string simulator;

  std::string flash_method;
  std::string flash_command;
  std::string flash_1200_bps_reset;
  std::vector<std::string> msd_volume_names;
  std::string msd_firmware_name;
  std::vector<std::string> serial_ports;
  std::string openocd_interface;
  std::string openocd_transport;
  std::string openocd_target;
  std::vector<std::string> openocd_commands;
  bool openocd_verify = false;
  std::vector<std::string> gdb;

  bool is_riscv() const { return llvm_target.starts_with("riscv"); }
};

// Takes the name of one of Vole's targets, or the path of a .json file. Throws Error.
Target load_target(const std::string& name_or_path);

// The same, but a CPU without a board will do, as it does for a library in ROM.
Target load_cpu(const std::string& name_or_path);

// The targets that a program can be built for, sorted. The rest exist only to be inherited.
std::vector<std::string> target_names();

}  // namespace vole::target
