#include "sim/bench.h"
#include "sim/machines.h"

namespace vole::sim {
namespace {

constexpr uint32_t ram = 0x20000000;
constexpr Time rtc_tick = (second / 32768) + 1;

class Nrf52840 : public Bench {
 protected:
  void SetUp() override {
    image::Image image;
    image.add(0, std::vector<uint8_t>{0, 0, 4, 0x20, 9, 0, 0, 0, 0xfe, 0xe7});
    power_on(make_nrf52840, image);
  }
};

TEST_F(Nrf52840, EasyDmaReachesOnlyRam) {
  write({{0x40002500, 8}, {0x4000250c, 6}, {0x40002524, 0x10000000}, {0x40002544, 4}, {0x40002548, 2}});
  EXPECT_EQ(
      violation({{0x40002008, 1}}),
      "UARTE0.TXD.PTR points EasyDMA at 2 bytes from 0x00000004, in flash, but it reaches only data RAM");
  write({{ram, 'o' | ('k' << 8)}, {0x40002544, ram}, {0x40002008, 1}});
  wait(19 * microsecond);
  EXPECT_EQ(read(0x40002120), 0U);
  wait(microsecond);
  EXPECT_EQ(read(0x40002120), 1U);
  EXPECT_EQ(console(), "ok");
}

TEST_F(Nrf52840, TheRtcNeedsItsClockAndTwoTicksOfMargin) {
  write({{0x40011304, 0x30002}, {0x40011000, 1}});
  EXPECT_TRUE(mentions(violation({{0x40011540, 5}}), "no clock"));
  write({{0x40000008, 1}});
  wait(10 * millisecond);
  const uint32_t count = read(0x40011504);
  write({{0x40011140, 0}, {0x40011144, 0}, {0x40011540, count + 1}, {0x40011544, count + 2}});
  wait(3 * rtc_tick);
  EXPECT_EQ(read(0x40011140), 0U);
  EXPECT_EQ(read(0x40011144), 1U);
  EXPECT_EQ(read(0x40011104), 0U);
  wait(512 * second);
  EXPECT_EQ(read(0x40011104), 1U);
  EXPECT_EQ(read(0x40011140), 1U);
}

TEST_F(Nrf52840, ATimerTogglesAPinThroughThePpi) {
  watch(45);
  write({{0x40006510, 0x32d03}, {0x4001f510, 0x40009140}, {0x4001f514, 0x40006000}, {0x4001f504, 1}});
  write({{0x40009540, 100}, {0x40009200, 1}, {0x40009000, 1}});
  wait(350 * microsecond);
  EXPECT_EQ(edges, "100^ 200v 300^ ");
}

TEST_F(Nrf52840, LatchGivesANewPortEventWhileAnyPinStaysSet) {
  write({{0x50000524, 1}, {0x5000072c, 0x3000c}, {0x50000730, 0x3000c}, {0x50000520, ~0U}, {0x4000617c, 0}});
  drive(11, 0);
  drive(12, 0);
  drive(11, std::nullopt);
  EXPECT_EQ(read(0x50000520), 3U << 11);
  write({{0x4000617c, 0}, {0x50000520, 3U << 11}});
  EXPECT_EQ(read(0x50000520), 1U << 12);
  EXPECT_EQ(read(0x4000617c), 1U);
}

TEST_F(Nrf52840, TwimReadsAfterWritingAndWaitsForStopAfterAnError) {
  write({{0x40003508, 27},
         {0x4000350c, 26},
         {0x40003500, 6},
         {0x40003588, 0x76},
         {0x40003200, 0x1080},
         {ram, 0xd0},
         {ram + 4, 0}});
  write({{0x40003544, ram}, {0x40003548, 1}, {0x40003534, ram + 4}, {0x40003538, 2}, {0x40003008, 1}});
  wait(millisecond);
  EXPECT_EQ(read(0x40003104), 1U);
  EXPECT_EQ(read(ram + 4), 0x6160U);
  write({{0x40003104, 0}, {0x40003588, 0x77}, {0x40003008, 1}});
  wait(millisecond);
  EXPECT_EQ(read(0x400034c4), 2U);
  EXPECT_EQ(read(0x40003104), 0U);
  write({{0x40003014, 1}});
  wait(millisecond);
  EXPECT_EQ(read(0x40003104), 1U);
}

TEST_F(Nrf52840, SpimSendsTheOverReadCharacter) {
  write({{0x4002f50c, 1},
         {0x4002f510, 2},
         {0x4002f500, 7},
         {0x4002f5c0, 0xee},
         {ram, 0x1234},
         {0x4002f544, ram},
         {0x4002f548, 2}});
  write({{0x4002f534, ram + 4}, {0x4002f538, 4}, {0x4002f010, 1}});
  wait(millisecond);
  EXPECT_EQ(read(ram + 4), 0xeeee1234U);
}

TEST_F(Nrf52840, PwmPlaysASequenceAndKeepsItsLastValue) {
  watch(13);
  write({{ram, 0x804b8019},
         {0x4001c560, 13},
         {0x4001c500, 1},
         {0x4001c508, 100},
         {0x4001c50c, 4},
         {0x4001c520, ram}});
  write({{0x4001c524, 2}, {0x4001c528, 0}, {0x4001c008, 1}});
  wait(290 * microsecond);
  EXPECT_EQ(edges, "0^ 25v 100^ 175v 200^ 275v ");
}

TEST_F(Nrf52840, SaadcMeasuresAPin) {
  drive(3, 0.9);
  write({{ram, 0},
         {0x40007500, 1},
         {0x40007510, 2},
         {0x400075f0, 2},
         {0x4000762c, ram},
         {0x40007630, 1},
         {0x40007000, 1},
         {0x40007004, 1}});
  wait(20 * microsecond);
  EXPECT_EQ(read(0x40007104), 1U);
  EXPECT_EQ(read(ram), 1024U);
}

TEST_F(Nrf52840, FlashTakesWritesOnlyWhenEnabledAndOnlyClearsBits) {
  EXPECT_TRUE(mentions(violation({{0x8000, 1}}), "NVMC.CONFIG"));
  write({{0x4001e504, 1}, {0x8000, 0xff0f}, {0x8000, 0x0fff}});
  EXPECT_EQ(read(0x8000), 0x0f0fU);
  write({{0x4001e504, 2}, {0x4001e508, 0x8000}});
  EXPECT_EQ(read(0x8000), ~0U);
}

TEST_F(Nrf52840, TheWatchdogResetsUnlessFed) {
  write({{0x40010504, 327}, {0x40010000, 1}});
  wait(9 * millisecond);
  write({{0x40010600, 0x6e524635}});
  wait(9 * millisecond);
  EXPECT_EQ(read(0x40000400), 0U);
  wait(2 * millisecond);
  EXPECT_EQ(read(0x40000400), 2U);
}

}  // namespace
}  // namespace vole::sim
