#include "support/paths.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "support/error.h"

namespace vole {
namespace {

namespace fs = llvm::sys::fs;

std::string share_folder() {
  return parent_folder(parent_folder(fs::getMainExecutable("vole", nullptr))) + "/share/vole";
}

std::string find_data_root() {
  std::string share = share_folder();
  // In a build tree the folders are links into the sources, whose real paths read better in messages.
  llvm::SmallString<128> targets;
  if (fs::real_path(share + "/targets", targets)) throw Error("the installation lacks " + share + "/targets");
  return parent_folder(targets.str());
}

template <typename Iterator>
std::vector<std::string> list_files(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (Iterator entry(folder, failure), end; entry != end && !failure; entry.increment(failure)) {
    if (entry->type() == fs::file_type::regular_file) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

const std::string& data_root() {
  static const std::string root = find_data_root();
  return root;
}

std::string data_path(std::string_view relative) {
  // The link to Go's tree is made at installation, and is not among the sources.
  return (relative == "go" ? share_folder() : data_root()) + "/" + std::string(relative);
}

std::string absolute_path(std::string_view path) {
  llvm::SmallString<128> result(path);
  if (std::error_code failure = fs::make_absolute(result)) {
    throw Error("cannot find the current folder: " + failure.message());
  }
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

std::string parent_folder(std::string_view path) { return llvm::sys::path::parent_path(path).str(); }
std::string file_name(std::string_view path) { return llvm::sys::path::filename(path).str(); }
std::string extension(std::string_view path) { return llvm::sys::path::extension(path).str(); }

bool is_file(const std::string& path) { return fs::is_regular_file(path); }
bool is_folder(const std::string& path) { return fs::is_directory(path); }

std::vector<std::string> files_in(const std::string& folder) {
  return list_files<fs::directory_iterator>(folder);
}

std::vector<std::string> files_under(const std::string& folder) {
  return list_files<fs::recursive_directory_iterator>(folder);
}

void make_folder(const std::string& path) {
  if (std::error_code failure = fs::create_directories(path)) {
    throw Error("cannot create " + path + ": " + failure.message());
  }
}

}  // namespace vole
