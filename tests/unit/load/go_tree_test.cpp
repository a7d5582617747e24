// Holds the parser against the sources and the syntax tests that ship with Go.
#include <gtest/gtest.h>

#include <set>

#include "load/goroot.h"
#include "support/files.h"
#include "support/paths.h"
#include "syntax/parser.h"

namespace vole::load {
namespace {

TEST(GoTree, EverySourceFileParses) {
  size_t count = 0;
  for (const std::string& path : files_under(find_upstream_goroot() + "/src")) {
    if (!path.ends_with(".go") || path.find("/testdata/") != std::string::npos) continue;
    Sources sources;
    Diagnostics diagnostics(sources);
    syntax::parse_file(sources.add(path, read_file(path)), diagnostics);
    EXPECT_EQ(diagnostics.render(), "");
    ++count;
  }
  EXPECT_GT(count, 5000U);
  RecordProperty("files", std::to_string(count));
}

TEST(GoTree, SyntaxErrorsFallOnTheMarkedLines) {
  const std::vector<std::string> paths = files_in(find_upstream_goroot() + "/test/syntax");
  EXPECT_GT(paths.size(), 15U);
  for (const std::string& path : paths) {
    Sources sources;
    Diagnostics diagnostics(sources);
    const SourceFile& source = sources.add(path, read_file(path));
    syntax::parse_file(source, diagnostics);

    std::set<uint32_t> marked;
    for (uint32_t line = 1; line <= source.line_starts.size(); ++line) {
      const std::string_view text = Location{&source, line, 1}.line_text();
      if (text.find("// ERROR ") != std::string_view::npos ||
          text.find("// GC_ERROR ") != std::string_view::npos) {
        marked.insert(line);
      }
    }
    std::set<uint32_t> reported;
    for (const Diagnostic& each : diagnostics.sorted()) reported.insert(sources.locate(each.position).line);
    EXPECT_EQ(reported, marked) << diagnostics.render() << path;
  }
}

}  // namespace
}  // namespace vole::load
