#include "rom/manifest.h"

#include <gtest/gtest.h>

#include <random>

#include "rom/compatibility.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vole::rom {
namespace {

const std::string stored = "tests/lit/rom/Inputs/format-1/manifest.json";

std::string refusal(const std::string& text) {
  try {
    parse_manifest(text, "m.json");
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

Slot slot_of(const std::string& name, const std::string& layout) {
  Slot slot{.library = "test", .function = name, .signature = {"void (struct s*)", {{"struct s", layout}}}};
  slot.fingerprint = fingerprint(slot);
  return slot;
}

TEST(Manifest, ReadsFormat1Whole) {
  const Manifest manifest = read_manifest(stored);
  EXPECT_EQ(manifest.abi, "thumbv7m-unknown-none-eabi thumb/v7-m/nofp");
  EXPECT_EQ(manifest.code.text() + " " + manifest.data.text(), "0x30000:0x10000 0x2000fc00:0x400");
  ASSERT_EQ(manifest.slots.size(), 7U);
  EXPECT_TRUE(manifest.slots[2].is_reserved());
  EXPECT_TRUE(manifest.slots[3].patch && manifest.slots[3].routed);
  EXPECT_EQ(manifest.slots[3].callers, std::vector<std::string>{"scale_twice"});
  const Signature area{"i32 (struct Box*)",
                       {{"struct Box", "{struct Point* corner @0; u32 visible @4.0:1; size 8}"},
                        {"struct Point", "{i16 x @0; i16 y @2; size 4}"}}};
  EXPECT_EQ(manifest.slots[5].signature, area);
  EXPECT_EQ(parse_manifest(format_manifest(manifest), "again").slots, manifest.slots);
}

TEST(Manifest, KeepsTwoStructsOfOneNameApart) {
  const Manifest manifest{
      .slots = {slot_of("a", "{size 1}"), slot_of("b", "{size 2}"), slot_of("c", "{size 1}")}};
  EXPECT_EQ(parse_manifest(format_manifest(manifest), "m.json").slots, manifest.slots);
}

TEST(Manifest, SaysWhyItRefuses) {
  const std::string text = read_file(stored);
  const auto expect = [](const std::string& changed, const std::string& why) {
    EXPECT_NE(refusal(changed).find(why), std::string::npos) << refusal(changed);
  };
  expect(replace_all(text, "\"version\": 1", "\"version\": 99"),
         "m.json as a ROM's manifest: it has format version 99");
  expect(replace_all(text, "i16 x @0", "i16 z @0"), "area does not match its fingerprint");
  expect(replace_all(text, "\"area\"", "\"a b\""), "no valid function name");
  expect(replace_all(text, "\"abi\"", "\"api\""), "key 'abi' not found");
  expect(replace_all(text, "0x00030000", "0x100030000"), "\"start\" is not a number of 32 bits");
  expect(text.substr(0, 100), "parse error at line");
  expect(std::string(100000, '['), "nests too deeply");
}

// A later table will do exactly when each slot that was filled still holds the same function.
TEST(Compatibility, AgreesWithItsDefinitionOnRandomEdits) {
  std::minstd_rand random(1);
  int accepted = 0;
  for (int round = 0; round < 500; ++round) {
    Manifest earlier;
    for (int number = 0; number < 6; ++number)
      earlier.slots.push_back(random() % 3 == 0 ? Slot() : slot_of("f" + std::to_string(number), "{size 1}"));
    Manifest later = earlier;
    const auto place = later.slots.begin() + static_cast<int>(random() % 6);
    switch (random() % 5) {
      case 0: later.slots.erase(place); break;
      case 1: later.slots.insert(place + 1, slot_of("added", "{size 1}")); break;
      case 2: *place = slot_of("other", "{size 1}"); break;
      case 3: *place = slot_of(place->is_reserved() ? "filled" : place->function, "{size 2}"); break;
      default: std::swap(*place, later.slots[random() % 6]);
    }
    bool is_kept = true;
    for (size_t number = 0; number < earlier.slots.size(); ++number) {
      const Slot& slot = earlier.slots[number];
      is_kept &= slot.is_reserved() || (number < later.slots.size() && later.slots[number] == slot);
    }
    ASSERT_EQ(find_incompatibilities(earlier, later, Index(later.slots.size())).empty(), is_kept) << round;
    accepted += is_kept ? 1 : 0;
  }
  EXPECT_GT(accepted, 50);
  EXPECT_LT(accepted, 450);
}

}  // namespace
}  // namespace vole::rom
