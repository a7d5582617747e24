#include "passes/example.h"

namespace vole::passes {
namespace {

// Whether @table stays in flash. Some code writes to bytes, so that its type alone proves nothing.
bool stays_in_flash(std::string_view body, std::string_view more = "") {
  Example example(R"(
    var @table [4]uint8 = "\x01\x02"
    var @kept *uint8
    foreign func @receive(%p *uint8) () noescape
    foreign func @send(%p readonly *uint8) () noescape
    func @poke(%p *uint8) ()
    b0:
      store %p, 9<uint8>
      return
    func @same(%p *uint8) *uint8
    b0:
      return %p
    )" + std::string(more) +
                  "\nfunc @main() ()\nb0:\n" + std::string(body) + "\nreturn");
  find_read_only(example.program, analysis::CallGraph(example.program));
  return example.global("table")->read_only;
}

TEST(ReadOnly, DataThatIsOnlyReadStaysInFlash) {
  EXPECT_TRUE(stays_in_flash("%n = load @table+1 : uint8"));
  EXPECT_TRUE(stays_in_flash("%p = call @same, @table : *uint8\n %n = load %p : uint8"));
  EXPECT_TRUE(stays_in_flash("%copy = alloc <[4]uint8>\n move <uint8> %copy, @table, 4\n call @poke, %copy"));
  EXPECT_TRUE(stays_in_flash("call @send, @table"));
}

TEST(ReadOnly, DataThatAWriteMayReachDoesNot) {
  EXPECT_FALSE(stays_in_flash("store @table+1, 9<uint8>"));
  EXPECT_FALSE(stays_in_flash("clear <uint8> @table, 4"));
  EXPECT_FALSE(stays_in_flash("%old = atomic_add @table, 1<uint8> : uint8"));
  EXPECT_FALSE(stays_in_flash("%n = load volatile @table : uint8"));
  EXPECT_FALSE(stays_in_flash("%p = call @same, @table : *uint8\n call @poke, %p"));
  EXPECT_FALSE(
      stays_in_flash("%v = alloc <*uint8>\n store %v, @table\n %p = load %v : *uint8\n call @poke, %p"));
}

TEST(ReadOnly, DataWhoseAddressGetsOutOfSightDoesNot) {
  EXPECT_FALSE(stays_in_flash("store @kept, @table"));
  EXPECT_FALSE(stays_in_flash("call @receive, @table"));
  EXPECT_FALSE(stays_in_flash("%raw = expose <[4]uint8> @table"));
  EXPECT_FALSE(stays_in_flash("%n = convert @table : uintptr"));
  EXPECT_FALSE(stays_in_flash("assembly @table named \"nop\""));
}

TEST(ReadOnly, PointersInInitialDataAreFollowed) {
  EXPECT_TRUE(
      stays_in_flash("%p = load @holder : *uint8\n %n = load %p : uint8", "var @holder *uint8 [0]=@table"));
  EXPECT_FALSE(
      stays_in_flash("%p = load @holder : *uint8\n call @poke, %p", "var @holder *uint8 [0]=@table"));
}

// Whether an object of type main.Plain, whose address is out of sight, stays in flash beside a write to that
// type.
bool stays_beside_write_to(const std::string& written) {
  Example example(R"(
    type main.Plain struct { level int }
    type main.Tagged struct { level int "json" }
    type main.Other struct { gain int }
    object @settings main.Plain = "\x01"
    var @kept *main.Plain
    func @main(%p unsafe.Pointer) ()
    b0:
      store @kept, @settings
      %field = field <)" +
                  written + "> %p, 0\n store %field, 9\n return");
  find_read_only(example.program, analysis::CallGraph(example.program));
  return example.global("settings")->read_only;
}

TEST(ReadOnly, AWriteCountsForEveryTypeThatItsPointerConvertsTo) {
  EXPECT_FALSE(stays_beside_write_to("main.Plain"));
  EXPECT_FALSE(stays_beside_write_to("main.Tagged"));
  EXPECT_TRUE(stays_beside_write_to("main.Other"));
}

}  // namespace
}  // namespace vole::passes
