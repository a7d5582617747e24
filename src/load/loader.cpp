#include "load/loader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "load/graph.h"
#include "load/test_main.h"
#include "load/test_positions.h"
#include "support/error.h"
#include "support/paths.h"
#include "syntax/parser.h"

namespace vole::load {
namespace {

// Moves out the files of the external test package.
std::vector<std::unique_ptr<syntax::File>> take_external_tests(Package& package) {
  std::vector<std::unique_ptr<syntax::File>> external;
  for (auto& file : package.files) {
    if (is_external_test(*file)) external.push_back(std::move(file));
  }
  std::erase(package.files, nullptr);
  return external;
}

// Adds `shown` plus the relative path of each folder with Go files at or under `root`.
void add_packages_under(const std::string& root, const std::string& shown, std::set<std::string>& packages) {
  for (const std::string& file : files_under(root)) {
    if (!file.ends_with(".go")) continue;
    const std::string relative = parent_folder(file).substr(root.size());
    std::string folder = root;
    const bool is_hidden =
        llvm::any_of(llvm::drop_begin(llvm::split(relative, '/')), [&](llvm::StringRef part) {
          folder += "/" + part.str();
          return part.starts_with(".") || part.starts_with("_") || part == "testdata" || part == "vendor" ||
                 is_file(folder + "/go.mod");
        });
    if (!is_hidden) packages.insert(shown + relative);
  }
}

// Returns the main package.
Package& add_test_packages(Graph& graph, Package& tested, const Config& config, const TestOptions& options,
                           Sources& sources, Diagnostics& diagnostics) {
  Skips skips;
  if (tested.is_library) skips = remove_skipped_tests(config, tested);

  std::vector<Package*> with_tests;
  std::vector<std::unique_ptr<syntax::File>> external = take_external_tests(tested);
  if (!tested.files.empty()) with_tests.push_back(&tested);
  if (!external.empty()) {
    with_tests.push_back(&graph.add_parsed(tested.path + "_test", std::move(external)));
    with_tests.back()->is_library = tested.is_library;
  }
  note_test_positions(with_tests, sources);

  std::string main = write_test_main(tested.path, with_tests, options, skips, diagnostics);
  std::vector<std::unique_ptr<syntax::File>> files;
  files.push_back(syntax::parse_file(sources.add("_testmain.go", std::move(main)), diagnostics));
  return graph.add_parsed(tested.path + ".test", std::move(files));
}

}  // namespace

Program load_program(const Config& config, const std::vector<std::string>& arguments, Sources& sources,
                     Diagnostics& diagnostics) {
  Graph graph(config, sources, diagnostics);
  Package& requested = graph.add_requested(arguments, config.test.has_value());
  if (config.test)
    return graph.complete(add_test_packages(graph, requested, config, *config.test, sources, diagnostics));
  requested.is_library = false;
  return graph.complete(requested);
}

TestedPackage find_tested_package(const Config& config, const std::vector<std::string>& arguments) {
  Sources sources;
  Diagnostics reported_when_built(sources);
  Graph graph(config, sources, reported_when_built);
  const Package& package = graph.add_requested(arguments, true);
  return {package.path, llvm::any_of(package.files, [](const auto& file) { return is_test_file(*file); })};
}

std::vector<std::string> expand_pattern(const Config& config, const std::string& pattern) {
  llvm::StringRef prefix = pattern;
  if (!prefix.consume_back("/...")) return {pattern};
  const std::string start = prefix.str();
  std::set<std::string> packages;
  if (!start.starts_with('.') && !start.starts_with('/')) {
    add_packages_under(config.upstream_goroot + "/src/" + start, start, packages);
    add_packages_under(config.overlay + "/" + start, start, packages);
  }
  if (packages.empty()) add_packages_under(absolute_path(start), start, packages);
  if (packages.empty()) throw Error(pattern + " matches no packages");
  return {packages.begin(), packages.end()};
}

}  // namespace vole::load
