#include "drivers/usb_serial.h"

// A board may set these in its target's cflags. The defaults are Raspberry Pi's for a Pico's serial port.
#ifndef VOLE_USB_VENDOR
#define VOLE_USB_VENDOR 0x2E8A
#endif
#ifndef VOLE_USB_PRODUCT
#define VOLE_USB_PRODUCT 0x000A
#endif

namespace vole::usb_serial {
namespace {

using Kind = Reply::Kind;

// clang-format off
// Hosts remember a product's interfaces by its version, so that tells whether there is a mouse.
template <bool with_mouse>
constexpr uint8_t device_descriptor[] = {
    18, 1, 0x00, 0x02,        // USB 2.0
    0xEF, 2, 1, packet_size,  // its interfaces form groups
    VOLE_USB_VENDOR & 0xFF, VOLE_USB_VENDOR >> 8, VOLE_USB_PRODUCT & 0xFF, VOLE_USB_PRODUCT >> 8, with_mouse, 1,
    0, 1, 0, 1,               // a product name, and one configuration
};

constexpr uint8_t mouse_report_descriptor[] = {
    0x05, 1, 0x09, 2, 0xA1, 1, 0x09, 1, 0xA1, 0,  // a mouse's pointer
    0x05, 9, 0x19, 1, 0x29, 8, 0x15, 0, 0x25, 1,  // buttons 1 to 8
    0x75, 1, 0x95, 8, 0x81, 2,                    // a bit each
    0x05, 1, 0x09, 0x30, 0x09, 0x31, 0x09, 0x38,  // X, Y and the wheel
    0x15, 0x81, 0x25, 0x7F,                       // from -127 to 127
    0x75, 8, 0x95, 3, 0x81, 6,                    // a byte each, relative
    0xC0, 0xC0,
};

// Without the mouse it ends early.
template <bool with_mouse>
constexpr uint8_t configuration_descriptor[100] = {
    9, 2, with_mouse ? 100 : 75, 0, 2 + with_mouse, 1, 0, 0x80, 250,  // up to 500 mA from the bus
    8, 11, 0, 2, 2, 2, 0, 0,                     // interfaces 0 and 1 belong together
    9, 4, 0, 0, 1, 2, 2, 0, 0,                   // interface 0: abstract control model
    5, 0x24, 0, 0x10, 0x01,                      // CDC 1.10
    5, 0x24, 1, 0, 1,                            // no call management
    4, 0x24, 2, 2,                               // has line coding and control lines
    5, 0x24, 6, 0, 1,                            // controls interface 1
    7, 5, 0x80 | notify_endpoint, 3, 8, 0, 255,  // interrupt in, never used
    9, 4, 1, 0, 2, 0x0A, 0, 0, 0,                // interface 1: data
    7, 5, data_endpoint, 2, packet_size, 0, 0,
    7, 5, 0x80 | data_endpoint, 2, packet_size, 0, 0,
    9, 4, 2, 0, 1, 3, 0, 0, 0,                   // interface 2: HID
    9, 0x21, 0x11, 0x01, 0, 1, 0x22, sizeof mouse_report_descriptor, 0,
    7, 5, 0x80 | mouse_endpoint, 3, mouse_report_size, 0, 1,
};
// clang-format on

constexpr uint8_t languages[] = {4, 3, 0x09, 0x04};
constexpr uint8_t product_name[] = {10, 3, 'V', 0, 'o', 0, 'l', 0, 'e', 0};
constexpr uint8_t zeros[mouse_report_size] = {};
constexpr uint8_t first_line_coding[] = {0x00, 0xC2, 0x01, 0, 0, 0, 8};  // 115200 baud, 8N1

// No reply may be a whole number of packets, which would need an empty one to follow.
static_assert(configuration_descriptor<false>[2] % packet_size != 0);
static_assert(configuration_descriptor<true>[2] % packet_size != 0);

// The kind of request, standard or of the class, and its number.
enum Request : uint16_t {
  get_status = 0x0000,
  clear_feature = 0x0100,
  set_address = 0x0500,
  get_descriptor = 0x0600,
  get_configuration = 0x0800,
  set_configuration = 0x0900,
  get_interface = 0x0A00,
  set_interface = 0x0B00,
  get_report = 0x0120,
  set_line_coding = 0x2020,
  get_line_coding = 0x2120,
  set_control_line_state = 0x2220,
};
constexpr uint32_t request_mask = 0xFF60;
constexpr uint32_t recipient_mask = 0x1F;
constexpr uint32_t to_endpoint = 2;

constexpr uint8_t notify_pipe = 1 << 2 * notify_endpoint;
constexpr uint8_t data_pipes = 3 << 2 * data_endpoint;
constexpr uint8_t mouse_pipe = 1 << 2 * mouse_endpoint;
constexpr uint8_t all_pipes = notify_pipe | data_pipes | mouse_pipe;

Bytes descriptor(uint16_t type_and_index) {
  const bool mouse = vole_uses_usb_mouse;
  const uint8_t* configuration = mouse ? configuration_descriptor<true> : configuration_descriptor<false>;
  if (type_and_index == 0x100) return mouse ? device_descriptor<true> : device_descriptor<false>;
  if (type_and_index == 0x200) return {configuration, configuration[2]};
  if (type_and_index == 0x2200 && mouse) return mouse_report_descriptor;
  if (type_and_index == 0x300) return languages;
  return type_and_index == 0x301 ? Bytes(product_name) : Bytes();
}

Reply acknowledge(uint32_t restarted_pipes = 0) {
  return {Kind::acknowledge, static_cast<uint8_t>(restarted_pipes & all_pipes), {}};
}

}  // namespace

Reply Device::answer(uint32_t low, uint32_t high) {
  const auto value = static_cast<uint16_t>(low >> 16);
  const auto index = static_cast<uint8_t>(high);
  const size_t length = high >> 16;
  Bytes data;
  switch (low & request_mask) {
    case get_status:
    case get_interface: data = zeros; break;
    case get_descriptor: data = descriptor(value); break;
    case get_configuration: data = {&configured, 1}; break;
    case get_line_coding:
      // The last byte is the number of data bits, which no host sets to 0.
      data = line_coding[6] == 0 ? Bytes(first_line_coding) : Bytes(line_coding, sizeof line_coding);
      break;
    case clear_feature:
      return acknowledge((low & recipient_mask) == to_endpoint ? 1U << (index % 16 * 2 + (index < 0x80)) : 0);
    case set_address: address = value & 0x7F; return acknowledge();
    case set_configuration:
      if (value > 1) break;
      configured = static_cast<uint8_t>(value);
      return acknowledge(all_pipes);
    case set_interface:
      if (value != 0) break;
      return acknowledge(index == 0 ? notify_pipe : index == 1 ? data_pipes : mouse_pipe);
    case set_line_coding:
      if (length != sizeof line_coding) break;
      return {Kind::receive_line_coding, 0, {}};
    case set_control_line_state: control_lines = value & 3; return acknowledge();
    default: break;
  }
  if (data.size == 0) return {};
  return {length == 0 ? Kind::acknowledge : Kind::send, 0, {data.data, lesser(data.size, length)}};
}

bool Device::wants_bootloader() const {
  constexpr uint32_t baud = 1200;
  return !is_open() && line_coding[0] == baud % 256 && line_coding[1] == baud / 256 &&
         (line_coding[2] | line_coding[3]) == 0;
}

}  // namespace vole::usb_serial
