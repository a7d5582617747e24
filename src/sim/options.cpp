#include "sim/options.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "support/error.h"

namespace vole::sim {
namespace {

using llvm::StringRef;

[[noreturn]] void reject(StringRef text, const std::string& expected) {
  throw Error("\"" + text.str() + "\" is not " + expected);
}

llvm::SmallVector<StringRef> split_trimmed(StringRef text, char separator) {
  llvm::SmallVector<StringRef> parts;
  text.split(parts, separator);
  for (StringRef& part : parts) part = part.trim();
  return parts;
}

// Decimal, or hexadecimal after 0x. A leading zero does not mean octal.
unsigned parse_number(StringRef text, unsigned greatest, const std::string& expected) {
  StringRef digits = text.trim();
  const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  unsigned value = 0;
  if (digits.getAsInteger(radix, value) || value > greatest) reject(text, expected);
  return value;
}

unsigned parse_pin(StringRef text) { return parse_number(text, 255, "a pin's number"); }

std::optional<double> parse_level(StringRef text) {
  if (text == "0") return 0;
  if (text == "1") return supply_volts;
  if (text.equals_insensitive("z")) return std::nullopt;
  StringRef number = text;
  double volts = 0;
  const bool is_voltage = number.consume_back_insensitive("v") && !number.getAsDouble(volts);
  if (is_voltage && volts >= 0 && volts <= supply_volts) return volts;
  reject(text, "a level: write 0, 1, z to let go, or a voltage from 0V to 3.3V");
}

// Takes one number and its unit from the front of `text`.
std::optional<__uint128_t> take_duration_term(StringRef& text) {
  static constexpr std::array<std::pair<const char*, Time>, 7> units{{{"ns", nanosecond},
                                                                      {"us", microsecond},
                                                                      {"µs", microsecond},
                                                                      {"ms", millisecond},
                                                                      {"s", second},
                                                                      {"m", 60 * second},
                                                                      {"h", 3600 * second}}};
  const StringRef number = text.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  const auto [whole, fraction] = number.split('.');
  uint64_t digits = 0;
  if (StringRef(whole.str() + fraction.str()).getAsInteger(10, digits)) return std::nullopt;
  text = text.drop_front(number.size());
  for (const auto& [name, unit] : units) {
    if (!text.consume_front(name)) continue;
    __uint128_t span = __uint128_t{digits} * unit;
    for (size_t i = 0; i < fraction.size(); ++i) span /= 10;
    return span;
  }
  return std::nullopt;
}

}  // namespace

Time parse_duration(std::string_view text) {
  constexpr Time longest = Time{200} * 24 * 3600 * second;
  StringRef rest = StringRef(text).trim();
  if (rest == "0") return 0;
  __uint128_t total = 0;
  do {
    const std::optional<__uint128_t> term = take_duration_term(rest);
    if (!term) reject(text, "a duration such as 400ms, 1.5s or 1h30m");
    total += *term;
    if (total > longest) reject(text, "within the 200 days that the simulator can count");
  } while (!rest.empty());
  return static_cast<Time>(total);
}

std::vector<PinStimulus> parse_stimuli(std::string_view text) {
  std::vector<PinStimulus> stimuli;
  for (const StringRef item : split_trimmed(text, ',')) {
    if (!item.contains('=')) reject(item, "of the form PIN=LEVEL@TIME, such as 28=1@100ms");
    const auto [pin, change] = item.split('=');
    const auto [level, time] = change.split('@');
    stimuli.push_back({.pin = parse_pin(pin),
                       .volts = parse_level(level.trim()),
                       .time = change.contains('@') ? parse_duration(time) : 0});
  }
  return stimuli;
}

std::vector<unsigned> parse_pins(std::string_view text) {
  std::vector<unsigned> pins;
  for (const StringRef item : split_trimmed(text, ',')) pins.push_back(parse_pin(item));
  return pins;
}

std::vector<I2cRegisterFile> parse_i2c_devices(std::string_view text) {
  std::vector<I2cRegisterFile> devices;
  for (const StringRef item : split_trimmed(text, ',')) {
    const llvm::SmallVector<StringRef> parts = split_trimmed(item, ':');
    I2cRegisterFile device;
    device.address = parse_number(parts.front(), 0x7f, "a 7-bit I2C address");
    if (std::ranges::count(devices, device.address, &I2cRegisterFile::address) != 0)
      reject(parts.front(), "a free I2C address: two devices have it");
    for (const StringRef setting : llvm::drop_begin(parts)) {
      const auto [name, digits] = setting.split('=');
      const unsigned first = parse_number(name, 255, "a register's number, from 0 to 0xff");
      std::string bytes;
      if (digits.empty() || digits.size() % 2 != 0 || !llvm::tryGetFromHex(digits, bytes))
        reject(setting, "of the form REGISTER=BYTES with two hexadecimal digits a byte, such as 0x88=706b");
      if (first + bytes.size() > device.registers.size())
        reject(setting, "within the device's 256 registers");
      std::ranges::copy(bytes, device.registers.begin() + first);
    }
    devices.push_back(device);
  }
  return devices;
}

std::string format_time(Time time) {
  const Time microseconds = (time + (microsecond / 2)) / microsecond;
  return std::to_string(microseconds / 1000) + "." + std::to_string(1000 + (microseconds % 1000)).substr(1) +
         "ms";
}

}  // namespace vole::sim
