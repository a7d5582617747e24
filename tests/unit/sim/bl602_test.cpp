#include "image/bl602_header.h"
#include "image/bl602_partitions.h"
#include "sim/bench.h"
#include "sim/machines.h"

namespace vole::sim {
namespace {

using namespace image::bl602;

constexpr uint32_t ram = 0x42020000;

image::Image flash_of(const std::string& bytes) {
  image::Image image;
  image.add(0, std::vector<uint8_t>(bytes.begin(), bytes.end()));
  return image;
}

class Bl602 : public Bench {
 protected:
  void SetUp() override { power_on(make_bl602, flash_of(write_boot_image({}, std::string("body")))); }
  bool clic_pending(unsigned number) {
    return bit(chip->cores().front()->read_private(0x02800000 + number, 1).value(), 0);
  }
};

TEST_F(Bl602, TheHeaderSetsTheClockTheCacheAndWhereCodeIs) {
  EXPECT_EQ(chip->cores().front()->period(), 6250U);
  EXPECT_EQ(read(0x23000000), 0x79646f62U);
  EXPECT_EQ(violation({{0x4200c000, 1}}), "");
  EXPECT_TRUE(mentions(violation({{0x4200bffc, 1}}), "serves as the cache"));
  EXPECT_TRUE(mentions(violation({{0x4204a000, 1}}), "Bluetooth"));
  EXPECT_EQ(violation({{0x4000007c, 0}, {0x4204bffc, 7}}), "");
  EXPECT_EQ(read(0x2204bffc), 7U);
}

TEST_F(Bl602, Boot2HandsOverTheNewerTableAndTheFlashParameters) {
  std::string flash = write_boot_image({}, std::string("boot2"));
  PartitionTable table{
      .partitions = {{.name = "FW", .addresses = {0x10000, 0x20000}, .sizes = {0x10000, 0x10000}}}};
  for (const uint32_t offset : table_offsets) {
    flash.resize(offset, '\xff');
    flash += write_partition_table(table);
    table.age = table.partitions[0].active_slot = 1;
  }
  flash.resize(0x20000, '\xff');
  flash += write_boot_image({.body_offset = partition_body_offset}, std::string("main"));
  power_on(make_bl602, flash_of(flash));
  EXPECT_EQ(read(0x23000000), 0x6e69616dU);
  EXPECT_EQ(read(0x42049c00), 1U);
  EXPECT_EQ(read(0x42049c04), 0x54504642U);       // BFPT
  EXPECT_EQ(read(0x42049c18 + 36), 0x47464346U);  // FCFG
  flash[0x21000] ^= 1;
  EXPECT_THROW(power_on(make_bl602, flash_of(flash)), Violation);
}

TEST_F(Bl602, ClocksAndGatesAreChecked) {
  EXPECT_TRUE(mentions(violation({{0x40000024, 0xfeffff}, {0x4000a008, 1}}),
                       "uart.uart_bit_prd (0x4000a008) is written while glb.cgen_cfg1"));
  EXPECT_TRUE(mentions(violation({{0x40000000, 0x2f}}), "the bus clock is set to 160 MHz"));
  EXPECT_TRUE(mentions(violation({{0x4000e400, 0}}), "the core's clock stops"));
}

TEST_F(Bl602, MtimeRunsOnlyFromItsDivider) {
  Core& hart = *chip->cores().front();
  wait(millisecond);
  EXPECT_EQ(hart.read_private(0x0200bff8, 4), 0U);
  write({{0x40000090, 0x40000 | 79}});
  wait(millisecond);
  EXPECT_EQ(hart.read_private(0x0200bff8, 4), 1000U);
}

TEST_F(Bl602, AUartPinNeedsItsFunctionAndItsSignal) {
  write({{0x4000a000, 0x1705}, {0x40000120, 0x0b030703}, {0x4000a088, 'a'}});
  wait(millisecond);
  write({{0x400000c0, 0xfffffff2}, {0x4000a088, 'b'}});
  wait(millisecond);
  EXPECT_EQ(console(), "b");
}

TEST_F(Bl602, AGpioEdgeInterruptsUntilCleared) {
  write({{0x400001c0, 1U << 9}, {0x400001a0, ~8U}});
  drive(3, 3.3);
  drive(3, 0);
  EXPECT_TRUE(clic_pending(60));
  write({{0x400001b0, 8}, {0x400001b0, 0}});
  EXPECT_FALSE(clic_pending(60));
}

TEST_F(Bl602, TimersMatchAndTheWatchdogWantsItsKeys) {
  write({{0x4000a5bc, 159 << 8}, {0x4000a510, 100}, {0x4000a544, 1}, {0x4000a584, 2}});
  wait(99 * microsecond);
  EXPECT_FALSE(clic_pending(52));
  wait(microsecond);
  EXPECT_TRUE(clic_pending(52));
  EXPECT_TRUE(mentions(violation({{0x4000a564, 3}}), "keys"));
  write({{0x4000a59c, 0xbaba}, {0x4000a5a0, 0xeb10}, {0x4000a564, 3}});
  wait(millisecond);
  EXPECT_EQ(read(0x4000a570), 1U);
  EXPECT_EQ(read(0x4000a584), 0U);
}

TEST_F(Bl602, I2cReadsFromASubAddress) {
  write({{0x40000100, 0x06030603}, {0x4000a308, 0xd0}, {0x4000a300, 0x17613}});
  wait(20 * millisecond);
  EXPECT_EQ(read(0x4000a38c), 0x6160U);
  write({{0x4000a300, 0}, {0x4000a300, 0x7703}});
  wait(20 * millisecond);
  EXPECT_TRUE(bit(read(0x4000a304), 3));
}

TEST_F(Bl602, DmaFeedsSpi) {
  write({{0x40000100, 0x04030403},
         {0x40000080, 0x1000},
         {0x4000a280, 1},
         {0x4000a200, 1},
         {ram, 0x0201},
         {0x4000c030, 1}});
  write({{0x4000c100, ram},
         {0x4000c104, 0x4000a288},
         {0x4000c10c, 0x84000002},
         {0x4000c110, 0x801 | (11 << 6)}});
  wait(millisecond);
  EXPECT_TRUE(clic_pending(31));
  EXPECT_EQ(read(0x4000a28c), 1U);
  EXPECT_EQ(read(0x4000a28c), 2U);
}

TEST_F(Bl602, PwmAndAdc) {
  watch(1);
  write({{0x40000100, 0x08030b03}, {0x4000a440, 40}, {0x4000a448, 20}, {0x4000a44c, 100}});
  drive(4, 0.8);
  write({{0x4000f90c, 0x1bb}});
  wait(150 * microsecond);
  EXPECT_EQ(edges, "0^ 20v 100^ 120v ");
  EXPECT_EQ(read(0x40002004), 0x374000U);
}

// The vendor's driver reads, changes and writes such registers, and then waits for the status.
TEST_F(Bl602, StatusBitsIgnoreWhatIsWrittenBack) {
  write({{0x4000a430, 0x48}});
  EXPECT_EQ(read(0x4000a430), 0xc8U);
  write({{0x4000a430, 0x88}, {0x40009000, 0x0308}});
  EXPECT_EQ(read(0x4000a430), 0x08U);
  EXPECT_EQ(read(0x40009000), 0x0300U);
}

// FIPS 180-4's first example, "abc".
TEST_F(Bl602, TheSecurityEngineHashesPaddedBlocks) {
  for (uint32_t offset = 0; offset < 64; offset += 4) write({{0x42020000 + offset, 0}});
  write(
      {{0x42020000, 0x80636261}, {0x4202003c, 0x18000000}, {0x40004004, 0x42020000}, {0x40004000, 0x10022}});
  EXPECT_EQ(read(0x40004010), 0xbf1678baU);
  EXPECT_EQ(read(0x4000402c), 0xad1500f2U);
}

TEST_F(Bl602, NothingIsFetchedFromFlashWhileItIsWritten) {
  write({{0x4000b004, 0xe3600000}, {0x4000b00c, 0x06000000}, {0x4000b008, 0x08000002}, {0x4000b008, 0}});
  write({{0x4000b700, 0x5a}, {0x4000b00c, 0x02003000}, {0x4000b008, 0x0d840002}, {0x4000b004, 0xf3600000}});
  EXPECT_TRUE(mentions(fetch_violation(0x23000000), "flash is being written"));
  wait(millisecond);
  EXPECT_EQ(read(0x23001000), 0xffffff5aU);
}

}  // namespace
}  // namespace vole::sim
