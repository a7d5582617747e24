// Runs seeded random instruction sequences on our cores and on QEMU's, and compares all registers, the flags,
// the scratch memory and the faults after each. VOLE_SEED in the environment draws other sequences.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>

#include "sim/core/bus.h"
#include "sim/harness.h"
#include "sim/instruction_patterns.h"
#include "support/process.h"

namespace vole::sim {
namespace {

constexpr unsigned sequence_count = 1000, sequence_length = 6;

// Each sequence starts from a table of words, and ends by sending as many to the console, and two more: a
// hash of the scratch memory and one of the faults.
struct Board {
  std::string machine;
  std::vector<std::string> qemu_command;
  std::vector<std::string> clang_flags;
  uint32_t address;
  std::string frame;  // Ends where the sequences begin, and has `begin`, `end` and `finish`.
  std::string before, after, last;
  unsigned integer_words, float_words;
  std::vector<unsigned> free_registers;
  std::vector<const Patterns*> families;
};

class Generator {
 public:
  explicit Generator(const Board& board) : board_(board), random_(seed()) {}

  std::string sequence() {
    std::string text;
    for (unsigned i = 0; i < sequence_length; ++i) {
      const Patterns& family = *board_.families[random_() % board_.families.size()];
      text += instantiate(family[random_() % family.size()]) + "\n";
    }
    return text;
  }

  std::string starting_values() {
    std::string text;
    for (unsigned i = 0; i < board_.integer_words; ++i) text += ".word " + hex(integer()) + "\n";
    for (unsigned i = 0; i < board_.float_words; ++i) text += ".word " + hex(floating()) + "\n";
    return text;
  }

 private:
  static unsigned seed() {
    const char* text = std::getenv("VOLE_SEED");
    return text == nullptr ? 1 : std::stoul(text);
  }

  uint32_t pick(std::initializer_list<uint32_t> values) { return values.begin()[random_() % values.size()]; }
  uint32_t word() { return random_(); }

  uint32_t integer() {
    return pick({word(), word(), word(), word() % 40, 0 - (word() % 40),
                 pick({0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 0x80008000, 0x7fff7fff, 0x807f80ff})});
  }

  // Favours the edges: zeros, subnormals, infinities, NaNs, ties, and sums that cancel.
  uint32_t floating() {
    const uint32_t exponent =
        pick({0, 1, 63, 64, 103, 112, 126, 127, 127, 128, 142, 150, 158, 191, 254, 255, word() % 256});
    return (word() << 31) | (exponent << 23) |
           (pick({0, 1, 0x400000, 0x7fffff, word() << 12, word(), word()}) & 0x7fffff);
  }

  std::string instantiate(const std::string& pattern) {
    const size_t open = pattern.find('{');
    if (open == std::string::npos) return pattern;
    const size_t close = pattern.find('}');
    std::vector<unsigned> distinct = board_.free_registers;
    uint32_t value = 0;
    for (size_t i = open + 1; i < close; ++i) {
      const char letter = pattern[i];
      if (letter == 'r' || letter == 'e') {
        const size_t width = pattern.find_first_not_of(letter, i) - i;
        const std::vector<unsigned>& choices = letter == 'e' ? distinct : board_.free_registers;
        const unsigned number = choices[random_() % choices.size()];
        if (letter == 'e') std::erase(distinct, number);
        value = (value << width) | number;
        i += width - 1;
      } else if (letter != ' ') {
        value = (value << 1) | (letter == 'x' ? word() % 2 : letter - '0');
      }
    }
    return pattern.substr(0, open) + std::to_string(value) + instantiate(pattern.substr(close + 1));
  }

  const Board& board_;
  std::mt19937 random_;
};

void expect_agreement(const Board& board) {
  Generator generator(board);
  std::vector<std::string> sequences;
  std::string code = board.frame;
  std::string values;
  for (unsigned i = 0; i < sequence_count; ++i) {
    sequences.push_back(generator.sequence());
    code += board.before + "\n" + sequences.back() + board.after + "\n";
    values += generator.starting_values();
  }
  const std::string elf =
      assemble(code + board.last + "\n.balign 4\nvalues:\n" + values, board.clang_flags, board.address);

  const MemoryFile file(elf);
  std::vector<std::string> command = board.qemu_command;
  command.insert(command.end(), {"-machine", board.machine, "-nodefaults", "-display", "none", "-serial",
                                 "stdio", "-kernel", file.path()});
  const ProcessResult theirs = run_process(command, {.time_limit = std::chrono::seconds(20)});
  const Outcome ours = run_elf(board.machine, elf, {.duration = 10 * second});

  const size_t words = board.integer_words + board.float_words + 2;
  ASSERT_EQ(theirs.output.size(), 4 * words * sequence_count) << theirs.errors;
  ASSERT_EQ(ours.console.size(), theirs.output.size()) << ours.error;
  const auto word_at = [](const std::string& bytes, size_t index) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[4 * index], sizeof word);
    return hex(word);
  };
  for (size_t i = 0, failures = 0; i < sequence_count && failures < 8; ++i) {
    std::string differences;
    for (size_t word = 0; word < words; ++word) {
      const std::string our_word = word_at(ours.console, (i * words) + word);
      const std::string their_word = word_at(theirs.output, (i * words) + word);
      if (our_word != their_word)
        differences.append("word " + std::to_string(word) + ": ours ")
            .append(our_word)
            .append(", QEMU's ")
            .append(their_word)
            .append("\n");
    }
    EXPECT_EQ(differences, "") << "after sequence " << i << ":\n" << sequences[i];
    failures += differences.empty() ? 0 : 1;
  }
}

