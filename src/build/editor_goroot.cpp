#include "build/editor_goroot.h"

#include <llvm/Support/FileSystem.h>

#include <set>

#include "build/cache.h"
#include "build/device.h"
#include "load/goroot.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

namespace fs = llvm::sys::fs;

// The real path of each file, by its path in the new tree.
using Links = std::map<std::string, std::string>;

Links own_packages(const Options& options, const std::string& upstream) {
  Links links;
  std::string overlay = data_path("goroot");
  for (const std::string& path : files_under(overlay)) {
    std::string name = "src" + path.substr(overlay.size());
    if (extension(path) == ".go" && files_in(upstream + "/" + parent_folder(name)).empty())
      links[name] = path;
  }
  std::string device = "device/" + options.target.device_package;
  if (std::optional<std::string> folder = device_package(options.target, device)) {
    for (const std::string& path : files_in(*folder)) links["src/" + device + "/" + file_name(path)] = path;
  }
  return links;
}

// The folders that lead to our files must be real ones. Whatever else Go has in them is linked whole.
void add_upstream(Links& links, const std::string& upstream) {
  std::set<std::string> folders = {""};
  for (const auto& [name, path] : links) {
    for (std::string folder = parent_folder(name); !folder.empty(); folder = parent_folder(folder))
      folders.insert(folder);
  }
  for (const std::string& folder : folders) {
    std::error_code failure;
    for (fs::directory_iterator entry(upstream + "/" + folder, failure), end; entry != end && !failure;
         entry.increment(failure)) {
      std::string name = (folder.empty() ? "" : folder + "/") + file_name(entry->path());
      if (!folders.contains(name)) links.try_emplace(name, upstream + "/" + name);
    }
  }
}

}  // namespace

std::string make_editor_goroot(const Options& options) {
  std::string upstream = load::find_upstream_goroot();
  Links own = own_packages(options, upstream);
  Links links = own;
  add_upstream(links, upstream);
  Strings ingredients = {"editor", data_root()};
  for (const auto& [name, path] : links) append(ingredients, {name, path});
  std::string root = generated_folder(cache_key(ingredients));

  for (const auto& [name, path] : links) {
    make_folder(parent_folder(root + "/" + name));
    std::error_code failure = fs::create_link(path, root + "/" + name);
    if (failure && failure != std::errc::file_exists)
      throw Error("cannot create " + root + "/" + name + ": " + failure.message());
  }
  // Go's compiler allows functions without bodies only in packages that have assembly.
  for (const auto& [name, path] : own) {
    std::string marker = root + "/" + parent_folder(name) + "/bodies.s";
    if (!is_file(marker)) write_file(marker, "");
  }
  return root;
}

}  // namespace vole::build
