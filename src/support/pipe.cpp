#include "support/pipe.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <unistd.h>

#include <array>

#include "support/error.h"

namespace vole {

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + llvm::sys::StrError());
  write_end_ = ends[1];
  reader_ = std::thread([this, read_end = ends[0]] {
    std::array<char, 1 << 16> bytes{};
    ssize_t count = 0;
    while ((count = llvm::sys::RetryAfterSignal(-1, read, read_end, bytes.data(), bytes.size())) > 0)
      content_.append(bytes.data(), count);
    close(read_end);
  });
}

std::string Pipe::finish() {
  if (reader_.joinable()) {
    close(write_end_);
    reader_.join();
  }
  return std::move(content_);
}

}  // namespace vole
