// The RP2040's second core: starting it, interrupting it through the FIFO, and parking it for flash writes.
#include "cores.h"

#include "kernel/mutex.h"
#include "kernel/scheduler.h"
#include "spinlock.h"

namespace vole {
namespace {

constexpr uintptr_t core_id = 0xD0000000;
constexpr uintptr_t fifo_status = 0xD0000050;
constexpr uintptr_t fifo_write = 0xD0000054;
constexpr uintptr_t fifo_read = 0xD0000058;
constexpr uint32_t fifo_has_word = 1;
constexpr uint32_t fifo_has_room = 2;
constexpr int core_0_interrupt = 15;
constexpr int core_1_interrupt = 16;

constexpr uintptr_t force_off = 0x40010004;
constexpr uintptr_t set_bits = 0x2000;
constexpr uintptr_t clear_bits = 0x3000;
constexpr uint32_t core_1_power = 1 << 16;
constexpr uintptr_t vector_table = 0xE000ED08;

void (*volatile second_core_entry)() = nullptr;
void* volatile second_core_stack = nullptr;
volatile bool launched = false;

// One more than the number of the core that holds the kernel's lock, or 0.
volatile uint32_t lock_holder = 0;
constexpr uint32_t nested = 1U << 31;

KernelMutex parking_mutex;
volatile int core_to_park = -1;
volatile bool parked = false;
uint32_t state_before_parking = 0;

[[gnu::section(".ramfuncs.park_core"), gnu::noinline]] void stay_parked() {
  parked = true;
  while (core_to_park >= 0) {
  }
  parked = false;
}

void drain_fifo() {
  while ((register_at(fifo_status) & fifo_has_word) != 0)
    static_cast<void>(static_cast<uint32_t>(register_at(fifo_read)));
}

void on_fifo() {
  drain_fifo();
  register_at(fifo_status) = 0xFF;  // Its error flags would keep the interrupt up.
  if (core_to_park == static_cast<int>(core_number())) {
    const uint32_t state = mask_interrupts();
    stay_parked();
    restore_interrupts(state);
  }
  request_switch();
}

[[noreturn]] void run_second_core() {
  enable_interrupt(core_1_interrupt);
  second_core_entry();
  __builtin_unreachable();
}

// The ROM starts the core on the interrupt stack. Threads run on the process stack.
[[gnu::naked]] void second_core_reset() {
  asm volatile(
      "ldr r0, =%c0\n ldr r0, [r0]\n msr psp, r0\n"
      "movs r0, #2\n msr control, r0\n isb\n"
      "bl %c1\n"
      ".ltorg" ::"i"(&second_core_stack),
      "i"(run_second_core));
}

uint32_t receive_word() {
  while ((register_at(fifo_status) & fifo_has_word) == 0) {
  }
  return register_at(fifo_read);
}

}  // namespace

[[gnu::always_inline]] unsigned core_number() { return register_at(core_id); }

uint32_t lock_cores(uint32_t state) {
  const uint32_t self = core_number() + 1;
  while (register_at(kernel_spinlock) == 0) {
    if (lock_holder == self) return state | nested;
    restore_interrupts(state);
    mask_interrupts();
  }
  asm volatile("dmb" ::: "memory");
  lock_holder = self;
  return state;
}

[[gnu::noinline]] void unlock_cores(uint32_t state) {
  if ((state & nested) != 0) return;
  lock_holder = 0;
  release_spinlock(kernel_spinlock);
}

void start_second_core(void (*entry)(), void* stack_top) {
  vole_claim_interrupt(core_0_interrupt, on_fifo);
  vole_claim_interrupt(core_1_interrupt, on_fifo);
  second_core_entry = entry;
  second_core_stack = stack_top;
  // After a debugger's reset of core 0 alone, core 1 still runs the old program.
  register_at(force_off + set_bits) = core_1_power;
  while ((register_at(force_off) & core_1_power) == 0) {
  }
  register_at(force_off + clear_bits) = core_1_power;

  // The ROM echoes each word. After a wrong echo it expects the sequence from the start.
  const uintptr_t sequence[] = {0,
                                0,
                                1,
                                register_at(vector_table),
                                reinterpret_cast<uintptr_t>(vole_core_1_interrupt_stack_top),
                                reinterpret_cast<uintptr_t>(second_core_reset)};
  for (size_t step = 0; step < sizeof sequence / sizeof *sequence;) {
    if (sequence[step] == 0) {
      drain_fifo();
      asm volatile("sev");
    }
    while ((register_at(fifo_status) & fifo_has_room) == 0) {
    }
    register_at(fifo_write) = sequence[step];
    asm volatile("sev");
    step = receive_word() == sequence[step] ? step + 1 : 0;
  }
  enable_interrupt(core_0_interrupt);
  launched = true;
}

// A full FIFO has raised the interrupt already.
void interrupt_other_core() {
  if ((register_at(fifo_status) & fifo_has_room) != 0) register_at(fifo_write) = 0;
}

// This core's handlers must not run either, as they might wait for the kernel's lock or for the parked core.
OtherCoreParked::OtherCoreParked() {
  if (!two_cores()) return;
  parking_mutex.lock();
  state_before_parking = mask_interrupts();
  if (!launched) return;
  core_to_park = static_cast<int>(1 - core_number());
  interrupt_other_core();
  while (!parked) {
  }
}

OtherCoreParked::~OtherCoreParked() {
  if (!two_cores()) return;
  core_to_park = -1;
  while (parked) {
  }
  restore_interrupts(state_before_parking);
  parking_mutex.unlock();
}

}  // namespace vole
