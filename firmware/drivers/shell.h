// A command line on a serial port. docs/shell.md describes it. C may include this too.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct VoleCommand {
  const char* name;
  const char* help;
  void (*run)(int count, char** arguments);  // The arguments leave out the command's name.
};

#ifdef __cplusplus
#define VOLE_COMMAND_LINKAGE extern "C"
#else
#define VOLE_COMMAND_LINKAGE
#endif

// Declares a command, outside any function or unnamed namespace. Its symbol makes a second of the same name
// fail the build, and its section puts it into the table, in order.
#define VOLE_COMMAND(name, help, function)                                     \
  VOLE_COMMAND_LINKAGE __attribute__((used, section(".vole_commands." #name))) \
  const struct VoleCommand vole_command_##name = {#name, help, function}

#ifdef __cplusplus

#include "drivers/serial.h"

namespace vole {

// Edits a line and runs it, a byte at a time.
class Shell {
 public:
  static constexpr size_t longest_line = 127;
  static constexpr size_t most_words = 16;

  using Write = void (*)(const char* bytes, size_t count, void* context);

  // Both print the first prompt.
  Shell(Write write, void* context);
  explicit Shell(Serial port);

  // At the end of a line, runs its command before it returns.
  void feed(uint8_t byte);

  void print(const char* text) const;
  void print(uint32_t number) const;

 private:
  enum class Expects : uint8_t { anything, line_feed, bracket, end_of_sequence };

  void put(char byte) const { write_(&byte, 1, context_); }
  void show_line();
  void type(char byte);
  void erase();
  void end_line();
  void run_line();
  void complete();
  void remember();
  void recall(int step);

  Write write_;
  void* context_;
  char line_[longest_line + 1] = {};
  // Earlier lines, the latest first, each with a zero after it. An empty one ends them.
  char history_[256] = {};
  uint8_t length_ = 0;
  uint8_t recalled_ = 0;  // how many lines back
  bool overlong_ = false;
  Expects expects_ = Expects::anything;
};

// Serves a shell for ever, with the calling thread. A task feeds a Shell from Serial::read instead.
[[noreturn]] void run_shell(Serial port = console);

}  // namespace vole

#endif
