#include "image/image.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "image/boot2.h"
#include "support/error.h"

namespace vole::image {
namespace {

using Bytes = std::vector<uint8_t>;

Image random_image(std::mt19937& random) {
  Image image;
  uint32_t address = 0x1000FF00 + random() % 512;
  for (int count = 0; count < 4; ++count) {
    Bytes bytes(1 + random() % 600);
    for (uint8_t& byte : bytes) byte = random();
    image.add(address, bytes);
    address += bytes.size() + (random() % 2) * (random() % 10000);
  }
  return image;
}

uint32_t word_at(const std::string& text, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &text[offset], sizeof word);
  return word;
}

TEST(Image, JoinsNeighboursAndRefusesOverlaps) {
  Image image;
  image.add(14, Bytes{5});
  image.add(10, Bytes{1, 2});
  EXPECT_EQ(write_binary(image), "\1\2\xFF\xFF\5");
  image.add(12, Bytes{3, 4});
  EXPECT_TRUE((image.segments() == std::vector<Segment>{{10, {1, 2, 3, 4, 5}}}));
  EXPECT_THROW(image.add(9, Bytes{0, 0}), Error);
  EXPECT_THROW(image.add(14, Bytes{0}), Error);
  EXPECT_THROW(image.add(0xFFFFFFFF, Bytes{0, 0}), Error);
  image.add(0x20000000, Bytes{0});
  EXPECT_THROW(write_binary(image), Error);
}

TEST(Image, SurvivesHexAndUf2) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    Image image = random_image(random);
    EXPECT_TRUE(read_hex(write_hex(image), "").segments() == image.segments());
    std::string uf2 = write_uf2(image, 0xE48BFF56);
    Image back = read_uf2(uf2, "");
    EXPECT_EQ(back.uf2_family, 0xE48BFF56);
    EXPECT_EQ(back.read(0x1000F000, 40000), image.read(0x1000F000, 40000));
    // The RP2040's ROM takes each run of 16 blocks for one sector.
    for (size_t block = 0; block < uf2.size() / 512; ++block)
      ASSERT_EQ(word_at(uf2, block * 512 + 12) % 4096, block % 16 * 256);
  }
}

TEST(Image, ReadsHexAsEditorsSaveIt) {
  Image image = read_hex(
      "\xEF\xBB\xBF:020000040800F2\r\n\r\n:02001000abcd76\r\n:0400000508000011DE\r\n:00000001FF", "");
  EXPECT_TRUE((image.segments() == std::vector<Segment>{{0x08000010, {0xAB, 0xCD}}}));
  EXPECT_EQ(image.entry, 0x08000011U);
}

TEST(Image, RefusesDamagedFiles) {
  std::mt19937 random(2);
  Image image = random_image(random);
  std::string hex = write_hex(image);
  for (int round = 0; round < 300; ++round) {
    EXPECT_THROW(read_hex(hex.substr(0, random() % (hex.size() - 1)), ""), Error);
    std::string changed = hex;
    char& letter = changed[random() % hex.size()];
    letter = letter == '7' ? '8' : '7';
    EXPECT_THROW(read_hex(changed, ""), Error);
  }
  std::string uf2 = write_uf2(image, {});
  EXPECT_THROW(read_uf2(uf2.substr(0, uf2.size() - 1), ""), Error);
  EXPECT_THROW(read_uf2(uf2.substr(0, uf2.size() - 512), ""), Error);
  EXPECT_THROW(read_uf2(uf2 + uf2, ""), Error);
  EXPECT_THROW(read_elf(uf2, ""), Error);
  EXPECT_THROW(read_elf("\177ELF\1\1", ""), Error);
}

TEST(Boot2, HasTheCheckValueOfCrc32Mpeg2) {
  EXPECT_EQ(boot2_crc(Bytes{'1', '2', '3', '4', '5', '6', '7', '8', '9'}), 0x0376E6E7U);
}

}  // namespace
}  // namespace vole::image
