#include "support/files.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include "support/error.h"

namespace vole {

std::string read_file(const std::string& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) throw Error("cannot read " + path + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void write_file(const std::string& path, std::string_view content) {
  llvm::Error failure = llvm::writeToOutput(path, [&](llvm::raw_ostream& out) {
    out << content;
    return llvm::Error::success();
  });
  if (failure) throw Error("cannot write " + llvm::toString(std::move(failure)));
}

}  // namespace vole
