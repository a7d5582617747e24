// On two of QEMU's boards the "flash" is RAM, where data that was wrongly left in it would work. This is
// linked into each random program, and makes a write to it a fault. On the micro:bit it is one already.
// lint: -target=cortex-m4-qemu
#include <stdint.h>

extern "C" const char vole_flash_start[], vole_flash_end[];

namespace {

// The kernel guards its stacks with the first regions, so this takes number 7.
[[gnu::constructor]] void lock_flash() {
  [[maybe_unused]] const auto start = reinterpret_cast<uintptr_t>(vole_flash_start);
  [[maybe_unused]] const auto size = reinterpret_cast<uintptr_t>(vole_flash_end) - start;
#if defined(__riscv)
  constexpr uint32_t locked_read_and_execute = 0x9d;
  asm volatile("csrw pmpaddr7, %0\n csrs pmpcfg1, %1" ::"r"((start + size / 2 - 1) >> 2),
               "r"(locked_read_and_execute << 24)
               : "memory");
#elif __ARM_ARCH_ISA_THUMB >= 2
  struct Mpu {
    uint32_t type, control, region_number, region_base, region_attributes;
  };
  constexpr uint32_t selects_region_7 = 0x17;
  constexpr uint32_t read_only_memory = (6 << 24) | (1 << 17);
  constexpr uint32_t enable_over_default_map = 5;
  auto& mpu = *reinterpret_cast<volatile Mpu*>(0xE000ED90);
  mpu.region_base = start + selects_region_7;
  mpu.region_attributes = read_only_memory | ((__builtin_ctz(size) - 1) << 1) | 1;
  mpu.control = enable_over_default_map;
  asm volatile("dsb\n isb" ::: "memory");
#endif
}

}  // namespace
