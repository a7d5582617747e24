#include "drivers/shell.h"

#include <string.h>

#include "drivers/device.h"
#include "heap/heap.h"
#include "kernel/goroutine.h"

// From the linker script.
extern "C" const VoleCommand vole_commands_start[], vole_commands_end[];

namespace vole {
namespace {

constexpr char prompt[] = "> ";

struct BuiltIn {
  const char* name;
  const char* help;
  void (*run)(const Shell&);
};

void show_help(const Shell& shell);

void show_goroutines(const Shell& shell) {
  shell.print("goroutines: ");
  shell.print(static_cast<uint32_t>(vole_go_count()));
  shell.print("\r\n");
}

void show_heap(const Shell& shell) {
  HeapStatistics heap{};
  heap.size = static_cast<uint32_t>(vole_heap_end - vole_heap_start);
  if (vole_uses_heap) vole_heap_statistics(&heap);
  shell.print("heap: ");
  shell.print(heap.used_bytes);
  shell.print(" of ");
  shell.print(heap.size);
  shell.print(" bytes used, collections: ");
  shell.print(heap.collections);
  shell.print("\r\n");
}

void show_thread(const Shell& shell, const Executor& thread) {
  shell.print("thread ");
  shell.print(thread.index);
  if (thread.name != nullptr || thread.index == 0) {
    shell.print(" ");
    shell.print(thread.name != nullptr ? thread.name : "main");
  }
  shell.print(": priority ");
  shell.print(thread.priority);
  shell.print(", core ");
  shell.print(thread.core);
  shell.print((thread.state & Executor::suspended) != 0 ? ", suspended\r\n"
              : (thread.state & Executor::asleep) != 0  ? ", waiting\r\n"
                                                        : ", ready\r\n");
}

void show_threads(const Shell& shell) {
  if (!vole_uses_threads) return show_thread(shell, main_executor);
  for (const Executor* thread : executors) {
    if (thread != nullptr) show_thread(shell, *thread);
  }
}

constexpr BuiltIn built_ins[] = {
    {"goroutines", "Count the goroutines", show_goroutines},
    {"heap", "Show how full the heap is", show_heap},
    {"help", "List the commands", show_help},
    {"reboot", "Restart the chip", [](const Shell& /*shell*/) { reset(); }},
    {"threads", "List the threads", show_threads},
};

const VoleCommand* find_command(const char* name) {
  for (const VoleCommand* command = vole_commands_start; command != vole_commands_end; ++command) {
    if (strcmp(command->name, name) == 0) return command;
  }
  return nullptr;
}

// The program's commands, then the built-in ones that they do not replace.
template <typename Visit>
void each_command(Visit visit) {
  for (const VoleCommand* command = vole_commands_start; command != vole_commands_end; ++command) {
    visit(command->name, command->help);
  }
  for (const BuiltIn& command : built_ins) {
    if (find_command(command.name) == nullptr) visit(command.name, command.help);
  }
}

void show_help(const Shell& shell) {
  size_t widest = 0;
  each_command([&](const char* name, const char* /*help*/) {
    widest = strlen(name) > widest ? strlen(name) : widest;
  });
  each_command([&](const char* name, const char* help) {
    shell.print(name);
    for (size_t column = strlen(name); column < widest + 2; ++column) shell.print(" ");
    shell.print(help);
    shell.print("\r\n");
  });
}

// Splits a line in place, at spaces outside quotes. Returns what is wrong with it, or null.
const char* split(char* line, char** words, int& count) {
  char* end = line;
  for (const char* next = line;; *end++ = 0) {
    while (*next == ' ') ++next;
    if (*next == 0) return nullptr;
    if (count == Shell::most_words) return "too many words";
    words[count++] = end;
    char quote = 0;
    while (*next != 0) {
      const char byte = *next++;
      if (byte == ' ' && quote == 0) break;
      if (byte == quote) {
        quote = 0;
      } else if (quote == 0 && (byte == '"' || byte == '\'')) {
        quote = byte;
      } else {
        *end++ = byte == '\\' && quote != '\'' && *next != 0 ? *next++ : byte;
      }
    }
    if (quote != 0) return "a quote is not closed";
  }
}

}  // namespace

Shell::Shell(Write write, void* context) : write_(write), context_(context) { print(prompt); }

Shell::Shell(Serial port)
    : Shell(
          [](const char* bytes, size_t count, void* to) {
            static_cast<SerialPort*>(to)->write_now({reinterpret_cast<const uint8_t*>(bytes), count});
          },
          &serial_port(port.index)) {}

void Shell::print(const char* text) const { write_(text, strlen(text), context_); }

void Shell::print(uint32_t number) const {
  char digits[10];
  size_t first = sizeof digits;
  do {
    digits[--first] = static_cast<char>('0' + number % 10);
  } while ((number /= 10) != 0);
  write_(digits + first, sizeof digits - first, context_);
}

void Shell::feed(uint8_t byte) {
  constexpr uint8_t control_c = 3;
  constexpr uint8_t escape = 0x1B;
  constexpr uint8_t rub_out = 0x7F;
  const Expects expected = expects_;
  expects_ = Expects::anything;
  if (expected == Expects::bracket && (byte == '[' || byte == 'O')) {
    expects_ = Expects::end_of_sequence;
  } else if (expected == Expects::end_of_sequence && byte >= ' ') {
    // Numbers may come before the letter that ends it. A and B are the arrows up and down.
    if (byte < '@') expects_ = Expects::end_of_sequence;
    if (byte == 'A' || byte == 'B') recall(byte == 'A' ? 1 : -1);
  } else if (byte == '\r' || (byte == '\n' && expected != Expects::line_feed)) {
    if (byte == '\r') expects_ = Expects::line_feed;
    end_line();
  } else if (byte == control_c) {
    length_ = 0;
    overlong_ = false;
    end_line();
  } else if (byte == escape) {
    expects_ = Expects::bracket;
  } else if (byte == '\b' || byte == rub_out) {
    erase();
  } else if (byte == '\t') {
    complete();
  } else if (byte >= ' ') {
    type(static_cast<char>(byte));
  }
}

void Shell::show_line() {
  print(prompt);
  write_(line_, length_, context_);
}

// A line that has lost bytes is never run, since what is left of it might mean something else.
void Shell::type(char byte) {
  if (length_ == longest_line) overlong_ = true;
  if (overlong_) return;
  line_[length_++] = byte;
  put(byte);
}

void Shell::erase() {
  if (length_ == 0 || overlong_) return;
  // A character of UTF-8 goes whole.
  while (--length_ != 0 && (line_[length_] & 0xC0) == 0x80) {
  }
  print("\b \b");
}

void Shell::end_line() {
  print("\r\n");
  line_[length_] = 0;
  if (overlong_) {
    print("line too long: at most 127 bytes\r\n");
  } else {
    remember();
    run_line();
  }
  length_ = 0;
  recalled_ = 0;
  overlong_ = false;
  print(prompt);
}

void Shell::run_line() {
  char* words[most_words + 1] = {};
  int count = 0;
  if (const char* fault = split(line_, words, count)) {
    print(fault);
    return print("\r\n");
  }
  if (count == 0) return;
  if (const VoleCommand* command = find_command(words[0])) return command->run(count - 1, words + 1);
  for (const BuiltIn& command : built_ins) {
    if (strcmp(command.name, words[0]) == 0) return command.run(*this);
  }
  print("unknown command: ");
  print(words[0]);
  print(" (try help)\r\n");
}

// Types what all the names that fit have in common or, if that is nothing more, lists them.
void Shell::complete() {
  const auto fits = [&](const char* name) { return strncmp(name, line_, length_) == 0; };
  const char* first = nullptr;
  size_t shared = 0;
  int matches = 0;
  each_command([&](const char* name, const char* /*help*/) {
    if (!fits(name)) return;
    if (matches++ == 0) shared = strlen(first = name);
    while (strncmp(name, first, shared) != 0) --shared;
  });
  if (matches > 1 && shared == length_) {
    print("\r\n");
    each_command([&](const char* name, const char* /*help*/) {
      if (!fits(name)) return;
      print(name);
      print(--matches == 0 ? "\r\n" : "  ");
    });
    return show_line();
  }
  for (size_t index = length_; index < shared; ++index) type(first[index]);
  if (matches == 1) type(' ');
}

void Shell::remember() {
  if (length_ == 0 || strcmp(line_, history_) == 0) return;
  const size_t bytes = length_ + 1;
  memmove(history_ + bytes, history_, sizeof history_ - bytes);
  memcpy(history_, line_, bytes);
  // The oldest line may have been cut, and then goes whole.
  for (size_t index = sizeof history_ - 1; history_[index] != 0; --index) history_[index] = 0;
}

void Shell::recall(int step) {
  const int wanted = recalled_ + step;
  if (wanted < 0) return;
  const char* line = "";
  for (size_t back = 0, offset = 0; back != static_cast<size_t>(wanted); ++back, offset += strlen(line) + 1) {
    if (offset >= sizeof history_ || history_[offset] == 0) return;
    line = history_ + offset;
  }
  recalled_ = static_cast<uint8_t>(wanted);
  length_ = static_cast<uint8_t>(strlen(line));
  overlong_ = false;
  memcpy(line_, line, length_);
  print("\r\x1B[K");
  show_line();
}

void run_shell(Serial port) {
  for (Shell shell(port);;) {
    uint8_t byte = 0;
    block(port.read({&byte, 1}));
    shell.feed(byte);
  }
}

}  // namespace vole

