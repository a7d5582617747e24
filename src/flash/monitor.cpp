#include "flash/monitor.h"

#include <llvm/Support/raw_ostream.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>

#include "flash/serial.h"

namespace vole::flash {
namespace {

constexpr char control_c = 3;

// While this lives, keys go to the board at once and without an echo. Ctrl-C becomes a key like the others,
// so that the terminal is always put back.
class KeyByKey {
 public:
  KeyByKey() : is_terminal_(tcgetattr(STDIN_FILENO, &before_) == 0) {
    termios now = before_;
    now.c_lflag &= ~(ICANON | ECHO | ISIG);
    now.c_iflag &= ~ICRNL;
    if (is_terminal_) tcsetattr(STDIN_FILENO, TCSANOW, &now);
  }
  KeyByKey(const KeyByKey&) = delete;
  KeyByKey& operator=(const KeyByKey&) = delete;
  ~KeyByKey() {
    if (is_terminal_) tcsetattr(STDIN_FILENO, TCSANOW, &before_);
  }

  bool asks_to_stop(llvm::StringRef keys) const { return is_terminal_ && keys.contains(control_c); }

 private:
  termios before_{};
  bool is_terminal_;
};

// Empty at the end.
std::string read_some(int descriptor) {
  std::array<char, 4096> bytes{};
  return {bytes.data(),
          static_cast<size_t>(std::max<ssize_t>(0, read(descriptor, bytes.data(), bytes.size())))};
}

}  // namespace

void monitor(const std::string& port, uint32_t baud, const std::function<void(std::string_view)>& show) {
  SerialPort serial(port, baud);
  KeyByKey keyboard;
  llvm::errs() << "Connected to " << port << ". Press Ctrl-C to exit.\n";
  std::array<pollfd, 2> sources = {{{serial.descriptor(), POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  auto& [board, user] = sources;
  while (poll(sources.data(), sources.size(), -1) >= 0 || errno == EINTR) {
    if (board.revents != 0) {
      std::string bytes = read_some(board.fd);
      if (bytes.empty()) return;
      show(bytes);
    }
    if (user.revents != 0) {
      std::string keys = read_some(user.fd);
      if (keyboard.asks_to_stop(keys) || write(board.fd, keys.data(), keys.size()) < 0) return;
      if (keys.empty()) user.fd = -1;
    }
  }
}

}  // namespace vole::flash
