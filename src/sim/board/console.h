#pragma once

#include <functional>
#include <string>

#include "sim/options.h"

namespace vole::sim {

// The host's end of the console UART. Input is read only once the firmware listens for it.
class Console {
 public:
  explicit Console(const Options& options) : options_(options), input_open_(options.console_input >= 0) {}

  void write(uint8_t byte);
  void flush();
  bool silent() const { return silent_; }

  // If there is no input yet, `on_input` is called when some comes.
  bool has_input();
  uint8_t take_input() { return input_[position_++]; }
  std::function<void()> on_input;
  // Input that comes from no file.
  void add_input(char byte);

  // Whether the firmware waits for input that may still come.
  bool expects_input() const { return input_open_ && asked_ && position_ == input_.size(); }
  // Waits up to `milliseconds` of real time for expected input, or for ever if that is negative.
  void wait_for_input(int milliseconds);

  int bytes_in_flight = 0;  // Kept by the UARTs.

 private:
  bool read_input(int milliseconds);

  const Options& options_;
  std::string output_;
  std::string input_;
  size_t position_ = 0;
  bool input_open_;
  bool silent_ = true;
  bool asked_ = false;
  bool starved_ = false;
};

}  // namespace vole::sim
