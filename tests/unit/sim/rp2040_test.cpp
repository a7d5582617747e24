#include "sim/bench.h"
#include "sim/machines.h"

namespace vole::sim {
namespace {

constexpr uint32_t ram = 0x20000000, resets_clear = 0x4000f000;
constexpr uint32_t function_of(unsigned pin) { return 0x40014004 + (8 * pin); }

class Rp2040 : public Bench {
 protected:
  void SetUp() override {
    image::Image image;
    image.add(ram, std::vector<uint8_t>(4));
    power_on(make_rp2040, image);
  }

  // Everything runs from the 12 MHz crystal, and the timer ticks each microsecond.
  void start_clocks() {
    write({{0x40024000, 0xfabaa0}});
    wait(5 * millisecond);
    write({{0x40008030, 2},
           {0x40008048, 0x800},
           {0x40008060, 0x860},
           {0x4005802c, 0x20c},
           {resets_clear, ~0U}});
  }
};

TEST_F(Rp2040, PeripheralsNeedToBeOutOfResetAndClocked) {
  EXPECT_EQ(violation({{0x40034024, 1}}),
            "UART0.UARTIBRD (0x40034024) is written while RESETS holds its block in reset");
  write({{resets_clear, 1U << 22}});
  EXPECT_FALSE(bit(read(0x4000c008), 22));
  EXPECT_TRUE(mentions(violation({{0x40034024, 1}}), "clk_peri, is stopped"));
  write({{0x40008048, 0x800}});
  EXPECT_TRUE(bit(read(0x4000c008), 22));
  EXPECT_EQ(read(0x40034030), 0x300U);  // UARTCR's value in the register table.
}

TEST_F(Rp2040, TheSystemClockMayNotStop) {
  EXPECT_TRUE(mentions(violation({{0x4000803c, 1}}), "clk_sys stops"));
}

TEST_F(Rp2040, ThePllSetsTheCoresSpeed) {
  start_clocks();
  write({{0x40028008, 125}, {0x4002800c, 0x62000}, {0x40028004, 4}});
  EXPECT_FALSE(bit(read(0x40028000), 31));
  wait(100 * microsecond);
  write({{0x4000803c, 1}});
  EXPECT_EQ(chip->cores()[1]->period(), 8 * nanosecond);
}

TEST_F(Rp2040, AnUnmodelledRegisterIsReportedOnce) {
  start_clocks();
  write({{0x50200000, 1}, {0x50200000, 1}});
  EXPECT_EQ(std::exchange(warnings, ""), "the register PIO0.CTRL (0x50200000) is not modelled\n");
  EXPECT_FALSE(chip->write(0x30000000, 4, 0));
}

TEST_F(Rp2040, AliasesAndNarrowWrites) {
  constexpr uint32_t scratch = 0x4005800c;
  write({{scratch, 0xff00}, {scratch + 0x1000, 0x0ff0}, {scratch + 0x2000, 1}, {scratch + 0x3000, 0x8000}});
  EXPECT_EQ(read(scratch), 0x70f1U);
  chip->write(scratch + 1, 1, 0xa5);
  EXPECT_EQ(read(scratch), 0xa5a5a5a5U);
}

TEST_F(Rp2040, AnAlarmThatHasJustPassedWaitsForTheWrap) {
  start_clocks();
  wait(100 * microsecond);
  write({{0x40054038, 3}, {0x40054010, 150}, {0x40054014, 99}});
  wait(49 * microsecond);
  EXPECT_FALSE(nvic_pending(0));
  wait(microsecond);
  EXPECT_TRUE(nvic_pending(0));
  wait(4294 * second);
  EXPECT_FALSE(nvic_pending(1));
  wait(second);
  EXPECT_TRUE(nvic_pending(1));
  EXPECT_EQ(read(0x40054024), 1U);
}

TEST_F(Rp2040, TheWatchdogCountsTwiceATickAndKeepsItsScratch) {
  start_clocks();
  write({{0x4005800c, 42}, {0x40010008, 0x1fffc}, {0x40058004, 2000}, {0x40058000, 1U << 30}});
  wait(999 * microsecond);
  EXPECT_EQ(read(0x40058008), 0U);
  wait(2 * microsecond);
  EXPECT_EQ(read(0x40058008), 1U);
  EXPECT_EQ(read(0x4005800c), 42U);
  EXPECT_EQ(read(0x4000c000), 0x1ffffffU);
}

TEST_F(Rp2040, GpioEdgesStayUntilCleared) {
  start_clocks();
  write({{0x4001410c, 8U << 16}});
  drive(28, 3.3);
  drive(28, 0);
  EXPECT_TRUE(nvic_pending(13));
  EXPECT_EQ(bits(read(0x400140fc), 19, 16), 0xdU);
  write({{0x400140fc, 0xcU << 16}});
  EXPECT_EQ(bits(read(0x400140fc), 19, 16), 1U);
}

TEST_F(Rp2040, UartDivisorsWaitForLcrH) {
  start_clocks();
  write({{function_of(0), 2}, {0x4003402c, 0x70}, {0x40034024, 75}, {0x40034030, 0x301}});
  EXPECT_TRUE(mentions(violation({{0x40034000, 'x'}}), "no baud rate"));
  write({{0x4003402c, 0x70}, {0x40034000, 'y'}});  // 10000 baud
  wait(1999 * microsecond);
  EXPECT_EQ(console(), "x");
  wait(microsecond);
  EXPECT_EQ(console(), "xy");
}

TEST_F(Rp2040, I2cReadsRegistersAndAbortsWithNoDevice) {
  start_clocks();
  write({{function_of(4), 3}, {function_of(5), 3}, {0x40044004, 0x76}, {0x4004406c, 1}});
  drive(4, 0);
  write({{0x40044010, 0xd0}, {0x40044010, 0x100}, {0x40044010, 0x300}});
  wait(millisecond);
  EXPECT_EQ(read(0x40044078), 0U) << "the bus is stuck";
  drive(4, std::nullopt);
  wait(millisecond);
  EXPECT_EQ(read(0x40044010), 0x60U);
  EXPECT_EQ(read(0x40044010), 0x61U);
  EXPECT_TRUE(mentions(violation({{0x40044004, 0x77}}), "IC_TAR"));
  write({{0x4004406c, 0}, {0x40044004, 0x77}, {0x4004406c, 1}, {0x40044010, 0x200}});
  wait(millisecond);
  EXPECT_EQ(read(0x40044080), 1U);
}

TEST_F(Rp2040, DmaCarriesSpiBothWays) {
  start_clocks();
  write({{function_of(16), 1},
         {function_of(19), 1},
         {0x4003c000, 7},
         {0x4003c010, 2},
         {0x4003c024, 3},
         {0x4003c004, 2}});
  for (uint32_t i = 0; i < 32; i += 4) write({{ram + i, 0x01020304 * (i + 1)}});
  write(
      {{0x50000040, 0x4003c008}, {0x50000044, ram + 64}, {0x50000048, 32}, {0x5000004c, (17 << 15) | 0x821}});
  write({{0x50000404, 2},
         {0x50000000, ram},
         {0x50000004, 0x4003c008},
         {0x50000008, 32},
         {0x5000000c, (16 << 15) | 0x11}});
  wait(40 * microsecond);
  EXPECT_FALSE(nvic_pending(11));
  wait(10 * microsecond);
  EXPECT_TRUE(nvic_pending(11));
  for (uint32_t i = 0; i < 32; i += 4) EXPECT_EQ(read(ram + 64 + i), read(ram + i));
}

TEST_F(Rp2040, PwmTakesANewLevelAtTheWrap) {
  start_clocks();
  watch(2);
  write({{function_of(2), 4},
         {0x40050018, 12 << 4},
         {0x40050024, 99},
         {0x40050020, 25},
         {0x40050014, 1},
         {0x40050020, 75}});
  wait(200 * microsecond);
  EXPECT_EQ(edges, "0^ 25v 100^ 175v 200^ ");
}

TEST_F(Rp2040, AdcMeasuresAPin) {
  start_clocks();
  drive(27, 0.825);
  write({{0x4004c000, 0x1005}});
  EXPECT_FALSE(bit(read(0x4004c000), 8));
  wait(10 * microsecond);
  EXPECT_EQ(read(0x4004c004), 1024U);
}

TEST_F(Rp2040, NothingIsFetchedFromFlashWhileItIsWritten) {
  start_clocks();
  constexpr uint32_t data = 0x18000060, select = 0x4001800c;
  write({{0x18000000, 0x70000}, {0x18000008, 1}, {select, 0x200}, {data, 6}, {select, 0x300}});
  write({{select, 0x200}, {data, 2}, {data, 0}, {data, 0x10}, {data, 0}, {data, 0x5a}, {select, 0}});
  write({{0x18000008, 0}, {0x18000000, 0x1f0300}, {0x18000008, 1}});
  EXPECT_EQ(fetch_violation(0x10000100), "an instruction fetch from 0x10000100 while flash is being written");
  wait(millisecond);
  EXPECT_EQ(read(0x10001000), 0xffffff5aU);
}

}  // namespace
}  // namespace vole::sim
