// Each file in rules/ is about one group of rules. A comment `// error COLUMN: message [code]` gives a
// diagnostic of its line; any missing or extra one fails the file. `//go:build go1.N` sets its language.
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "program.h"
#include "support/paths.h"

namespace vole::types {
namespace {

using llvm::StringRef;

std::string expected_diagnostics(StringRef text) {
  std::string expected;
  int number = 0;
  for (const StringRef line : llvm::split(text, '\n')) {
    ++number;
    for (const StringRef comment : llvm::split(line.split(" // ").second, " // ")) {
      if (comment.starts_with("error ") || comment.starts_with("warning ")) {
        expected += std::to_string(number) + " " + comment.str() + "\n";
      }
    }
  }
  return expected;
}

std::string actual_diagnostics(const std::string& text) {
  int version = 26;
  StringRef(text).split("//go:build go1.").second.consumeInteger(10, version);
  Program program(text, version);
  program.check();
  std::string actual;
  for (const Diagnostic& each : program.diagnostics.sorted()) {
    const Location at = program.sources.locate(each.position);
    actual += std::to_string(at.line) + (each.severity == Severity::error ? " error " : " warning ") +
              std::to_string(at.column) + ": " + each.message + " [" + each.code + "]\n";
  }
  return actual;
}

TEST(Rules, FilesGetExactlyTheDiagnosticsThatTheyList) {
  const std::vector<std::string> paths = files_in("tests/unit/types/rules");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    const std::string text = read_file(path);
    EXPECT_EQ(actual_diagnostics(text), expected_diagnostics(text)) << path;
  }
}

TEST(Rules, EveryDocumentedCodeHasACaseAndEveryCaseADocumentedCode) {
  std::set<std::string> tested;
  for (const std::string& path : files_in("tests/unit/types/rules")) {
    const std::string expected = expected_diagnostics(read_file(path));
    for (const StringRef line : llvm::split(StringRef(expected).rtrim(), '\n')) {
      if (!line.empty()) tested.insert(line.rsplit('[').second.drop_back().str());
    }
  }
  std::set<std::string> documented;
  const std::string page = read_file("docs/type-checking.md");
  for (const StringRef row :
       llvm::split(StringRef(page).split("## Error codes").second.split("\n## ").first, '\n')) {
    StringRef codes = row.split('|').second.split('|').first;
    while (codes.contains('`')) {
      const auto [code, rest] = codes.split('`').second.split('`');
      documented.insert(code.str());
      codes = rest;
    }
  }
  EXPECT_EQ(tested, documented);
}

}  // namespace
}  // namespace vole::types
