// Opens what the linker has made. Unlike src/image, this takes AArch64's 64-bit files too.
#pragma once

#include <llvm/Object/ELFObjectFile.h>

#include <memory>
#include <string_view>

#include "support/error.h"

namespace vole::rom {

template <typename T>
T checked(llvm::Expected<T> value) {
  if (!value) throw Error("cannot read the linker's output: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

// The bytes must outlive the result.
inline std::unique_ptr<llvm::object::ELFObjectFileBase> open_object(std::string_view bytes) {
  return llvm::cast<llvm::object::ELFObjectFileBase>(
      checked(llvm::object::ObjectFile::createELFObjectFile(llvm::MemoryBufferRef(bytes, "rom"))));
}

}  // namespace vole::rom