// The words are r0 to r12, APSR, and with an FPU its FPSCR and s0 to s31.
constexpr const char* arm_frame = R"(
.syntax unified
.thumb
.equ cursor, 0x20000000; .equ faults, 0x20000004; .equ scratch, 0x20000400; .equ middle, scratch + 256
.word middle, reset + 1
.rept 14; .word fault + 1; .endr
fault:  // Notes the cause, and steps over the instruction unless it was SVC.
  mrs r0, ipsr; cmp r0, 11; beq 2f
.if V7
  ldr r1, =0xe000ed28; ldr r0, [r1]; str r0, [r1]
.endif
  ldr r1, [sp, 24]; ldrh r2, [r1]; adds r1, 2; lsrs r2, 11; cmp r2, 29; blo 1f; adds r1, 2
1: str r1, [sp, 24]
2: ldr r1, =faults; ldr r2, [r1]; adds r2, r0; ldr r0, [sp, 24]; adds r2, r0; str r2, [r1]; bx lr
begin:
  ldr r0, =faults; movs r1, 0; str r1, [r0]
  ldr r0, =scratch; ldr r2, =0x9e3779b9; movs r3, 128
1: adds r1, r2; stm r0!, {r1}; subs r3, 1; bne 1b
  ldr r1, =cursor; ldr r7, [r1]; mov r0, r7; adds r0, 56 + FPU * 132; str r0, [r1]
.if FPU
  ldr r0, [r7, 56]; vmsr fpscr, r0; add r0, r7, 60; vldm r0, {s0-s31}
.endif
  ldr r0, [r7, 32]; mov r8, r0; ldr r0, [r7, 36]; mov r9, r0; ldr r0, [r7, 40]; mov r10, r0
  ldr r0, [r7, 48]; mov r12, r0; mov r11, sp
  ldr r0, [r7, 52]
.if !V7  // QEMU gives a Cortex-M0 a Q flag.
  lsrs r0, 28; lsls r0, 28
.endif
  msr apsr_nzcvq, r0
.if FPU
  msr apsr_g, r0
.endif
  ldm r7, {r0-r7}; bx lr
end:
  push {r0-r7}; mrs r5, apsr; mov r0, r8; mov r1, r9; mov r2, r10; mov r3, r11; mov r4, r12; push {r0-r5}
  mov r7, lr
  add r4, sp, 24; movs r5, 32; bl send; mov r4, sp; movs r5, 24; bl send; add sp, 56
.if FPU
  vpush {s0-s31}; vmrs r0, fpscr; push {r0}; mov r4, sp; movs r5, 132; bl send; add sp, 132
.endif
  ldr r2, =scratch; movs r0, 0; movs r3, 128; movs r4, 31
1: ldm r2!, {r1}; muls r0, r4; adds r0, r1; subs r3, 1; bne 1b
  ldr r1, =faults; ldr r1, [r1]; push {r0, r1}; mov r4, sp; movs r5, 8; bl send; add sp, 8; bx r7
send:
  ldr r0, =DATA
1: ldrb r1, [r4]; str r1, [r0]; adds r4, 1; subs r5, 1; bne 1b; bx lr
finish:
  movs r0, 0x18; ldr r1, =0x20026; bkpt 0xab
reset:
  ldr r0, =cursor; ldr r1, =values; str r1, [r0]
.if FPU
  ldr r0, =0xe000ed88; ldr r1, =0xf00000; str r1, [r0]; dsb; isb
.endif
  start_uart
  b 1f; .ltorg; 1:
)";

Board arm_board(const std::string& machine, const std::string& cpu, const std::string& settings,
                std::vector<const Patterns*> families) {
  const bool has_fpu = cpu == "cortex-m4";
  return {.machine = machine,
          .qemu_command = {"qemu-system-arm", "-semihosting"},
          .clang_flags = {"--target=arm-none-eabi", "-mcpu=" + cpu,
                          has_fpu ? "-mfloat-abi=hard" : "-mfloat-abi=soft"},
          .address = 0,
          .frame = settings + "\n" + arm_frame,
          .before = "bl begin",
          .after = "bl end",
          .last = "bl finish",
          .integer_words = has_fpu ? 15U : 14U,
          .float_words = has_fpu ? 32U : 0U,
          .free_registers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12},
          .families = std::move(families)};
}

