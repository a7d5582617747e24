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
Links upstream_links(const Links& own, const std::string& upstream) {
  Links links;
  std::set<std::string> folders = {""};
  for (const auto& [name, path] : own) {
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
  return links;
}

// Go's compiler refuses directives that it does not know, such as //go:inline, inside its library.
std::string without_directives(const std::string& source) {
  return replace_all(replace_all(source, "//go:", "// go:"), "// go:build", "//go:build");
}

}  // namespace

std::string make_editor_goroot(const Options& options) {
  std::string upstream = load::find_upstream_goroot();
  Links own = own_packages(options, upstream);
  GeneratedFiles files;
  Strings ingredients = {"editor", upstream};
  for (const auto& [name, path] : own) {
    files[name] = without_directives(read_file(path));
    // Go's compiler allows functions without bodies only in packages that have assembly.
    files[parent_folder(name) + "/bodies.s"] = "";
    append(ingredients, {name, files[name]});
  }
  std::string key = cache_key(ingredients);
  fill_generated_folder(key, [&] { return files; });

  std::string root = generated_folder(key);
  for (const auto& [name, path] : upstream_links(own, upstream)) {
    std::error_code failure = fs::create_link(path, root + "/" + name);
    if (failure && failure != std::errc::file_exists)
      throw Error("cannot create " + root + "/" + name + ": " + failure.message());
  }
  return root;
}

}  // namespace vole::build
