#include "cli/filtered_output.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <array>

#include "support/error.h"

namespace vole::cli {
namespace {

void print_backtrace(std::string_view text) { llvm::errs() << "\n" << text; }

}  // namespace

debug::TraceFilter make_console_filter(std::string elf) {
  return {std::move(elf), [](std::string_view text) { (llvm::outs() << text).flush(); }, print_backtrace};
}

void copy_through(int descriptor, debug::TraceFilter& filter) {
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0;
       (count = llvm::sys::RetryAfterSignal(-1, read, descriptor, bytes.data(), bytes.size())) > 0;)
    filter.write({bytes.data(), static_cast<size_t>(count)});
  filter.finish();
}

FilteredOutput::FilteredOutput(std::string elf) : real_output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  std::array<int, 2> ends{};
  if (real_output_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot make a pipe for the console: " + llvm::sys::StrError());
  llvm::outs().flush();
  dup2(ends[1], STDOUT_FILENO);
  close(ends[1]);
  reader_ = std::thread([this, source = ends[0], elf = std::move(elf)] {
    llvm::raw_fd_ostream out(real_output_, /*shouldClose=*/false, /*unbuffered=*/true);
    debug::TraceFilter filter(elf, [&](std::string_view text) { out << text; }, print_backtrace);
    copy_through(source, filter);
    close(source);
  });
}

// Putting our output back closes the last writing end of the pipe.
FilteredOutput::~FilteredOutput() {
  dup2(real_output_, STDOUT_FILENO);
  reader_.join();
  close(real_output_);
}

}  // namespace vole::cli
