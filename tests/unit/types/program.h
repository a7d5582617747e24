#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "support/files.h"
#include "syntax/parser.h"
#include "types/checker.h"

namespace vole::types {

// A program of one file, with its names declared and nothing checked yet. It may import the packages in
// tests/unit/types/library.
class Program {
 public:
  explicit Program(std::string text, int language_version = 26) {
    syntax::File* file = parse(std::move(text));
    file->language_version = language_version;
    const Checker::Importer importer = [this](std::string_view path) {
      return imports_.at(std::string(path));
    };
    for (const syntax::ImportDecl* import : file->imports) {
      const std::string path(import->path->text.substr(1, import->path->text.size() - 2));
      if (path == "unsafe" || imports_.contains(path)) continue;
      syntax::File* library = parse(read_file("tests/unit/types/library/" + path + ".go"));
      imports_[path] = checker.add_package(path, {library}, importer, true);
    }
    package = checker.add_package("main", {file}, importer);
  }

  const syntax::File& file() const { return *files_[0]; }
  Object& operator[](std::string_view name) { return *checker.lookup(*package, name); }

  // Checks all of it, and gives the diagnostics as users see them.
  std::string check() {
    checker.check_package(*package);
    return diagnostics.render();
  }

  Sources sources;
  Diagnostics diagnostics{sources};
  Checker checker{diagnostics};
  Package* package = nullptr;

 private:
  syntax::File* parse(std::string text) {
    return files_.emplace_back(syntax::parse_file(sources.add("a.go", std::move(text)), diagnostics)).get();
  }

  std::vector<std::unique_ptr<syntax::File>> files_;
  std::map<std::string, Package*> imports_;
};

}  // namespace vole::types
