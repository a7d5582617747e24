#include "rom/architecture.h"

#include "support/error.h"

namespace vole::rom {
namespace {

constexpr const char* thumb_opening = ".syntax unified\n.thumb\n";

// ARMv6-M has no long branch, and can load only registers that hold arguments or must be kept. So a slot is
// an address, which reaches pc through the stack.
constexpr const char* thumb1_jump = R"(
  push {{r0, r1}
  ldr r0, 1f
  ldr r0, [r0]
  str r0, [sp, #4]
  pop {{r0, pc}
  .balign 4
1: .word {0}
)";
constexpr Architecture thumb1{thumb_opening, "", 4, "  .word {0}\n", thumb1_jump, thumb1_jump};

constexpr Architecture thumb2{thumb_opening,
                              "",
                              4,
                              "  b.w {0}\n",
                              "  ldr.w pc, 1f\n1: .word {0} + 1\n",
                              "  ldr.w ip, 1f\n  ldr.w pc, [ip]\n1: .word {0}\n"};

// t1 is the register that `tail` uses. Compressed or relaxed jumps would change the size of a slot.
constexpr Architecture rv32{".option norvc\n.option norelax\n",
                            "",
                            4,
                            "  j {0}\n",
                            "  lui t1, %hi({0})\n  jalr zero, %lo({0})(t1)\n",
                            "  lui t1, %hi({0})\n  lw t1, %lo({0})(t1)\n  jr t1\n"};

// x16 is the linker's own scratch register, and `bti c` accepts a jump through it.
constexpr Architecture aarch64{"",
                               "",
                               4,
                               "  b {0}\n",
                               "  ldr w16, 1f\n  br x16\n1: .word {0}\n",
                               "  ldr w16, 1f\n  ldr w16, [x16]\n  br x16\n1: .word {0}\n"};

// Tells the linker that the file has its landing pads: GNU_PROPERTY_AARCH64_FEATURE_1_AND, with the BTI bit.
constexpr const char* bti_note = R"(.section .note.gnu.property, "a", %note
.balign 8
.long 4, 16, 5
.asciz "GNU"
.long 0xC0000000, 4, 1, 0
)";

}  // namespace

Architecture architecture_of(const target::Target& target, bool bti) {
  const std::string cpu = target.llvm_target.substr(0, target.llvm_target.find('-'));
  if (cpu == "aarch64") {
    Architecture result = aarch64;
    if (bti) {
      result.opening = bti_note;
      result.landing = "  bti c\n";
      result.slot_size = 8;
    }
    return result;
  }
  if (bti) throw Error("-bti is for AArch64, and " + target.name + " is " + cpu);
  if (cpu == "thumbv6m" || cpu == "thumbv8m.base") return thumb1;
  if (cpu.starts_with("thumb")) return thumb2;
  if (cpu == "riscv32") return rv32;
  throw Error("a library in ROM needs Thumb, RV32 or AArch64, and " + target.name + " is " + cpu);
}

std::string abi_of(const target::Target& target) {
  return target.llvm_target + (target.multilib.empty() ? "" : " " + target.multilib);
}

}  // namespace vole::rom