extern "C" {

// For package machine/shell.
[[noreturn]] void vole_shell_serve(vole::Closure<uint8_t*>* read, vole::Closure<const char*, size_t>* write) {
  const auto call = [](const char* bytes, size_t count, void* closure) {
    (*static_cast<decltype(write)>(closure))(bytes, count);
  };
  for (vole::Shell shell(call, write);;) {
    uint8_t byte = 0;
    (*read)(&byte);
    shell.feed(byte);
  }
}

// For the build's table of Go commands. A command may keep its arguments, so they go on the heap.
void vole_shell_call_go(int count, char** arguments, void (*command)(void* slice)) {
  struct String {
    char* bytes;
    size_t length;
  };
  struct Slice {
    String* strings;
    int length;
    int capacity;
  };
  auto* slice =
      static_cast<Slice*>(vole_alloc(sizeof(Slice) + count * sizeof(String), vole::layout_all_pointers));
  *slice = {count == 0 ? nullptr : reinterpret_cast<String*>(slice + 1), count, count};
  for (int index = 0; index != count; ++index) {
    const size_t length = strlen(arguments[index]);
    slice->strings[index] = {static_cast<char*>(vole_alloc(length, vole::layout_no_pointers)), length};
    memcpy(slice->strings[index].bytes, arguments[index], length);
  }
  command(slice);
}
}
