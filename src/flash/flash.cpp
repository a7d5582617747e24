#include "flash/flash.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>
#include <mntent.h>
#include <unistd.h>

#include "flash/serial.h"
#include "flash/waiting.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::flash {
namespace {

namespace fs = llvm::sys::fs;
using Words = std::vector<std::string>;

// Desktops mount a drive at a folder that is named after it.
std::string find_volume(const target::Target& target, const Options& options) {
  if (!options.volume.empty()) return is_folder(options.volume) ? options.volume : "";
  std::unique_ptr<FILE, int (*)(FILE*)> mounts(setmntent("/proc/mounts", "r"), endmntent);
  while (const mntent* mount = mounts ? getmntent(mounts.get()) : nullptr) {
    if (llvm::is_contained(target.msd_volume_names, file_name(mount->mnt_dir))) return mount->mnt_dir;
  }
  return {};
}

// Not by way of a temporary file: the bootloader acts on each block as it comes, and restarts after the last.
void write_with_progress(const std::string& path, std::string_view content) {
  constexpr size_t step = 32 << 10;
  int descriptor = -1;
  std::error_code failure = fs::openFileForWrite(path, descriptor);
  if (failure) throw Error("cannot write " + path + ": " + failure.message());
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  bool shows_progress = content.size() > step && llvm::errs().is_displayed();
  for (size_t done = 0; done < content.size() && !failure; done += step) {
    if (shows_progress) llvm::errs() << llvm::formatv("\rwriting: {0}%", 100 * done / content.size());
    out << content.substr(done, step);
    failure = out.error();
    bool is_last = done + step >= content.size();
    if (!failure && fsync(descriptor) != 0 && !is_last) failure = llvm::errnoAsErrorCode();
  }
  out.close();
  out.clear_error();
  if (shows_progress) llvm::errs() << (failure ? "\n" : "\rwriting: 100%\n");
  if (failure) throw Error("cannot write " + path + ": " + failure.message());
}

void copy_to_drive(const target::Target& target, const Options& options, const Encoder& encode) {
  if (target.msd_firmware_name.empty())
    throw Error("target " + target.name + " has no \"msd-firmware-name\"");
  std::string content = encode(target.msd_firmware_name);
  // Without -port, only a port that is known to be this kind of board's is touched.
  bool has_port =
      !options.port.empty() || (!target.serial_ports.empty() && !find_ports(target.serial_ports).empty());
  if (target.flash_1200_bps_reset == "true" && has_port && find_volume(target, options).empty()) {
    reset_to_bootloader(choose_port(options.port, target.serial_ports, /*wait=*/false));
  }
  std::string volume;
  if (!wait_for_board([&] { return !(volume = find_volume(target, options)).empty(); }, options.patience)) {
    throw Error(
        "cannot find the drive " +
        (options.volume.empty() ? llvm::join(target.msd_volume_names, " or ") : options.volume) +
        ": start the board's bootloader (on a Pico, hold BOOTSEL while plugging it in), and mount the drive");
  }
  write_with_progress(volume + "/" + target.msd_firmware_name, content);
}

// Fills in the placeholders word by word, so that no value can become two arguments.
void run_flasher(Words command, const target::Target& target, const Options& options, const Encoder& encode) {
  if (command.empty()) throw Error("target " + target.name + " has no \"flash-command\"");
  llvm::SmallString<128> folder;
  if (std::error_code failure = fs::createUniqueDirectory("vole", folder)) {
    throw Error("cannot make a temporary folder: " + failure.message());
  }
  llvm::scope_exit remove([&] { std::ignore = fs::remove_directories(folder); });
  for (std::string& word : command) {
    for (const std::string format : {"elf", "uf2", "hex", "bin"}) {
      if (word.find("{" + format + "}") == std::string::npos) continue;
      std::string path = std::string(folder) + "/firmware." + format;
      write_file(path, encode(path));
      word = replace_all(word, "{" + format + "}", path);
    }
    word = replace_all(word, "{root}", data_root());
    if (word.find("{port}") == std::string::npos) continue;
    word = replace_all(word, "{port}", choose_port(options.port, target.serial_ports, /*wait=*/false));
  }
  int status = run_process(command, {.share_console = true, .share_errors = true}).status;
  if (status != 0) throw Error(command[0] + " failed with status " + std::to_string(status));
}

}  // namespace

Words openocd_command(const target::Target& target, const std::string& programmer) {
  const std::string& interface = programmer == "openocd" ? target.openocd_interface : programmer;
  if (interface.empty() || target.openocd_target.empty()) {
    throw Error("target " + target.name + " needs \"openocd-interface\" and \"openocd-target\" for OpenOCD");
  }
  Words command = {"openocd", "-f", "interface/" + interface + ".cfg"};
  for (const std::string& line : target.openocd_commands) append(command, {"-c", line});
  if (!target.openocd_transport.empty())
    append(command, {"-c", "transport select " + target.openocd_transport});
  append(command, {"-f", "target/" + target.openocd_target + ".cfg"});
  return command;
}

void flash_firmware(const target::Target& target, const Options& options, const Encoder& encode) {
  std::string method = options.programmer.empty() ? target.flash_method : options.programmer;
  if (method.empty() && target.flash_command.empty())
    throw Error("target " + target.name + " has no \"flash-method\"");
  if (method == "msd") {
    copy_to_drive(target, options, encode);
  } else if (method.empty() || method == "command") {
    if (target.flash_1200_bps_reset == "true") {
      reset_to_bootloader(choose_port(options.port, target.serial_ports, /*wait=*/false));
      // The port goes away, and comes back as the bootloader's.
      std::this_thread::sleep_for(std::chrono::seconds(2));
    }
    run_flasher(split_command(target.flash_command), target, options, encode);
  } else {
    Words command = openocd_command(target, method);
    // The outer braces quote the path for Tcl.
    append(command,
           {"-c", std::string("program {{hex}}") + (target.openocd_verify ? " verify" : "") + " reset exit"});
    run_flasher(command, target, options, encode);
  }
}

}  // namespace vole::flash
