#include <gtest/gtest.h>

#include "ir/parse.h"
#include "ir/print.h"
#include "ir/program.h"
#include "support/error.h"

namespace vole::ir {
namespace {

std::string reprint(std::string_view text) {
  Program program;
  parse(text, program);
  return print(program);
}

std::string refusal(std::string_view text) {
  try {
    reprint(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

constexpr std::string_view printed = R"(var @table [4]uint8 = "\x01\x02\"\n"
const @slice []uint8 [0]=@table+1
object @cell struct { next *int "tag"; size float32 }

foreign func @send(%0 readonly *uint8) () noescape

func @first(%0 view [40]int, %1 bool) float64 export
b0:
  %2 = alloc stack <struct { a int; b string }> named "pair" : unsafe.Pointer
  %3 = field <struct { a int; b string }> %2, 1 : unsafe.Pointer
  %4 = compose "text", 4 : string
  store %3, %4
  branch %1 b1 b2
b1:
  %7 = load volatile @table+2 : int8
  %8 = add %7, -3<int8> : int8
  call @send, @table
  jump b2
b2:
  return 1.5<float64>
)";

TEST(IrText, WhatIsPrintedReadsBackTheSame) { EXPECT_EQ(reprint(printed), printed); }

TEST(IrText, SpacingCommentsAndLineEndsDoNotMatter) {
  EXPECT_EQ(reprint("\r\n  func @f( %n int )   int  // The identity.\r\n\r\nb0:\r\n\treturn  %n\r\n"),
            reprint("func @f(%0 int) int\nb0:\n  return %0\n"));
}

TEST(IrText, TypesAndSymbolsMayBeNamedBeforeTheyAreDefined) {
  EXPECT_EQ(
      reprint(
          "var @head *main.Node [0]=@node\nvar @node main.Node\ntype main.Node struct { next *main.Node }"),
      "var @head *main.Node [0]=@node\nvar @node main.Node\n");
}

TEST(IrText, AMistakeIsRefusedWithItsCause) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"func @f() ()\nb0:\n  leap b0", "unknown operation leap"},
      {"func @f() int\nb0:\n  return %n", "unknown value"},
      {"func @f() ()\nb0:\n  call @g", "unknown symbol"},
      {"func @f() ()\n  return", "code outside a block"},
      {"  return", "code outside a function"},
      {"var @v colour", "unknown type colour"},
      {"var @v int\nvar @v int", "v is defined twice"},
      {"var @v string = \"open", "malformed string"},
      {"var @v int 7", "unexpected text"},
  };
  for (const auto& [text, cause] : mistakes) EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal(text));
}

TEST(IrText, EachOperationHasANameOfItsOwn) {
  for (size_t op = 0; op < op_count; ++op) {
    Program program;
    const std::string name(operation(static_cast<Op>(op)).name);
    const std::string rest = name == "method"                       ? " M func();"
                             : name == "field" || name == "extract" ? " 0, 0"
                                                                    : "";
    parse("func @f() ()\nb0:\n  " + name + rest, program);
    EXPECT_EQ(program.live_functions[0]->blocks[0]->instructions[0]->op, static_cast<Op>(op)) << name;
  }
}

}  // namespace
}  // namespace vole::ir
