#include "sim/board/console.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace vole::sim {

void Console::write(uint8_t byte) {
  silent_ = false;
  output_ += static_cast<char>(byte);
  if (byte == '\n' || output_.size() >= 4096) flush();
}

void Console::flush() {
  if (!output_.empty() && options_.console_output) options_.console_output(output_);
  output_.clear();
}

bool Console::read_input(int milliseconds) {
  pollfd request{.fd = options_.console_input, .events = POLLIN};
  if (poll(&request, 1, milliseconds) <= 0) return false;
  std::array<char, 4096> bytes{};
  const ssize_t count = read(request.fd, bytes.data(), bytes.size());
  input_open_ = count > 0;
  input_.assign(bytes.data(), input_open_ ? count : 0);
  position_ = 0;
  return input_open_;
}

void Console::add_input(char byte) {
  input_ += byte;
  if (on_input) on_input();
}

bool Console::has_input() {
  if (position_ < input_.size()) return true;
  if (!input_open_ || starved_) return false;
  // The other end of a pipeline may not have started yet, and a run should not depend on which was quicker.
  constexpr int grace_milliseconds = 100;
  starved_ = !read_input(std::exchange(asked_, true) ? 0 : grace_milliseconds);
  return !starved_;
}

void Console::wait_for_input(int milliseconds) {
  flush();
  if (!expects_input()) {
    if (milliseconds > 0) poll(nullptr, 0, milliseconds);
  } else if (read_input(milliseconds)) {
    starved_ = false;
    if (on_input) on_input();
  }
}

}  // namespace vole::sim
