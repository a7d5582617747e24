#include "flash/serial.h"

#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "flash/waiting.h"
#include "support/error.h"
#include "support/paths.h"

namespace vole::flash {
namespace {

std::string attribute(const std::string& path) {
  auto file = llvm::MemoryBuffer::getFileAsStream(path);
  return file ? (*file)->getBuffer().trim().str() : "";
}

// The USB device is the parent of a modem's interface, and the grandparent of an adapter's port.
std::string usb_id(const std::string& terminal) {
  for (const char* way : {"/device/../", "/device/../../"}) {
    std::string vendor = attribute(terminal + way + "idVendor");
    if (!vendor.empty()) return vendor + ":" + attribute(terminal + way + "idProduct");
  }
  return {};
}

speed_t speed_of(uint32_t baud) {
  static const std::map<uint32_t, speed_t> speeds = {
      {1200, B1200},     {2400, B2400},     {4800, B4800},       {9600, B9600},       {19200, B19200},
      {38400, B38400},   {57600, B57600},   {115200, B115200},   {230400, B230400},   {460800, B460800},
      {500000, B500000}, {921600, B921600}, {1000000, B1000000}, {2000000, B2000000}, {3000000, B3000000}};
  auto found = speeds.find(baud);
  if (found == speeds.end()) throw Error(std::to_string(baud) + " is not a standard baud rate");
  return found->second;
}

}  // namespace

std::vector<std::string> find_ports(const std::vector<std::string>& usb_ids) {
  std::vector<std::string> ports;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator entry("/sys/class/tty", failure), end; entry != end && !failure;
       entry.increment(failure)) {
    std::string id = usb_id(entry->path());
    // TinyGo's older targets put the kind of port in front.
    auto matches = [&](llvm::StringRef listed) { return listed.ends_with_insensitive(id); };
    if (!id.empty() && (usb_ids.empty() || std::ranges::any_of(usb_ids, matches)))
      ports.push_back("/dev/" + file_name(entry->path()));
  }
  std::ranges::sort(ports);
  return ports;
}

std::string usb_id_of(const std::string& port) { return usb_id("/sys/class/tty/" + file_name(port)); }

std::string choose_port(const std::string& given, const std::vector<std::string>& usb_ids, bool wait) {
  if (!given.empty()) {
    if (wait) wait_for_board([&] { return access(given.c_str(), R_OK | W_OK) == 0; });
    return given;
  }
  if (wait) wait_for_board([&] { return !find_ports(usb_ids).empty(); });
  std::vector<std::string> ports = find_ports(usb_ids);
  if (ports.empty()) throw Error("cannot find the board's serial port: plug it in, or name one with -port");
  if (ports.size() > 1) throw Error("choose one of " + llvm::join(ports, ", ") + " with -port");
  return ports[0];
}

SerialPort::SerialPort(const std::string& path, uint32_t baud) {
  speed_t speed = speed_of(baud);
  // Without O_NONBLOCK, opening would wait for a carrier.
  descriptor_ = open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor_ < 0) {
    const char* hint = errno == EACCES ? "; on Debian, join the group dialout" : "";
    throw Error("cannot open " + path + ": " + llvm::sys::StrError() + hint);
  }
  termios settings{};
  bool is_port = tcgetattr(descriptor_, &settings) == 0;
  cfmakeraw(&settings);
  cfsetspeed(&settings, speed);
  settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  if (!is_port || tcsetattr(descriptor_, TCSANOW, &settings) != 0) {
    close(descriptor_);
    throw Error(path + " is not a serial port");
  }
  fcntl(descriptor_, F_SETFL, 0);
}

SerialPort::~SerialPort() { close(descriptor_); }

void reset_to_bootloader(const std::string& port) {
  SerialPort serial(port, 1200);
  // The board may be gone already, so the outcome says nothing.
  int line = TIOCM_DTR;
  ioctl(serial.descriptor(), TIOCMBIC, &line);
}

}  // namespace vole::flash
