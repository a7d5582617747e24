// The parser and the type checker, on a package of one file. Imports other than "unsafe" are not found.
#include "fuzzer.h"
#include "syntax/parser.h"
#include "types/checker.h"

void vole::fuzz::take(std::string_view input) {
  Sources sources;
  Diagnostics diagnostics(sources);
  const auto file = syntax::parse_file(sources.add("a.go", std::string(input)), diagnostics);
  require(!file->has_syntax_errors || diagnostics.has_errors(), "a syntax error is reported");
  types::Checker checker(diagnostics);
  if (!file->has_syntax_errors) {
    const auto importer = [](std::string_view /*path*/) -> types::Package* { return nullptr; };
    accepts([&] { checker.check_package(*checker.add_package("main", {file.get()}, importer)); });
  }
  for (const Diagnostic& diagnostic : diagnostics.sorted())
    require(static_cast<bool>(diagnostic.position), "an error has a position");
  diagnostics.render();
}