TEST(AgreesWithQemu, CortexM0) {
  expect_agreement(arm_board(
      "microbit", "cortex-m0",
      "V7 = 0; FPU = 0; DATA = 0x4000251c\n.macro start_uart\n"
      "ldr r0, =0x40002500; movs r1, 4; str r1, [r0]; ldr r0, =0x40002008; movs r1, 1; str r1, [r0]\n.endm",
      {&thumb1, &thumb1, &thumb1, &thumb1, &thumb1, &thumb1, &thumb1, &thumb2_sample}));
}

TEST(AgreesWithQemu, CortexM3) {
  expect_agreement(arm_board("lm3s6965evb", "cortex-m3",
                             "V7 = 1; FPU = 0; DATA = 0x4000c000\n.macro start_uart\n.endm",
                             {&thumb1, &thumb2, &thumb2}));
}

TEST(AgreesWithQemu, CortexM4) {
  expect_agreement(
      arm_board("mps2-an386", "cortex-m4",
                "V7 = 1; FPU = 1; DATA = 0x40004000\n.macro start_uart\n"
                "ldr r0, =DATA; movs r1, 16; str r1, [r0, 16]; movs r1, 1; str r1, [r0, 8]\n.endm",
                {&thumb1, &thumb2, &thumb2, &thumb_dsp, &arm_float, &arm_float}));
}

// The words are fcsr, x1 to x31 and f0 to f31. x3 and x4 belong to the frame.
constexpr const char* riscv_frame = R"(
.option norelax
.equ cursor, 0x80800000; .equ faults, cursor + 4; .equ scratch, cursor + 0x400; .equ results, cursor + 0x800
.macro each operation, base
  .irp n, 1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31; \operation x\n, 4 * \n(\base); .endr
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    f\operation f\n, 128 + 4 * \n(\base)
  .endr
.endm
  j reset
.balign 4
trap:  // Notes the cause, and steps over the instruction.
  li x3, faults; sw x5, 4(x3); lw x4, 0(x3); csrr x5, mcause; add x4, x4, x5; csrr x5, mepc; add x4, x4, x5; sw x4, 0(x3)
  lhu x4, 0(x5); addi x5, x5, 2; not x4, x4; andi x4, x4, 3; bnez x4, 1f; addi x5, x5, 2
1: csrw mepc, x5; lw x5, 4(x3); mret
begin:
  li x5, scratch; li x6, 0; li x7, 0x9e3779b9; li x8, scratch + 512; csrw mscratch, x7
1: add x6, x6, x7; sw x6, 0(x5); addi x5, x5, 4; bne x5, x8, 1b
  li x5, cursor; sw x0, 4(x5); lw x4, 0(x5); addi x6, x4, 256; sw x6, 0(x5)
  lw x5, 0(x4); andi x5, x5, 0x60; fscsr x5; li x2, scratch + 256
  each lw, x4
  jr x3
end:
  li x4, results; each sw, x4
  sw x2, 8(x4); frcsr x5; sw x5, 0(x4); csrr x5, mscratch; sw x5, 12(x4)
  li x5, scratch; li x6, 0; li x7, 31; li x8, scratch + 512
1: lw x9, 0(x5); mul x6, x6, x7; add x6, x6, x9; addi x5, x5, 4; bne x5, x8, 1b
  sw x6, 256(x4); li x5, faults; lw x5, 0(x5); sw x5, 260(x4)
  li x5, 0x10000000; addi x6, x4, 264
1: lbu x7, 0(x4); sb x7, 0(x5); addi x4, x4, 1; bne x4, x6, 1b
  jr x3
finish:
  li x5, 0x100000; li x6, 0x5555; sw x6, 0(x5); j finish
reset:
  la x5, trap; csrw mtvec, x5; li x5, 0x2000; csrs mstatus, x5; li x5, cursor; la x6, values; sw x6, 0(x5)
)";

TEST(AgreesWithQemu, Rv32imafc) {
  expect_agreement({.machine = "virt",
                    .qemu_command = {"qemu-system-riscv32", "-bios", "none", "-cpu",
                                     "rv32,d=false,zba=false,zbb=false,zbc=false,zbs=false"},
                    .clang_flags = {"--target=riscv32-none-elf", "-march=rv32imafc"},
                    .address = 0x80000000,
                    .frame = riscv_frame,
                    .before = "jal x3, begin",
                    .after = "jal x3, end",
                    .last = "j finish",
                    .integer_words = 32,
                    .float_words = 32,
                    .free_registers = {0, 1, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 23, 30, 31},
                    .families = {&riscv_integer, &riscv_integer, &riscv_float}});
}

}  // namespace
}  // namespace vole::sim
