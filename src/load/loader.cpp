#include "load/loader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "load/graph.h"
#include "load/test_main.h"
#include "support/error.h"
#include "support/paths.h"
#include "syntax/parser.h"

namespace vole::load {
namespace {

// Moves out the files of the external test package.
std::vector<std::unique_ptr<syntax::File>> take_external_tests(Package& package) {
  std::vector<std::unique_ptr<syntax::File>> external;
  for (auto& file : package.files) {
    if (is_test_file(*file) && file->package_name != nullptr && file->package_name->text.ends_with("_test")) {
      external.push_back(std::move(file));
    }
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

}  // namespace

Program load_program(const Config& config, const std::vector<std::string>& arguments, Sources& sources,
                     Diagnostics& diagnostics) {
  Graph graph(config, sources, diagnostics);
  return graph.complete(graph.add_requested(arguments, false));
}

TestProgram load_test_program(const Config& config, const std::vector<std::string>& arguments,
                              const TestOptions& options, Sources& sources, Diagnostics& diagnostics) {
  Graph graph(config, sources, diagnostics);
  Package& tested = graph.add_requested(arguments, true);
  TestProgram result{tested.path};
  if (llvm::none_of(tested.files, [](const auto& file) { return is_test_file(*file); })) return result;

  std::vector<const Package*> with_tests;
  std::vector<std::unique_ptr<syntax::File>> external = take_external_tests(tested);
  if (!tested.files.empty()) with_tests.push_back(&tested);
  if (!external.empty()) with_tests.push_back(&graph.add_parsed(tested.path + "_test", std::move(external)));

  const SourceFile& main =
      sources.add("_testmain.go", write_test_main(tested.path, with_tests, options, diagnostics));
  std::vector<std::unique_ptr<syntax::File>> files;
  files.push_back(syntax::parse_file(main, diagnostics));
  result.program = graph.complete(graph.add_parsed(tested.path + ".test", std::move(files)));
  return result;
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
