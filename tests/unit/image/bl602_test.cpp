#include <gtest/gtest.h>

#include "image/bl602_header.h"
#include "image/bl602_partitions.h"
#include "support/error.h"

namespace vole::image::bl602 {
namespace {

std::vector<uint8_t> bytes_of(const std::string& text) { return {text.begin(), text.end()}; }

template <typename Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

// The vendor's own images have these two CRCs, for the same settings.
TEST(BootHeader, HasTheVendorsUsualSettings) {
  const std::string image = write_boot_image({}, std::string("seventeen bytes.."));
  EXPECT_EQ(image.substr(96, 4), "\x48\xd7\xbd\xc4");
  EXPECT_EQ(image.substr(112, 4), "\xe9\x19\x30\x3b");
  EXPECT_EQ(read_boot_image(bytes_of(image)).body_size, 32U);
  EXPECT_EQ(image.size(), direct_body_offset + 32);
}

TEST(BootHeader, OneFlippedBitIsRefused) {
  std::vector<uint8_t> image = bytes_of(write_boot_image({}, std::string("a body")));
  const auto flipped = [&](size_t bit) {
    image[bit / 8] ^= 1 << (bit % 8);
    std::string reason = refusal([&] { read_boot_image(image); });
    image[bit / 8] ^= 1 << (bit % 8);
    return reason;
  };
  for (size_t bit = 0; bit < 8 * header_size; ++bit) EXPECT_NE(flipped(bit), "") << bit;
  for (size_t bit = size_t{8} * direct_body_offset; bit < 8 * image.size(); ++bit)
    EXPECT_EQ(flipped(bit), "the body does not have the SHA-256 that the header gives");
  EXPECT_EQ(flipped(size_t{8} * 105), "the CRC of the clock settings is wrong");
  image.pop_back();
  EXPECT_EQ(refusal([&] { read_boot_image(image); }),
            "it is cut short: the header promises 8208 bytes, and there are 8207");
}

const std::string firmware_entry =
    "[[pt_entry]]\ntype = 0\nname = \"FW\"\naddress0 = 0x10000\nsize0 = 0x8000\n";

TEST(Partitions, ComeBackAsWrittenAndAreChecked) {
  const PartitionTable table = parse_partition_toml(firmware_entry, "t.toml");
  std::vector<uint8_t> bytes = bytes_of(write_partition_table(table));
  EXPECT_EQ(bytes.size(), 56U);
  EXPECT_EQ(read_partition_table(bytes), table);
  for (size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_THROW(read_partition_table(std::span(bytes).first(i)), Error) << i;
    bytes[i] ^= 1;
    EXPECT_THROW(read_partition_table(bytes), Error) << i;
    bytes[i] ^= 1;
  }
}

TEST(Partitions, TomlMayBeSavedAnyWay) {
  EXPECT_EQ(
      parse_partition_toml(
          "\xef\xbb\xbf\r\n[[pt_entry]] # main\r\ntype=0\r\n name = 'FW'\r\naddress0=65536\r\nsize0=0x8000",
          "t.toml"),
      parse_partition_toml(firmware_entry, "t.toml"));
}

TEST(Partitions, MistakesInTomlNameTheirLine) {
  const auto second_entry = [](const std::string& text) {
    return refusal(
        [&] { parse_partition_toml(firmware_entry + "[[pt_entry]]\ntype = 3\n" + text, "t.toml"); });
  };
  EXPECT_EQ(second_entry("name = 'media'\naddress0 = 0x17000\nsize0 = 0x2000"),
            "t.toml:6: media overlaps FW");
  EXPECT_EQ(second_entry("name = 'media'\naddress0 = 0xf000\nsize0 = 1"),
            "t.toml:6: media overlaps the partition tables");
  EXPECT_EQ(second_entry("name = 'FW'"), "t.toml:6: two partitions are named FW");
  EXPECT_EQ(second_entry("name = 'much too long'"), "t.toml:6: this entry needs a name of 1 to 8 bytes");
  EXPECT_EQ(second_entry("name = 'media'\naddress0 = 0x20000"), "t.toml:6: this entry has no size0");
  EXPECT_EQ(second_entry("name = 'media'\naddress0 = -1"),
            "t.toml:9: address0 must be a whole number from 0 to 4294967295");
  EXPECT_TRUE(second_entry("name = ").starts_with("t.toml:8: "));
}

}  // namespace
}  // namespace vole::image::bl602
