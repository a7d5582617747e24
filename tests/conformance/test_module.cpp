#include "test_module.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::conformance {

// As in Go's runner, a package's path is "test/" and the name of its first file.
TestModule::TestModule(const std::string& path) {
  llvm::SmallString<128> made;
  if (const std::error_code failure = llvm::sys::fs::createUniqueDirectory("vole-conformance", made))
    throw Error("cannot make a temporary folder: " + failure.message());
  folder_ = made.str();
  write_file(folder_ + "/go.mod", "module test\n\ngo 1.26\n");

  const llvm::Regex clause("^package ([A-Za-z0-9_]+)", llvm::Regex::Newline);
  std::map<std::string, std::string> folders = {{"main", folder_}};
  for (const std::string& file : files_in(llvm::StringRef(path).rsplit('.').first.str() + ".dir")) {
    const std::string text = read_file(file);
    llvm::SmallVector<llvm::StringRef> found;
    if (!clause.match(text, &found)) throw Error(file + " has no package clause");
    const std::string& folder =
        folders.emplace(found[1], folder_ + "/" + llvm::sys::path::stem(file).str()).first->second;
    make_folder(folder);
    // Go's runner compiles a file that is named like a test as it does any other.
    write_file(folder + "/" + replace_all(file_name(file), "_test.go", "_main.go"),
               replace_all(text, "\"./", "\"test/"));
  }
}

TestModule::~TestModule() { std::ignore = llvm::sys::fs::remove_directories(folder_); }

}  // namespace vole::conformance
