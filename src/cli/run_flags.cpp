#include "cli/run_flags.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include "cli/filtered_output.h"
#include "image/image.h"
#include "sim/simulator.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vole::cli {
namespace {

template <typename Number>
Number parse_number(const std::string& text, const std::string& expected) {
  Number value = 0;
  if (llvm::StringRef(text).getAsInteger(10, value)) throw Error("\"" + text + "\" is not " + expected);
  return value;
}

}  // namespace

RunFlags::RunFlags(Flags& flags) {
  sim::Options& options = simulation_;
  options.console_input = STDIN_FILENO;
  options.report = [](std::string_view text) { llvm::errs() << text; };

  flags.add_switch("real-time", "let sleeps take their time, which are otherwise skipped",
                   emulation_.real_time);
  flags.add_switch("simulate", "use the simulator though the target has an emulator", simulate_);
  flags.add("for", "DURATION", "stop after this much simulated time, such as 400ms",
            [this](const std::string& text) {
              simulation_.duration = sim::parse_duration(text);
              emulation_.time_limit = std::chrono::nanoseconds(*simulation_.duration / sim::nanosecond);
            });
  add_simulator_flag(flags, "drive", "PIN=LEVEL@TIME,...",
                     "set input pins to 0, 1, a voltage such as 1.2V, or z to let go",
                     [&](const std::string& text) { append(options.stimuli, sim::parse_stimuli(text)); });
  add_simulator_flag(flags, "watch", "PIN,...", "print each change of these pins on standard error",
                     [&](const std::string& text) { append(options.watched_pins, sim::parse_pins(text)); });
  add_simulator_flag(flags, "trace", "FILE.vcd", "write every pin's changes for a waveform viewer",
                     [&](const std::string& path) { options.trace_path = path; });
  add_simulator_flag(flags, "i2c", "ADDRESS[:REGISTER=BYTES...],...",
                     "put register files on the I2C bus, as in 0x76:0xd0=60",
                     [&, all = std::string()](const std::string& text) mutable {
                       all += (all.empty() ? "" : ",") + text;
                       options.i2c_devices = sim::parse_i2c_devices(all);
                     });
  add_simulator_flag(
      flags, "gdb", "PORT", "wait for GDB on this port of 127.0.0.1, or on any free one for 0",
      [&](const std::string& text) { options.gdb_port = parse_number<uint16_t>(text, "a port"); });
  add_simulator_flag(flags, "seed", "NUMBER",
                     "vary RAM at power-on, random numbers, and how two cores take turns",
                     [&](const std::string& text) {
                       options.seed = parse_number<uint32_t>(text, "a whole number of 32 bits");
                     });
  add_simulator_flag(flags, "boot-rom", "FILE", "start a BL602 from this dump of its ROM",
                     [&](const std::string& path) {
                       options.boot_rom = read_file(path);
                       if (options.boot_rom.empty()) throw Error(path + " is empty");
                     });
  flags.add_switch("spi-loopback", "wire each SPI controller's output to its input", options.spi_loopback);
  flags.add_switch("stats",
                   "print instructions, time asleep, deepest stack and longest masking of interrupts",
                   options.statistics);
}

// To use one of these flags is to ask for the simulator.
void RunFlags::add_simulator_flag(Flags& flags, const std::string& name, const std::string& placeholder,
                                  const std::string& help,
                                  const std::function<void(const std::string&)>& take) {
  flags.add(name, placeholder, help, [this, name, take](const std::string& text) {
    simulate_ = true;
    try {
      take(text);
    } catch (const Error& error) {
      throw Error("-" + name + ": " + error.what());
    }
  });
}

bool RunFlags::asks_for_simulator() const {
  return simulate_ || simulation_.statistics || simulation_.spi_loopback;
}

bool RunFlags::uses_simulator(const target::Target& target) const {
  const bool asked = asks_for_simulator();
  if (asked && target.simulator.empty())
    throw Error("these flags need the simulator, which has no model of target " + target.name);
  return asked || (target.emulator.empty() && !target.simulator.empty());
}

void RunFlags::prepare(build::Options& options) const {
  if (options.rom) options.rom->image = build::RomImage::always;
  if (uses_simulator(options.target) && options.target.serial == "usb") options.target.serial = "uart";
}

int RunFlags::run_program(const target::Target& target, const std::string& elf) const {
  return run_elf(target, elf, "the program");
}

int RunFlags::run_image(const target::Target& target, const std::string& path) const {
  if (image::format_of(path) == image::Format::elf) return run_elf(target, read_file(path), path);
  if (!uses_simulator(target))
    throw Error("the emulator of target " + target.name + " takes only ELF files" +
                (target.simulator.empty() ? "" : "; -simulate runs the other formats"));
  return simulate(
      "", [&](const sim::Options& options) { return sim::simulate_file(target.simulator, path, options); });
}

void RunFlags::serve_debugger(const target::Target& target, const std::string& elf, uint16_t port) {
  if (!uses_simulator(target) && !llvm::StringRef(target.emulator).contains("qemu"))
    throw Error("the emulator of target " + target.name +
                " is not QEMU, so it is not known how GDB connects");
  simulation_.gdb_port = port;
  emulation_.more_arguments = {"-S", "-gdb", "tcp:127.0.0.1:" + std::to_string(port)};
  run_program(target, elf);
}

int RunFlags::run_elf(const target::Target& target, const std::string& elf, const std::string& name) const {
  if (uses_simulator(target))
    return simulate(elf, [&](const sim::Options& options) {
      return sim::simulate_elf(target.simulator, elf, name, options);
    });
  image::read_elf(elf, name);  // Our refusal of a damaged file is clearer than the emulator's.
  const FilteredOutput output(elf);
  return build::run_in_emulator(target, elf, emulation_);
}

int RunFlags::simulate(const std::string& elf, const std::function<int(const sim::Options&)>& run) const {
  debug::TraceFilter console = make_console_filter(elf);
  const llvm::scope_exit finish([&] { console.finish(); });
  sim::Options options = simulation_;
  options.console_output = [&](std::string_view text) { console.write(text); };
  // Someone at a terminal, with no end in view, wants a second to take a second.
  options.real_time = emulation_.real_time || (!options.duration && isatty(STDIN_FILENO) != 0);
  return run(options);
}

}  // namespace vole::cli
