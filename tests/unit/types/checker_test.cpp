// What the checker hands to the stages after it.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <random>

#include "program.h"
#include "syntax/print.h"
#include "syntax/walk.h"
#include "types/constant.h"

namespace vole::types {
namespace {

using syntax::Operator;

// The annotation of the last expression that reads as `source`.
std::string annotation_of(const Program& program, std::string_view source) {
  std::string found = "not found";
  for (const syntax::Decl* declaration : program.file().declarations) {
    syntax::walk(*declaration, [&](const syntax::Node& node) {
      if (node.kind > syntax::Kind::chan_type) return true;
      const auto& expr = static_cast<const syntax::Expr&>(node);
      if (syntax::to_source(expr) == source) found = annotation(expr);
      return true;
    });
  }
  return found;
}

std::string value_of(const std::string& expression) {
  Program program("package p; import \"unsafe\"; type _ unsafe.Pointer; const c = " + expression);
  const std::string errors = program.check();
  return errors.empty() ? program["c"].constant->to_string() : errors;
}

TEST(Checker, UntypedOperandsTakeTheirFinalTypes) {
  Program program(R"(package p
    type flag bool
    func f[T ~float32](s uint, e error) (int64, any, flag, T, T, error) {
      return 1<<s + 2, 'x', s > 3 && e != nil, 0.5, T(7), nil
    })");
  ASSERT_EQ(program.check(), "");
  EXPECT_EQ(annotation_of(program, "1 << s"), "value int64");
  EXPECT_EQ(annotation_of(program, "1"), "constant int64 = 1");
  EXPECT_EQ(annotation_of(program, "'x'"), "constant int32 = 120");
  EXPECT_EQ(annotation_of(program, "s > 3"), "value p.flag");
  EXPECT_EQ(annotation_of(program, "3"), "constant uint = 3");
  EXPECT_EQ(annotation_of(program, "0.5"), "constant T = 0.5");
  EXPECT_EQ(annotation_of(program, "T(7)"), "value T");
  EXPECT_EQ(annotation_of(program, "7"), "constant T = 7");
  EXPECT_EQ(annotation_of(program, "nil"), "value untyped nil");
}

TEST(Checker, InfersTypeArguments) {
  const std::string declarations = R"(package p
    type Names []string
    type Cell struct{}
    func (*Cell) Get() uint8
    func Sort[S ~[]E, E any](S, func(a, b E) int) {}
    func Compare[T any](a, b T) int { return 0 }
    func Max[T any](...T) {}
    func Read[T any](interface{ Get() T }) {}
    func Make[T any, P interface{ *T; Get() uint8 }]() {}
    func Loop[A, B any](a A, b B) { Loop(b, a) }
    func _(c chan int, r <-chan int) { )";
  for (const auto& [statement, name, expected] :
       std::vector<std::array<std::string, 3>>{{"Sort(Names{}, Compare)", "Sort", "p.Names, string"},
                                               {"Sort(Names{}, Compare)", "Compare", "string"},
                                               {"Max(1, 'a', 2.5)", "Max", "float64"},
                                               {"Max(1, uint8(2))", "Max", "uint8"},
                                               {"Max([]string{}, Names{})", "Max", "p.Names"},
                                               {"Max(c, r)", "Max", "<-chan int"},
                                               {"Read(&Cell{})", "Read", "uint8"},
                                               {"Make[Cell]()", "Make", "p.Cell, *p.Cell"},
                                               {"var _ func(a, b bool) int = Compare", "Compare", "bool"},
                                               {"", "Loop", "B, A"}}) {
    Program program(declarations + statement + "}");
    program.check();
    ASSERT_FALSE(program.diagnostics.has_errors()) << program.diagnostics.render();
    const std::string found = annotation_of(program, name);
    EXPECT_EQ(found.substr(found.find(" with ") + 6), expected) << statement;
  }
}

TEST(Checker, SelectsThroughEmbeddedFields) {
  Program program(
      "package p; type A struct{ x, y int }; func (*A) m() {}; type B struct{ z int; *A }\n"
      "var field, method, function = B{}.y, B{}.m, B.m");
  ASSERT_EQ(program.check(), "");
  const auto& values = program["field"].declaration->to<syntax::VarDecl>().values;
  const auto selection = [&](size_t i) { return *values[i]->to<syntax::Selector>().selection; };
  EXPECT_EQ(selection(0).path, (std::vector<uint32_t>{1, 1}));
  EXPECT_EQ(values[0]->mode, syntax::Mode::variable);
  EXPECT_EQ(selection(1).path, std::vector<uint32_t>{1});
  EXPECT_EQ(selection(2).kind, SelectionKind::method_expression);
  EXPECT_EQ(to_string(program["function"].type), "func(p.B)");
}

TEST(Checker, OrdersInitializersByWhatTheyReach) {
  Program program(R"(package p
    var a, b = c + T.m(0), f()
    var c, _ = pair()
    var d = 3
    var e = 4
    type T int
    func (T) m() int { return func() int { return e }() }
    func f() int { d++; return d }
    func pair() (int, int) { return 1, 2 })");
  std::string order;
  for (const Initializer& initializer : program.checker.initialization_order(*program.package)) {
    for (const Object* variable : initializer.variables) order += variable->name;
    order += " ";
  }
  EXPECT_EQ(order, "c_ d b e a ");
}

TEST(Checker, ChecksOnlyWhatIsAskedFor) {
  Program program(
      "package p; type Bad struct{ x missing }; func bad() { nothing() }; func good() { bad() }; func "
      "none()");
  program.checker.check_body(program["good"]);
  EXPECT_EQ(program.diagnostics.error_count(), 0U);
  program.checker.check_body(program["bad"]);
  program.checker.check_body(program["bad"]);
  EXPECT_EQ(program.diagnostics.error_count(), 1U);
  program.checker.check_body(program["none"]);
  EXPECT_EQ(program.diagnostics.sorted().back().message, "the program uses none, which has no body");
}

TEST(Checker, RefusesInputPastItsLimitsQuickly) {
  std::string doubling = "package p; const s0 = \"ab\"";
  for (int i = 1; i < 60; ++i) {
    const std::string previous = "s" + std::to_string(i - 1);
    doubling += "; const s" + std::to_string(i) + " = " + previous + " + " + previous;
  }
  std::string terms = "package p; type _ interface{ int";
  for (int i = 0; i < 100; ++i) terms += " | [" + std::to_string(i) + "]int";
  for (const std::string& source :
       {doubling, terms + "}", "package p; const _ = " + std::string(10'001, '1')}) {
    Program program(source);
    program.check();
    ASSERT_EQ(program.diagnostics.error_count(), 1U);
    EXPECT_EQ(program.diagnostics.sorted()[0].code, "limit");
  }
}

TEST(Constants, AreExact) {
  for (const auto& [expression, value] : std::vector<std::pair<std::string, std::string>>{
           {"1 << 100 >> 98", "4"},
           {"-7 / 2", "-3"},
           {"-7 % 2", "-1"},
           {"-7 >> 1", "-4"},
           {"7 / 2.0", "3.5"},
           {"0.1 + 0.2 == 0.3", "true"},
           {"float32(0.1) == 0.1", "true"},
           {"float64(float32(0.1)) == 0.1", "false"},
           {"1e100000 / 1e99999", "10"},
           {"0x1.8p1 + 0b1 + 0o7 + 017 + 1_0", "36"},
           {"017i", "(0 + 17i)"},
           {"(1 + 2i) * (3 - 1i) / (1 + 1i)", "5"},
           {"^uint8(1)", "254"},
           {"^1", "-2"},
           {"-1 << 63 - 1", "-9223372036854775809"},
           {"float64(-1e-1000)", "0"},
           {"string(rune(0xD800)) + string('é')", R"("\xef\xbf\xbd\xc3\xa9")"},
           {"len([4]int{}) + len(\"é\")", "6"},
           {"min(3, 2.5, 'a')", "2.5"},
           {"unsafe.Sizeof(struct{ a bool; b int64; c struct{} }{})", "24"},
           {"unsafe.Offsetof(struct{ a bool; b complex64 }{}.b)", "4"},
           {"unsafe.Sizeof([2][]int{}) + unsafe.Sizeof(func() {})", "28"}}) {
    EXPECT_EQ(value_of(expression), value) << expression;
  }
}

TEST(Constants, RoundAsTheCLibraryDoes) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    const int range = i % 2 == 0 ? 70 : 350;
    const int exponent = static_cast<int>(random() % (2 * static_cast<uint64_t>(range))) - range;
    const std::string text = std::to_string(random() >> (random() % 64)) + "e" + std::to_string(exponent);
    const Constant value = Constant::parse_number(text).value_or(Constant());
    ASSERT_EQ(value.real_part(64), std::strtod(text.c_str(), nullptr)) << text;
    ASSERT_EQ(value.real_part(32), std::strtof(text.c_str(), nullptr)) << text;
  }
}

TEST(Constants, AgreeWithWideIntegers) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 5000; ++i) {
    const int64_t a = static_cast<int64_t>(random()) >> (random() % 64);
    const int64_t b = (static_cast<int64_t>(random()) >> (random() % 64)) | 1;
    const __int128 wide = a;
    for (const auto& [op, expected] :
         {std::pair(Operator::add, wide + b), std::pair(Operator::subtract, wide - b),
          std::pair(Operator::multiply, wide * b), std::pair(Operator::remainder, wide % b),
          std::pair(Operator::bit_clear, wide & ~b)}) {
      const Constant result = Constant::apply(op, Constant::integer(a), Constant::integer(b));
      ASSERT_EQ(result.as_bits(), static_cast<uint64_t>(expected));
      ASSERT_EQ(result.shifted(-64).as_bits(), static_cast<uint64_t>(expected >> 64));
      ASSERT_EQ(result.fits(32, true), expected == static_cast<int32_t>(expected));
      ASSERT_EQ(result.fits(64, false), expected == static_cast<uint64_t>(expected));
    }
  }
}

}  // namespace
}  // namespace vole::types
