#include "load/modules.h"

#include <llvm/ADT/StringExtras.h>

#include "load/library.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::load {
namespace {

using llvm::StringRef;

// The language of a module whose go.mod names none.
constexpr int unstated_version = 16;

// The nearest folder at or above this one that has a go.mod, or empty.
std::string module_root(std::string folder) {
  for (; !folder.empty() && !is_file(folder + "/go.mod"); folder = parent_folder(folder)) {
    if (folder == "/") return "";
  }
  return folder;
}

// The N of a version such as 1.N.2 or 1.Nrc1.
int minor_version(StringRef version) {
  int minor = 0;
  return version.consume_front("1.") && !version.consumeInteger(10, minor) ? minor : unstated_version;
}

std::string too_new(int version) {
  return "needs Go 1." + std::to_string(version) + ", but Vole builds Go 1." + std::to_string(go_version);
}

}  // namespace

Modules::Modules(std::string goroot, std::string folder)
    : goroot_(std::move(goroot)), folder_(std::move(folder)), root_(module_root(folder_)) {
  if (root_.empty()) return;
  const std::string path = root_ + "/go.mod";
  const std::string text = read_file(path);
  StringRef content = without_byte_order_mark(text);

  language_version_ = unstated_version;
  for (const StringRef line : llvm::split(content, '\n')) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(line.split("//").first, words);
    if (words.size() != 2) continue;
    if (words[0] == "module") module_path_ = words[1].trim("\"`");
    if (words[0] == "go") language_version_ = minor_version(words[1]);
  }
  if (module_path_.empty()) throw Error(path + " has no `module` line");
  if (language_version_ > go_version) throw Error(path + " " + too_new(language_version_));
}

std::optional<std::string> Modules::path_of(const std::string& folder) const {
  if (root_.empty() || module_root(folder) != root_) return std::nullopt;
  return module_path_ + folder.substr(root_.size());
}

std::optional<std::string> Modules::folder_in_main_module(const std::string& import_path) const {
  if (root_.empty() || !(import_path + "/").starts_with(module_path_ + "/")) return std::nullopt;
  std::string folder = root_ + import_path.substr(module_path_.size());
  if (module_root(folder) != root_ || go_files_in(folder).empty()) return std::nullopt;
  return folder;
}

// Gives four fields for each package, each ended by a zero byte.
std::string Modules::run_go_list(const std::vector<std::string>& import_paths) const {
  constexpr StringRef format =
      R"(-f={{.ImportPath}}{{"\x00"}}{{.Dir}}{{"\x00"}}{{with .Module}}{{.GoVersion}}{{end}}{{"\x00"}})"
      R"({{with .Error}}{{.Err}}{{end}}{{"\x00"}})";
  std::vector<std::string> command = {"env",
                                      "GOROOT=" + goroot_,
                                      "GOTOOLCHAIN=local",
                                      "GOOS=linux",
                                      "GOARCH=arm",
                                      goroot_ + "/bin/go",
                                      "-C",
                                      folder_,
                                      "list",
                                      "-e",
                                      "-find",
                                      format.str(),
                                      "--"};
  command.insert(command.end(), import_paths.begin(), import_paths.end());
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error("cannot resolve modules: " + StringRef(result.errors).trim().str());
  return result.output;
}

std::map<std::string, ModulePackage> Modules::find(const std::vector<std::string>& import_paths) const {
  std::map<std::string, ModulePackage> found;
  std::vector<std::string> foreign;
  for (const std::string& path : import_paths) {
    if (const std::optional<std::string> folder = folder_in_main_module(path)) {
      found[path] = {*folder, language_version_};
    } else if (root_.empty()) {
      found[path].fault = "it is not in the library, and there is no go.mod in " + folder_ + " or above it";
    } else {
      found[path].fault = "no module provides it";
      foreign.push_back(path);
    }
  }
  if (foreign.empty()) return found;

  const std::string listing = run_go_list(foreign);
  llvm::SmallVector<StringRef> fields;
  StringRef(listing).split(fields, '\0');
  for (size_t at = 0; at + 4 <= fields.size(); at += 4) {
    ModulePackage& package = found[fields[at].trim().str()];
    package = {fields[at + 1].str(), minor_version(fields[at + 2])};
    // With a folder, go's complaints are about its files, which it judges by other build tags than ours.
    if (package.folder.empty()) package.fault = fields[at + 3];
    if (package.language_version > go_version)
      package.fault = "its module " + too_new(package.language_version);
  }
  return found;
}

}  // namespace vole::load
