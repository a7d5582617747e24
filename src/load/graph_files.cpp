// How a package's files are chosen, read and parsed.
#include <algorithm>
#include <atomic>
#include <thread>

#include "load/graph.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "syntax/parser.h"

namespace vole::load {
namespace {

// The path of a package that is in no module, as in Go.
constexpr const char* anonymous_path = "command-line-arguments";

// A file's constraint cannot choose an older language than this.
constexpr int oldest_file_version = 21;

bool is_foreign_source(const std::string& path) {
  const std::string suffix = extension(path);
  return suffix == ".c" || suffix == ".cc" || suffix == ".cpp" || suffix == ".cxx" || suffix == ".S" ||
         suffix == ".s";
}

std::vector<std::string> with_cgo(std::vector<std::string> tags) {
  tags.emplace_back("cgo");
  return tags;
}

bool is_source(const std::string& path) { return path.ends_with(".go") || is_foreign_source(path); }

}  // namespace

Graph::Graph(const Config& config, Sources& sources, Diagnostics& diagnostics)
    : config_(config),
      sources_(sources),
      diagnostics_(diagnostics),
      tags_(config.build_tags),
      user_tags_(with_cgo(config.build_tags)),
      working_folder_(absolute_path(".")) {}

Graph::Entry& Graph::add(std::string path, std::string folder) {
  Entry& entry = entries_[path];
  entry.package = std::make_unique<Package>();
  entry.package->path = std::move(path);
  entry.package->folder = std::move(folder);
  unvisited_.push_back(entry.package.get());
  return entry;
}

Package& Graph::add_requested(const std::vector<std::string>& arguments, bool with_tests) {
  const auto names_file = [](const std::string& argument) {
    return is_source(argument) && !is_folder(argument);
  };
  if (!arguments.empty() && std::ranges::all_of(arguments, names_file)) {
    requested_ = &add_from_files(arguments);
  } else if (arguments.size() > 1) {
    throw Error("name one package, or files of one package");
  } else {
    requested_ = &add_named(arguments.empty() ? "." : arguments.front(), with_tests);
  }
  if (unparsed_.empty() && !diagnostics_.has_errors()) {
    throw Error((go_files_in(requested_->folder).empty() ? "no Go files in "
                                                         : "build constraints exclude all Go files in ") +
                requested_->folder);
  }
  parse_unparsed();
  return *requested_;
}

Package& Graph::add_named(const std::string& argument, bool with_tests) {
  const bool is_path = argument.starts_with('.') || argument.starts_with('/');
  if (!is_path) {
    if (const std::optional<LibraryFiles> files = find_library_package(config_, argument)) {
      return add_from_library(argument, *files, with_tests);
    }
  }
  if (is_folder(argument)) {
    const std::string folder = absolute_path(argument);
    const Modules& modules = modules_.emplace(config_.upstream_goroot, folder);
    return add_from_folder(modules.path_of(folder).value_or(anonymous_path),
                           {folder, modules.language_version()}, with_tests);
  }
  if (is_path) throw Error("there is no folder " + argument);
  const ModulePackage found =
      modules_.emplace(config_.upstream_goroot, working_folder_).find({argument}).at(argument);
  if (!found.fault.empty()) throw Error("cannot find package " + argument + ": " + found.fault);
  return add_from_folder(argument, found, with_tests);
}

// Files that are named one by one are built whatever their constraints say.
Package& Graph::add_from_files(const std::vector<std::string>& paths) {
  const std::string folder = parent_folder(absolute_path(paths.front()));
  const Modules& modules = modules_.emplace(config_.upstream_goroot, folder);
  Package& package = *add(anonymous_path, folder).package;
  std::set<std::string> seen;
  for (const std::string& written : paths) {
    const std::string path = absolute_path(written);
    if (!seen.insert(path).second) continue;
    if (is_foreign_source(path)) {
      package.foreign_sources.push_back(path);
    } else if (parent_folder(path) == folder) {
      read_source(package, path, modules.language_version(), true);
    } else {
      throw Error("named Go files must all be in one folder; have " + folder + " and " + parent_folder(path));
    }
  }
  return package;
}

Package& Graph::add_from_library(const std::string& path, const LibraryFiles& files, bool with_tests) {
  Entry& entry = add(path, files.folder);
  entry.from_library = true;
  entry.package->is_library = true;
  entry.overlay_files = read_files(*entry.package, files.overlay, go_version, with_tests);
  read_files(*entry.package, files.upstream, go_version, with_tests);
  return *entry.package;
}

Package& Graph::add_from_folder(const std::string& path, const ModulePackage& found, bool with_tests) {
  Package& package = *add(path, found.folder).package;
  read_files(package, go_files_in(found.folder), found.language_version, with_tests);
  for (const std::string& file : files_in(found.folder)) {
    if (is_foreign_source(file) && tags_.allows_name(file_name(file)) &&
        user_tags_.judge(read_file(file)).included) {
      package.foreign_sources.push_back(file);
    }
  }
  return package;
}

Package& Graph::add_parsed(std::string path, std::vector<std::unique_ptr<syntax::File>> files) {
  Entry& entry = add(std::move(path), requested_->folder);
  entry.from_library = entry_of(*requested_).from_library;
  entry.package->files = std::move(files);
  return *entry.package;
}

// Returns how many of the files belong to the build.
size_t Graph::read_files(Package& package, const std::vector<std::string>& paths, int language_version,
                         bool with_tests) {
  size_t count = 0;
  for (const std::string& path : paths) {
    if (!tags_.allows_name(file_name(path)) || (!with_tests && path.ends_with("_test.go"))) continue;
    if (read_source(package, path, language_version, false)) ++count;
  }
  return count;
}

bool Graph::read_source(Package& package, const std::string& path, int language_version, bool is_forced) {
  std::string text = read_file(path);
  const Verdict verdict = (package.is_library ? tags_ : user_tags_).judge(text);
  if (!verdict.included && !is_forced && verdict.fault.empty()) return false;
  const SourceFile& source = sources_.add(shown_path(path), std::move(text));
  if (!verdict.fault.empty()) {
    diagnostics_.error(source.position(verdict.fault_offset), "build-constraint", verdict.fault);
  }
  if (verdict.language_version != 0)
    language_version = std::max(verdict.language_version, oldest_file_version);
  unparsed_.push_back({&source, &package, language_version});
  return true;
}

std::string Graph::shown_path(const std::string& path) const {
  return path.starts_with(working_folder_ + "/") ? path.substr(working_folder_.size() + 1) : path;
}

void Graph::parse_unparsed() {
  const std::vector<UnparsedFile> files = std::exchange(unparsed_, {});
  std::vector<std::unique_ptr<syntax::File>> trees(files.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < files.size(); index = next++) {
      trees[index] = syntax::parse_file(*files[index].source, diagnostics_);
    }
  };
  {
    constexpr size_t files_per_thread = 4;
    std::vector<std::jthread> others;
    const size_t threads =
        std::min<size_t>(std::thread::hardware_concurrency(), files.size() / files_per_thread);
    while (others.size() + 1 < threads) others.emplace_back(work);
    work();
  }

  std::set<Package*> packages;
  for (size_t index = 0; index < files.size(); ++index) {
    trees[index]->language_version = files[index].language_version;
    files[index].package->files.push_back(std::move(trees[index]));
    packages.insert(files[index].package);
  }
  for (const Package* package : packages) {
    const std::span all(package->files);
    const size_t overlay = entry_of(*package).overlay_files;
    remove_replaced_declarations(all.first(overlay), all.subspan(overlay));
  }
}

}  // namespace vole::load
