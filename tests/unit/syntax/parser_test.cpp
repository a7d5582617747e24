#include "syntax/parser.h"

#include <gtest/gtest.h>

#include <random>

#include "syntax/literals.h"
#include "syntax/print.h"

namespace vole::syntax {
namespace {

struct Parsed {
  explicit Parsed(std::string text) : file(parse_file(sources.add("a.go", std::move(text)), diagnostics)) {}

  // Each as "line: message\n".
  std::string errors() const {
    std::string text;
    for (const Diagnostic& each : diagnostics.sorted()) {
      text += std::to_string(sources.locate(each.position).line) + ": " + each.message + "\n";
    }
    return text;
  }

  Sources sources;
  Diagnostics diagnostics{sources};
  std::unique_ptr<File> file;
};

std::string repeated(std::string_view text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

constexpr std::string_view sample = R"(package p

import "fmt"

//go:noinline
func (l *List[T]) each(a, b int, rest ...T) (err error) {
	for i, v := range rest[1:] { // comment
		if v == (T{}) { continue } /* two
		lines */ switch x := any(v).(type) { case int, nil: fmt.Println(x, `raw`, 0x1p-2, 'é') }
		select { case c <- i + a*b: default: }
	}
	return
}
)";

TEST(Parser, PrintsExpressionsAsTheyWereWritten) {
  for (const std::string source :
       {"a + b * -c", "x.(T).f(1, y...)[i:j:k]", "<-chan <-chan int", "<-chan int(nil)", "map[K][]*T{}",
        "func(a, b int, c ...string) (n int, err error)", "struct{a, b [2]int `t`; *p.T; G[int]}{}",
        "interface{~int | string; m(int) bool; p.I[A, B]}(nil)", "[...]chan<- int{}", "F[A, B]"}) {
    const Parsed parsed("package p; var _ = " + source);
    ASSERT_EQ(parsed.errors(), "") << source;
    EXPECT_EQ(to_source(*parsed.file->declarations[0]->to<VarDecl>().values[0]), source);
  }
}

TEST(Parser, BindsOperatorsByPrecedenceAndFromTheLeft) {
  EXPECT_EQ(dump(*Parsed("package p; var _ = a - b - c*d").file), R"(File a.go
  Package p
  VarDecl
    Name _
    Binary -
      Binary -
        Name a
        Name b
      Binary *
        Name c
        Name d
)");
}

TEST(Parser, TellsTypeParametersFromArrayLengths) {
  const auto constraint = [](const std::string& brackets) {
    const Parsed parsed("package p; type T" + brackets + " int");
    EXPECT_EQ(parsed.errors(), "") << brackets;
    const auto& parameters = parsed.file->declarations[0]->to<TypeDecl>().type_parameters;
    return parameters.empty() ? "array" : to_source(*parameters[0].type);
  };
  for (const char* length : {"[N]", "[P * C]", "[P(C)]", "[P * C | Q]", "[len([2]int{})]", "[p.N]"}) {
    EXPECT_EQ(constraint(length), "array") << length;
  }
  EXPECT_EQ(constraint("[P *C,]"), "*C");
  EXPECT_EQ(constraint("[P *[]C]"), "*[]C");
  EXPECT_EQ(constraint("[P *C | ~Q]"), "*C | ~Q");
  EXPECT_EQ(constraint("[P []E]"), "[]E");
  EXPECT_EQ(constraint("[P, Q any]"), "any");
}

TEST(Parser, LinksConstantsToTheLineTheyRepeat) {
  const Parsed parsed("package p; const (a = iota; b; c = 1; d)");
  const auto& all = parsed.file->declarations;
  EXPECT_EQ(all[1]->to<ConstDecl>().repeats, all[0]);
  EXPECT_EQ(all[3]->to<ConstDecl>().repeats, all[2]);
  EXPECT_EQ(all[3]->to<ConstDecl>().iota, 3U);
}

TEST(Parser, IgnoresAByteOrderMarkAndCarriageReturns) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char byte : sample) windows += byte == '\n' ? "\r\n" : std::string(1, byte);
  const Parsed parsed(windows);
  EXPECT_EQ(parsed.errors(), "");
  EXPECT_EQ(dump(*parsed.file), dump(*Parsed(std::string(sample)).file));
  EXPECT_EQ(parsed.file->declarations[0]->pragmas.at(0).text, "go:noinline");
}

TEST(Parser, NamesWhatIsWrongWithAToken) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"0x", "hexadecimal literal has no digits"},
      {"089", "invalid digit '8' in octal literal"},
      {"1__0", "'_' must separate successive digits"},
      {"0x1.8", "hexadecimal mantissa requires a 'p' exponent"},
      {"1e+", "exponent has no digits"},
      {"'ab'", "more than one character in rune literal"},
      {R"("\400")", "octal escape value 256 > 255"},
      {R"("\ud800")", "escape is invalid Unicode code point U+D800"},
      {"\"a\n", "newline in string"},
      {"\"\xFF\"", "invalid UTF-8 encoding"},
      {"a€", "invalid character U+20AC '€' in identifier"},
      {"x.(type)", "use of .(type) outside type switch"},
  };
  for (const auto& [source, message] : cases) {
    EXPECT_EQ(Parsed("package p; var _ = " + source).errors(), "1: " + message + "\n");
  }
  EXPECT_EQ(Parsed("\xFF\xFEp").errors(),
            "1: the file is encoded as UTF-16; Go source must be saved as UTF-8\n");
}

TEST(Parser, RefusesCodeThatIsNestedTooDeeply) {
  const int count = 30 * max_nesting;
  for (const std::string& source : {"var _ = " + repeated("(", count), "var _ " + repeated("*", count),
                                    "var _ = 1" + repeated("+1", count), "var _ = a" + repeated(".b", count),
                                    "func f()" + repeated("{", count), "var _ = T" + repeated("{", count)}) {
    EXPECT_EQ(Parsed("package p; " + source).errors(), "1: the code is nested more than 2000 levels deep\n");
  }
}

TEST(Parser, GivesAPrintableTreeForDamagedSource) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (int round = 0; round < 3000; ++round) {
    std::string text(sample);
    for (int edit = 0; edit < 3; ++edit) {
      text.replace(random() % text.size(), random() % 4,
                   sample.substr(random() % sample.size(), random() % 6));
    }
    const Parsed parsed(text);
    EXPECT_TRUE(dump(*parsed.file).starts_with("File")) << text;
    EXPECT_TRUE(!parsed.file->has_syntax_errors || parsed.diagnostics.has_errors()) << text;
  }
}

TEST(Literals, GiveTheirValues) {
  EXPECT_EQ(string_value(R"("a\n\x80\101\u00e9\U0001F600\"")"),
            "a\n\x80"
            "Aé😀\"");
  EXPECT_EQ(string_value("`a\\n\r\n`"), "a\\n\n");
  EXPECT_EQ(rune_value(R"('\377')"), 255U);
  EXPECT_EQ(rune_value("'é'"), U'é');
  EXPECT_TRUE(is_exported("Éa"));
  EXPECT_FALSE(is_exported("世"));
}

}  // namespace
}  // namespace vole::syntax
