#include "ir/verify.h"

#include <gtest/gtest.h>

#include "ir/parse.h"
#include "ir/program.h"

namespace vole::ir {
namespace {

// The problems with a function of this body.
std::string problems(std::string_view body) {
  Program program;
  parse(
      "const @fixed int = \"\\x01\"\nforeign func @take(%n int) ()\nfunc @f(%n int, %c bool, %p *int) "
      "()\nb0:\n" +
          std::string(body),
      program);
  std::string text;
  for (const std::string& problem : verify(program)) text += problem + "\n";
  return text;
}

TEST(Verifier, AcceptsALoop) {
  EXPECT_EQ(problems(R"(
      jump b1
    b1:
      %v = alloc depth 1 <int>
      store %v, %n
      call @take, %n
      branch %c b1 b2
    b2:
      return)"),
            "");
}

TEST(Verifier, FindsEachKindOfMistake) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"store %p, %n", "one terminator"},
      {"return\n return", "one terminator"},
      {"jump b0", "its target is the entry"},
      {"branch %c b1\n b1:\n return", "wrong number of targets"},
      {"return\n b1:\n return", "no earlier block leads to"},
      {"store %p\n return", "wrong number of operands"},
      {"store %n, %n\n return", "must be an address"},
      {"store @fixed, %n\n return", "writes to data in flash"},
      {"call @take\n return", "arguments do not fit"},
      {"%v = call @take, %n : int\n return", "result does not fit"},
      {"%v = add %n, %c : int\n return", "types do not fit"},
      {"%v = retype %p : uintptr\n return", "types do not fit"},
      {"%v = field <struct { a int }> %p, 1\n return", "types do not fit"},
      {"return %n", "types do not fit"},
      {"%v = alloc heap <int>\n release %v\n return", "no room in the frame"},
      {"%v = method M func(); %p\n return", "not planned"},
      {"jump b1\n b1:\n %v = alloc <int>\n jump b1", "its depth is 0"},
      {"branch %c b1 b2\n b1:\n %v = negate %n : int\n jump b2\n b2:\n store %p, %v\n return",
       "not defined on every way"},
  };
  for (const auto& [body, problem] : mistakes)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, problem, problems(body));
}

TEST(Verifier, FindsDataThatPointsToADeadSymbol) {
  Program program;
  parse("var @p *int [0]=@n\nvar @n int", program);
  program.live_globals[1]->is_live = false;
  EXPECT_EQ(verify(program), std::vector<std::string>{"p: it points to dead n"});
}

}  // namespace
}  // namespace vole::ir
