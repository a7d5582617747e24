// Serial ports. Failures are thrown as Error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vole::flash {

// The USB serial ports whose "vendor:product" is listed, or all of them if none is.
std::vector<std::string> find_ports(const std::vector<std::string>& usb_ids);

// The "vendor:product" of a port that find_ports gave.
std::string usb_id_of(const std::string& port);

// `given` if it is not empty, and otherwise the only port that find_ports has. Waits a little for it, since a
// board takes time to appear after a reset.
std::string choose_port(const std::string& given, const std::vector<std::string>& usb_ids, bool wait);

// An open port in raw mode, with 8 data bits, no parity and one stop bit.
class SerialPort {
 public:
  SerialPort(const std::string& path, uint32_t baud);
  SerialPort(const SerialPort&) = delete;
  SerialPort& operator=(const SerialPort&) = delete;
  ~SerialPort();

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

// Opening a USB port at 1200 baud and dropping DTR asks the firmware to start its bootloader.
void reset_to_bootloader(const std::string& port);

}  // namespace vole::flash
