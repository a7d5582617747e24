#include "passes/example.h"

namespace vole::passes {
namespace {

void reach(Example& example) {
  const Sources sources;
  Diagnostics diagnostics(sources);
  find_reachable(example.program, diagnostics);
  EXPECT_FALSE(diagnostics.has_errors());
}

TEST(Reachability, CodeAndDataLiveIfAChainLeadsToThem) {
  Example example(R"(
    var @table unsafe.Pointer [0]=@through_data
    var @unused int
    foreign func @through_data() ()
    foreign func @asked_about() ()
    foreign func @guarded() ()
    func @main() ()
    b0:
      %code = load @table
      %is_reached = reached @asked_about : bool
      branch %is_reached b1 b2
    b1:
      call @guarded
      jump b2
    b2:
      return)");
  reach(example);
  EXPECT_TRUE(example.function("through_data"));
  EXPECT_FALSE(example.global("unused"));
  EXPECT_FALSE(example.function("asked_about"));
  EXPECT_FALSE(example.function("guarded"));
}

// Whether the code for %q is kept, in a stand-in for fmt that is given this format.
bool keeps_code_for_quoting(std::string_view format, bool knows_fmt) {
  Example example(R"(
    var @variable string
    foreign func @quote() ()
    func @printf(%printer unsafe.Pointer, %format string) ()
    b0:
      %verb = alloc <int32> named "verb"
      %letter = load %verb : int32
      %is_q = equal %letter, 113<int32> : bool
      branch %is_q b1 b2
    b1:
      call @quote
      jump b2
    b2:
      return
    func @main() ()
    b0:
      %format = )" +
                  std::string(format) + " : string\n call @printf, zero<unsafe.Pointer>, %format\n return");
  example.function("printf")->name = "fmt.(*pp).doPrintf";
  example.knows_fmt = knows_fmt;
  reach(example);
  return example.function("quote") != nullptr;
}

TEST(FormatVerbs, CodeIsLeftOutIfEveryFormatIsAConstantWithoutTheVerb) {
  EXPECT_FALSE(keeps_code_for_quoting(R"(compose "%5d", 3)", true));
  EXPECT_TRUE(keeps_code_for_quoting(R"(compose "%5q", 3)", true));
  EXPECT_TRUE(keeps_code_for_quoting("load @variable", true));
}

TEST(FormatVerbs, NothingIsLeftOutOfAnotherReleaseOfFmt) {
  EXPECT_TRUE(keeps_code_for_quoting(R"(compose "%5d", 3)", false));
}

}  // namespace
}  // namespace vole::passes
