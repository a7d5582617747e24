#include "rom/index.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "support/error.h"

namespace vole::rom {
namespace {

using Files = std::map<std::string, std::string>;

// The slots on one line, or else the message.
std::string outcome(const std::string& text, const Files& files = {}) {
  const FileReader read = [&](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  };
  try {
    std::string slots;
    for (const IndexEntry& entry : parse_index(text, "board/main.i", read))
      slots +=
          (entry.is_reserved() ? "-" : entry.library + "." + entry.function) + (entry.patch ? "! " : " ");
    return slots;
  } catch (const Error& error) {
    return error.what();
  }
}

void expect_refusal(const std::string& text, const std::string& start, const Files& files = {}) {
  EXPECT_EQ(outcome(text, files).substr(0, start.size()), start);
}

TEST(Index, KeepsTheOrderOfItsLines) {
  EXPECT_EQ(outcome("# heading\nrom rom_lib_init\n\nreserved\nreserved reserved\nfdt\tget  patch # why\n"),
            "rom.rom_lib_init - - fdt.get! ");
}

TEST(Index, ReadsAnyWayOfSavingAlike) {
  std::minstd_rand random(1);
  const auto pick = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 300; ++round) {
    std::string text = pick({"", "\xEF\xBB\xBF"});
    std::string expected;
    const std::string line_end = pick({"\n", "\r\n", "\r"});
    for (int slot = 0; slot < 8; ++slot) {
      if (slot > 0) text += line_end + pick({"", line_end, " \t" + line_end, "  # note" + line_end});
      const std::string name = "f" + std::to_string(slot);
      const bool patch = random() % 2 == 0;
      text += pick({"", " ", "\t"}) + "c" + pick({" ", "\t", "  \t "}) + name + (patch ? " patch" : "");
      text += pick({"", " ", " # patch"});
      expected += "c." + name + (patch ? "! " : " ");
    }
    text += pick({"", line_end});
    ASSERT_EQ(outcome(text), expected) << text;
  }
}

TEST(Index, CountsLinesHoweverTheyEnd) {
  expect_refusal("c a\r\n\r\nc b\rc a",
                 "board/main.i:4: error: a is listed twice; it first stands at board/main.i:1");
}

TEST(Index, IncludesFromBesideItOrFromTheWorkingFolder) {
  const Files files = {{"board/near.i",
                        "\xEF\xBB\xBF"
                        "c near"},
                       {"lib/far away.i", "c far\n"},
                       {"board/gap.i", "reserved"}};
  EXPECT_EQ(
      outcome("include near.i\ninclude gap.i\ninclude \"lib/far away.i\"\ninclude gap.i\nc last", files),
      "c.near - c.far - c.last ");
  expect_refusal("include a.i", R"(board/main.i:1: error: "a.i" may mean board/a.i or ./a.i)",
                 {{"board/a.i", "c a"}, {"a.i", "c b"}});
  expect_refusal("\ninclude absent.i", R"(board/main.i:2: error: cannot find "absent.i")");
  expect_refusal("include ../board/./main.i", "board/main.i:1: error: files include each other",
                 {{"board/main.i", ""}});
}

TEST(Index, RefusesWhatItWouldHaveToGuess) {
  expect_refusal("memcpy", R"(board/main.i:1: error: "memcpy" stands alone)");
  expect_refusal("c memcpy pacth", R"(board/main.i:1: error: unexpected "pacth")");
  expect_refusal("c memcpy patch now", R"(board/main.i:1: error: unexpected "now")");
  expect_refusal("c a;b", R"(board/main.i:1: error: "a;b" is not the name of a function)");
  expect_refusal("c\xC2\xA0name patch",
                 R"(board/main.i:1: error: the library's name "c\C2\A0name" is not ASCII)");
  expect_refusal(std::string("\xFF\xFE"
                             "c\0 \0a\0",
                             8),
                 "board/main.i:1: error: this is not UTF-8");
  expect_refusal("# nothing\nreserved\n", "board/main.i:1: error: the index lists no function");
}

TEST(Index, HasLimits) {
  expect_refusal(std::string((1 << 20) + 1, '\n'),
                 "board/main.i:1: error: an index file may be 1 MiB at most");
  std::string text = "c first\n";
  for (size_t slot = 1; slot < most_slots; ++slot) text += "reserved\n";
  EXPECT_EQ(parse_index(text, "main.i").size(), most_slots);
  expect_refusal(text + "c more", "board/main.i:4097: error: a table may have 4096 slots at most");

  // Each file includes the next twice, which would take 2^40 steps.
  Files files = {{"board/40.i", ""}};
  for (int level = 0; level < 40; ++level) {
    const std::string line = "include " + std::to_string(level + 1) + ".i\n";
    files["board/" + std::to_string(level) + ".i"] = line + line;
  }
  EXPECT_NE(outcome("include 0.i", files).find("may include 256 files at most"), std::string::npos);
}

}  // namespace
}  // namespace vole::rom
