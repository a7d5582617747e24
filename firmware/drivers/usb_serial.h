// What a USB serial port answers to its host, whatever the controller (USB 2.0, chapter 9; CDC PSTN 1.2).
#pragma once

#include "drivers/types.h"

// The device is a mouse too (HID 1.11), in programs that move one.
extern "C" {
inline bool vole_uses_usb_mouse = false;
}

namespace vole::usb_serial {

inline constexpr uint8_t packet_size = 64;
inline constexpr uint8_t notify_endpoint = 1;
inline constexpr uint8_t data_endpoint = 2;
inline constexpr uint8_t mouse_endpoint = 3;
inline constexpr uint8_t mouse_report_size = 4;

struct Reply {
  enum class Kind : uint8_t { refuse, acknowledge, send, receive_line_coding };

  Kind kind = Kind::refuse;
  // Those that start again with DATA0: bit 2n for endpoint n's IN, and the next for its OUT.
  uint8_t restarted_pipes = 0;
  Bytes data;
};

// All zeros after a bus reset.
struct Device {
  uint8_t address;
  uint8_t configured;
  uint8_t control_lines;
  uint8_t line_coding[7];

  // Takes the two words of a setup packet.
  Reply answer(uint32_t low, uint32_t high);

  // Terminals raise DTR when they open the port.
  [[nodiscard]] bool is_open() const { return configured != 0 && (control_lines & 1) != 0; }
  // Flashing tools set 1200 baud and close the port.
  [[nodiscard]] bool wants_bootloader() const;
};

}  // namespace vole::usb_serial
