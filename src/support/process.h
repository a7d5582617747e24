#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vole {

// A file in memory that child processes can open by path. It leaves nothing behind, however we end.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = {});
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  std::string path() const;
  std::string read() const;

 private:
  int descriptor_;
};

struct ProcessOptions {
  bool share_console = false;  // Pass on our standard input and output, instead of capturing the output.
  bool share_errors = false;
  std::optional<std::chrono::nanoseconds> time_limit;
};

struct ProcessResult {
  int status = 0;  // 128 plus the number, after a signal.
  bool timed_out = false;
  std::string output;
  std::string errors;
};

// Runs a program from PATH, with no shell, and waits for it. It never outlives this process.
// Throws Error if there is no such program.
ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options = {});

// The path of a program on PATH. Throws Error.
std::string find_program(const std::string& name);

}  // namespace vole
