#include "support/files.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include "support/error.h"

namespace vole {
namespace {

namespace fs = llvm::sys::fs;

std::error_code write_all(llvm::raw_fd_ostream& out, std::string_view content) {
  (out << content).flush();
  std::error_code failure = out.error();
  out.clear_error();
  return failure;
}

}  // namespace

std::string read_file(const std::string& path) {
  constexpr uint64_t largest_file = 256 << 20;
  if (uint64_t size = 0; !fs::file_size(path, size) && size > largest_file)
    throw Error("cannot read " + path + ": it is larger than 256 MiB");
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) throw Error("cannot read " + path + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void write_file(const std::string& path, std::string_view content) {
  auto fail = [&](const std::error_code& cause) {
    return Error("cannot write " + path + ": " + cause.message());
  };
  // Standard output, a pipe or a device cannot be replaced.
  if (bool is_special = false; path == "-" || (!fs::is_other(path, is_special) && is_special)) {
    std::error_code failure;
    llvm::raw_fd_ostream out(path, failure);
    if (failure || (failure = write_all(out, content))) throw fail(failure);
    return;
  }
  llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(path + ".part-%%%%%%");
  if (!temporary) throw fail(llvm::errorToErrorCode(temporary.takeError()));
  llvm::raw_fd_ostream out(temporary->FD, /*shouldClose=*/false);
  if (std::error_code failure = write_all(out, content)) {
    llvm::consumeError(temporary->discard());
    throw fail(failure);
  }
  if (llvm::Error failure = temporary->keep(path)) throw fail(llvm::errorToErrorCode(std::move(failure)));
}

}  // namespace vole
