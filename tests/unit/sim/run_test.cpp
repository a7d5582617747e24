// Whole runs of small programs in assembly: what stops a run, time, statistics and the debugger.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>

#include "sim/bench.h"
#include "sim/harness.h"
#include "support/error.h"

namespace vole::sim {
namespace {

const std::string arm_macros =
    R"(.syntax unified; .thumb; .macro put address, value; ldr r0, =\address; ldr r1, =\value; str r1, [r0]; .endm; .macro exit; ldr r1, =0x564f4c45; cpsid i; wfi; .endm
)";

// It runs from RAM, so it needs no boot2. The source begins on line 2.
std::string for_rp2040(const std::string& source) {
  return assemble(arm_macros + source, {"--target=thumbv6m-none-eabi"}, 0x20000000);
}

// Every exception goes to `handler`.
std::string for_nrf52840(const std::string& source) {
  return assemble(arm_macros + ".word 0x20040000, 1f + 1; .rept 62; .word handler + 1; .endr; 1: " + source,
                  {"--target=thumbv7em-none-eabihf", "-mcpu=cortex-m4"}, 0);
}

std::string for_bl602(const std::string& source) {
  return assemble(".option norelax; .macro exit; li a1, 0x564f4c45; csrci mstatus, 8; wfi; .endm\n" + source,
                  {"--target=riscv32-none-elf", "-march=rv32imafc"}, 0x23000000);
}

TEST(Strictness, AnUnalignedAccessNamesItsLine) {
  const Outcome outcome = run_elf("rp2040", for_rp2040("ldr r0, =0x20000102\nldr r0, [r0]"));
  EXPECT_TRUE(mentions(outcome.error, "an unaligned 4-byte access at 0x20000102"));
  EXPECT_TRUE(mentions(outcome.error, ":3"));
}

TEST(Strictness, TheFpuMustBeOn) {
  EXPECT_TRUE(
      mentions(run_elf("nrf52840", for_nrf52840("handler: vmov s0, r0")).error, "CPACR has the FPU off"));
  EXPECT_TRUE(mentions(run_elf("bl602", for_bl602("fmv.w.x f0, a0")).error, "mstatus.FS has the FPU off"));
}

// QEMU runs these on cores that lack them, so the comparison with it cannot show this.
TEST(Strictness, InstructionsThatACoreLacksFault) {
  const auto run = [](const char* machine, const std::string& instruction) {
    const std::string source = ".word 0x20001000, 1f + 1, 0, 2f + 1; 1: " + instruction + "; 2: udf 0";
    return run_elf(machine, assemble(arm_macros + source, {"--target=thumbv7em-none-eabi"}, 0)).error;
  };
  EXPECT_TRUE(mentions(run("microbit", "it eq; moveq r0, r0"), "the last fault was the instruction 0xbf08"));
  EXPECT_TRUE(mentions(run("microbit", "cbz r0, 2f; nop; nop"), "the last fault was the instruction 0xb1"));
  EXPECT_TRUE(
      mentions(run("lm3s6965evb", "smlabb r0, r1, r2, r3"), "the last fault was the instruction 0xfb113002"));
  EXPECT_TRUE(
      mentions(run("lm3s6965evb", "uxtab r0, r1, r2"), "the last fault was the instruction 0xfa51f082"));
}

TEST(Strictness, TheUartStillSendsItsLastWords) {
  const Outcome outcome = run_elf("bl602", for_bl602(R"(
    .macro put address, value; li t0, \address; li t1, \value; sw t1, 0(t0); .endm
    put 0x40000120, 0x0b030703; put 0x400000c0, 0x76543212; put 0x4000a000, 0x1705
    put 0x4000a088, 'o'; put 0x4000a088, 'k'; fmv.w.x f0, a0)"));
  EXPECT_TRUE(mentions(outcome.error, "the FPU off"));
  EXPECT_EQ(outcome.console, "ok");
}

TEST(Strictness, ABadBoot2IsRefused) {
  const std::string elf = assemble(".space 300", {"--target=thumbv6m-none-eabi"}, 0x10000000);
  EXPECT_TRUE(mentions(run_elf("rp2040", elf).error, "boot2's checksum is 0x00000000"));
}

TEST(Strictness, AnEventThatIsNotReadBackInterruptsAgain) {
  const auto count = [](const std::string& read_back) {
    return run_elf(
               "nrf52840",
               for_nrf52840(
                   "put 0xe000e100, 1 << 20; put 0x40014304, 1; put 0x40014000, 1; nop; mov r0, r4; exit\n"
                   "handler: adds r4, 1; cmp r4, 1; bne 1f; put 0x40014100, 0;" +
                   read_back + "; 1: bx lr"))
        .status;
  };
  EXPECT_EQ(count("ldr r1, [r0]"), 1);
  EXPECT_EQ(count(""), 2);
}

TEST(Sleep, IsSkippedAndCounted) {
  const std::string elf = for_nrf52840(
      "put 0x40000008, 1; put 0x40011304, 2; put 0x40011000, 1; put 0xe000e100, 1 << 17; sub sp, 96\n"
      "1: cpsid i; nop; nop; cpsie i; wfi; b 1b\n"
      "handler: put 0x40011104, 0; ldr r1, [r0]; bx lr");
  const Outcome outcome = run_elf("nrf52840", elf, {.duration = 3600 * second, .statistics = true});
  EXPECT_EQ(outcome.status, 0);
  // Thirteen to start and five to fall asleep, then eleven for each of the RTC's seven overflows.
  EXPECT_TRUE(mentions(outcome.report, "simulated time: 3600000.000ms\ninstructions: 95\n"));
  EXPECT_TRUE(mentions(outcome.report,
                       "(99.99%)\ndeepest stack: 128 bytes\nlongest with interrupts masked: 3 instructions"));
}

TEST(Sleep, WithNoEndIsAnError) {
  EXPECT_TRUE(mentions(run_elf("bl602", for_bl602("wfi")).error, "nothing is left that could wake it"));
}

// Both cores add to one word, a thousand times each, and the status is the sum.
int count_on_two_cores(bool locked, uint32_t seed, bool statistics = false) {
  static const auto build = [](const std::string& lock) {
    return for_rp2040(lock + R"(
      put 0x20001000, 0; ldr r4, =0xd0000000; adr r5, words; movs r6, 6
      1: ldr r0, [r4, 0x50]; lsrs r0, 1; bcc 2f; ldr r0, [r4, 0x58]; b 1b
      2: ldm r5!, {r0}; str r0, [r4, 0x54]; sev; bl receive; subs r6, 1; bne 2b
      bl count; bl receive; ldr r0, =0x20001000; ldr r0, [r0]; exit
      receive: ldr r0, [r4, 0x50]; lsrs r0, 1; bcc receive; ldr r0, [r4, 0x58]; bx lr
      second: bl count; ldr r4, =0xd0000000; str r0, [r4, 0x54]; 1: wfe; b 1b
      count: ldr r1, =0x20001000; ldr r2, =0xd0000100; ldr r3, =1000
      1: lock; ldr r0, [r1]; adds r0, 1; str r0, [r1]; str r0, [r2]; subs r3, 1; bne 1b; bx lr
      .balign 4; words: .word 0, 0, 1, 0x20000000, 0x20002000, second + 1)");
  };
  static const std::array elves{build(".macro lock; .endm"),
                                build(".macro lock; ldr r0, [r2]; cmp r0, 0; beq 1b; .endm")};
  return run_elf("rp2040", elves[locked ? 1 : 0],
                 {.duration = second, .statistics = statistics, .seed = seed})
      .status;
}

TEST(TwoCores, RaceUnlessTheyTakeASpinlock) {
  for (uint32_t seed = 0; seed < 3; ++seed) EXPECT_EQ(count_on_two_cores(true, seed), 2000);
  const int racing = count_on_two_cores(false, 0);
  EXPECT_GT(racing, 1000);
  EXPECT_LT(racing, 2000);
  EXPECT_EQ(count_on_two_cores(false, 0, true), racing) << "a run repeats, even when it is measured";
  EXPECT_NE(count_on_two_cores(false, 1), racing);
}

// Each handler appends a hexadecimal digit to a0, on entry and on leaving.
TEST(Clic, OnlyAHigherLevelPreempts) {
  const std::string elf = for_bl602(R"(
    .macro note digit; slli a0, a0, 4; addi a0, a0, \digit; .endm
    .macro poke address, value; li t0, 0x02800000 + \address; li t1, \value; sb t1, 0(t0); .endm
    la t0, table; csrw 0x307, t0; csrwi mtvec, 3; poke 0xc00, 8
    poke 0x814, 0x40; poke 0x815, 0x80; poke 0x816, 0x40; poke 0x414, 1; poke 0x415, 1; poke 0x416, 1
    poke 20, 1; csrsi mstatus, 8; nop; exit
    low: note 1; csrr s0, mepc; csrr s1, mcause; poke 20, 0; csrsi mstatus, 8; poke 22, 1; poke 21, 1; note 2
      csrci mstatus, 8; csrw mepc, s0; csrw mcause, s1; mret
    high: note 3; poke 21, 0; mret
    equal: note 4; poke 22, 0; mret
    .balign 64; table: .space 80; .word low, high, equal)");
  EXPECT_EQ(run_elf("bl602", elf).status, 0x1324);
}

TEST(Flags, ParseAsDocumented) {
  EXPECT_EQ(parse_duration("1h30m"), 5400 * second);
  EXPECT_EQ(parse_duration(" 1.5us"), 1500 * nanosecond);
  for (const char* bad : {"", "5", "ms", "-1s", "1.2.3s", "1e3s", "99999h"})
    EXPECT_THROW(parse_duration(bad), Error) << bad;
  const std::vector<PinStimulus> stimuli = parse_stimuli("08=1@1ms, 26=1.5V,8=z@2ms");
  ASSERT_EQ(stimuli.size(), 3U);
  EXPECT_EQ(stimuli[0].pin, 8U);
  EXPECT_EQ(stimuli[1].volts, 1.5);
  EXPECT_FALSE(stimuli[2].volts);
  for (const char* bad : {"", "8", "8=2", "8=5V", "8=nanV", "8=1@", "x=1"})
    EXPECT_THROW(parse_stimuli(bad), Error) << bad;
  for (const char* bad : {"0x80", "1,1", "1:0xff=0102", "1:0=123", "1:0"})
    EXPECT_THROW(parse_i2c_devices(bad), Error) << bad;
  EXPECT_EQ(format_time((100 * millisecond) + (11'600 * nanosecond)), "100.012ms");
}

// Sends a packet of GDB's protocol, and gives the reply.
std::string ask(int connection, const std::string& packet) {
  uint8_t sum = 0;
  for (const char c : packet) sum += c;
  const std::string framed = "$" + packet + "#" + hex(sum).substr(8);
  std::string reply;
  if (send(connection, framed.data(), framed.size(), MSG_NOSIGNAL) < 0) return reply;
  for (char c = 0; (reply.size() < 3 || reply[reply.size() - 3] != '#') && recv(connection, &c, 1, 0) == 1;)
    reply += c;
  return reply.substr(2, reply.size() - 5);
}

TEST(Debugger, StepsBreaksAndChangesState) {
  const std::string elf = for_rp2040("movs r0, 1; adds r0, 1; adds r0, 1; adds r0, 1; exit");
  std::promise<std::string> announcement;
  auto run = std::async(std::launch::async, [&] {
    return run_elf("rp2040", elf, {.gdb_port = 0, .report = [&](std::string_view line) {
                                     announcement.set_value(std::string(line));
                                   }});
  });
  const std::string line = announcement.get_future().get();
  ASSERT_TRUE(mentions(line, "127.0.0.1:"));
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(std::stoi(line.substr(line.find(':') + 1))),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int gdb = socket(AF_INET, SOCK_STREAM, 0);
  ASSERT_EQ(connect(gdb, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  EXPECT_TRUE(mentions(ask(gdb, "qXfer:features:read:target.xml:0,fff"), "org.gnu.gdb.arm.m-profile"));
  EXPECT_EQ(ask(gdb, "qfThreadInfo"), "m1,2");
  EXPECT_EQ(ask(gdb, "vCont;s:1"), "T05thread:1;");
  EXPECT_EQ(ask(gdb, "pf"), "02000020");
  EXPECT_EQ(ask(gdb, "Z0,20000006,2"), "OK");
  EXPECT_EQ(ask(gdb, "c"), "T05thread:1;");
  EXPECT_EQ(ask(gdb, "g").substr(0, 8), "03000000");
  EXPECT_EQ(ask(gdb, "m20000000,2"), "0120");
  EXPECT_EQ(ask(gdb, "m40034000,4"), "E01") << "held in reset";
  EXPECT_EQ(ask(gdb, "P0=10000000"), "OK");
  EXPECT_EQ(ask(gdb, "M20000006,1:05"), "OK");
  EXPECT_EQ(ask(gdb, "c"), "W15");
  close(gdb);
  EXPECT_EQ(run.get().status, 0x15);
}

}  // namespace
}  // namespace vole::sim
