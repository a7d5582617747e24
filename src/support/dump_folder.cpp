#include "support/dump_folder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include "support/files.h"
#include "support/paths.h"

namespace vole {
namespace {

// Lists what a dump wrote, so that the next one removes those files and none of the user's.
constexpr const char* list_name = "/.vole-dump";

}  // namespace

DumpFolder::DumpFolder(std::string path) : path_(std::move(path)) {
  if (!enabled()) return;
  make_folder(path_);
  if (!is_file(path_ + list_name)) return;
  std::string earlier = read_file(path_ + list_name);
  for (llvm::StringRef name : llvm::split(llvm::StringRef(earlier).trim(), '\n')) {
    std::ignore = llvm::sys::fs::remove(path_ + "/" + file_name(name));
  }
}

void DumpFolder::write(std::string_view name, std::string_view content) {
  if (!enabled()) return;
  std::string numbered = llvm::formatv("{0,0+3}-{1}", ++count_, name);
  written_ += numbered + "\n";
  write_file(path_ + list_name, written_);
  write_file(path_ + "/" + numbered, content);
}

}  // namespace vole
