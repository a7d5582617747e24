#pragma once

#include <string>
#include <thread>

namespace vole {

// A path whose content we collect, for a library that would replace a MemoryFile instead of writing into it.
// Unlike a temporary file, it needs no room on a disk and leaves nothing behind.
class Pipe {
 public:
  Pipe();  // Throws Error.
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { finish(); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(write_end_); }
  // All that was written. Whoever opened the path must have closed it.
  std::string finish();

 private:
  int write_end_ = -1;
  std::string content_;
  std::thread reader_;
};

}  // namespace vole
