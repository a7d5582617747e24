// The jump that ends a recovered panic.
#include <stdint.h>

// These move r4 to r11, lr and the FPU's preserved registers to or from the memory at r1, and advance r1.
// ARMv6-M reaches the high registers only through the low ones, so saving clobbers r4 to r7.
#if __ARM_ARCH_ISA_THUMB >= 2
#define SAVE_CORE_REGISTERS "stm r1!, {r4-r11, lr}\n"
#define LOAD_CORE_REGISTERS "ldm r1!, {r4-r11, lr}\n"
#else
#define SAVE_CORE_REGISTERS                                                  \
  "stm r1!, {r4-r7}\n mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n" \
  "stm r1!, {r4-r7}\n mov r4, lr\n stm r1!, {r4}\n"
#define LOAD_CORE_REGISTERS                                                                 \
  "adds r1, #16\n ldm r1!, {r4-r7}\n mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n" \
  "ldr r4, [r1]\n mov lr, r4\n subs r1, #32\n ldm r1!, {r4-r7}\n adds r1, #20\n"
#endif
#ifdef __ARM_FP
#define SAVE_REGISTERS SAVE_CORE_REGISTERS "vstm r1!, {s16-s31}\n"
#define LOAD_REGISTERS LOAD_CORE_REGISTERS "vldm r1!, {s16-s31}\n"
#else
#define SAVE_REGISTERS SAVE_CORE_REGISTERS
#define LOAD_REGISTERS LOAD_CORE_REGISTERS
#endif

// The buffer holds the stack pointer and then the preserved registers.
extern "C" [[gnu::naked, gnu::noinline, gnu::returns_twice]] int vole_go_mark(uint32_t* /*buffer*/) {
  asm volatile("mov r1, r0\n mov r2, sp\n stm r1!, {r2}\n" SAVE_REGISTERS
#if __ARM_ARCH_ISA_THUMB < 2
               "adds r0, #4\n ldm r0!, {r4-r7}\n"
#endif
               "movs r0, #0\n bx lr");
}

extern "C" [[noreturn, gnu::naked, gnu::noinline]] void vole_go_resume(const uint32_t* /*buffer*/) {
  asm volatile("mov r1, r0\n ldm r1!, {r2}\n" LOAD_REGISTERS "mov sp, r2\n movs r0, #1\n bx lr");
}
