// What surrounds a simulated chip, and how the command line spells it. The parsers throw Error.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/time.h"

namespace vole::sim {

inline constexpr double supply_volts = 3.3;

// From `time` on, something outside holds the pin at a voltage, or lets go of it.
struct PinStimulus {
  unsigned pin = 0;
  std::optional<double> volts;
  Time time = 0;
};

// A device with 256 registers of a byte each, as most sensors are.
struct I2cRegisterFile {
  uint8_t address = 0;
  std::array<uint8_t, 256> registers{};
};

struct Options {
  std::optional<Time> duration;
  std::vector<PinStimulus> stimuli;
  std::vector<unsigned> watched_pins;
  std::string trace_path;
  std::vector<I2cRegisterFile> i2c_devices;
  std::string boot_rom;  // The bytes of a real chip's, to run in place of our stand-in. BL602 only.
  bool spi_loopback = false;
  bool statistics = false;
  bool real_time = false;  // Sleeps take as long on the host, and are not skipped.
  std::optional<uint16_t> gdb_port;
  // Decides what RAM holds at power-on, the chip's random numbers, and how two cores take turns.
  uint32_t seed = 0;
  // Gives zeroed bytes for the board's memories, which must outlast it. By default they are on the heap.
  uint8_t* (*allocate_memory)(size_t bytes) = nullptr;

  int console_input = -1;  // A file descriptor, or none.
  std::function<void(std::string_view)> console_output;
  // Takes whole lines that are not the firmware's: watched pins, warnings and statistics.
  std::function<void(std::string_view)> report;
};

// As Go writes durations: "400ms", "1.5s", "1h30m".
Time parse_duration(std::string_view text);
// "28=1@100ms,28=0@150ms,26=1.65V,28=z@1s"
std::vector<PinStimulus> parse_stimuli(std::string_view text);
// "25,13"
std::vector<unsigned> parse_pins(std::string_view text);
// "0x76:0xd0=60:0x88=706b,0x3c": devices by address, each with any registers' bytes in hexadecimal.
std::vector<I2cRegisterFile> parse_i2c_devices(std::string_view text);

// "100.012ms"
std::string format_time(Time time);

}  // namespace vole::sim
