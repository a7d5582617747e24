#pragma once

#include <array>
#include <cstring>
#include <string>

#include "sim/core/bus.h"
#include "sim/core/scheduler.h"

namespace vole::sim {

// Firmware ends a run by sleeping with interrupts masked, its status in the first argument register and
// this word ("VOLE") in the second. Silicon just sleeps.
inline constexpr uint32_t exit_marker = 0x564f4c45;

enum class Architecture : uint8_t { arm, riscv };

// A fault that a core passed to the firmware's handler, kept to explain a later stop.
struct FaultRecord {
  std::string what;
  uint32_t pc = 0;
};

// Sees every step of a core: one instruction, or the entry to an interrupt. It slows the run, but does not
// change it.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void before_step(Core& core) = 0;
  virtual void after_step(Core& core) = 0;
};

// What every interpreter has: its place in time, sleep, and a cache of the pages that it may touch directly.
//
// The inner loop of an interpreter tests one thing, `cycles_ < stop_`. Whatever might make an interrupt
// due calls look_up(), which ends that loop after the current instruction.
class Core {
 public:
  Core(Bus& bus, Scheduler& scheduler) : bus_(bus), scheduler_(scheduler) { forget_pages(); }
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  virtual Architecture architecture() const = 0;
  virtual void reset() = 0;
  virtual void set_interrupt_line(unsigned number, bool high) = 0;
  virtual void receive_event() {}

  // Runs until `end`, until it sleeps, or until stop_at cuts the slice short.
  void run_until(Time end);
  void add_observer(Observer& observer) { observers_.push_back(&observer); }
  void stop_at(Time time);
  // Whether it has work; ends its sleep, at the present time, if the reason for that has gone.
  bool awake();
  // A core that is held does nothing, whatever its interrupts do.
  void set_held(bool held);
  void stall(Time span) { cycles_ += span / period_; }
  virtual void set_frequency(uint64_t hertz);
  void forget_pages();

  Time time() const { return base_time_ + ((cycles_ - base_cycles_) * period_); }
  Time period() const { return period_; }
  uint64_t instructions() const { return instructions_; }
  Time time_asleep() const;
  // The instruction that is running, or else the last one that ran.
  uint32_t current_pc() const { return pc_; }
  uint32_t next_pc() const { return next_pc_; }
  void jump(uint32_t address) { next_pc_ = address & ~1U; }
  const FaultRecord& last_fault() const { return last_fault_; }

  // Registers by the numbers of debug_description(), which is a GDB target description.
  virtual std::string debug_description() const = 0;
  virtual unsigned register_count() const = 0;
  virtual uint32_t read_register(unsigned number) = 0;
  virtual void write_register(unsigned number, uint32_t value) = 0;
  virtual uint32_t& argument(unsigned index) = 0;
  virtual uint32_t stack_pointer() const = 0;
  virtual uint32_t return_address() const = 0;
  virtual bool interrupts_masked() const = 0;
  // Whether the last step, if it changed the stack pointer, moved to another stack and not along this one.
  virtual bool switched_stack() = 0;
  // The registers that belong to the core and not to the bus, such as its interrupt controller's.
  virtual std::optional<uint32_t> read_private(uint32_t address, unsigned size) = 0;

 protected:
  enum class AccessFault : uint8_t { forbidden, bus_error };

  // Takes a due interrupt, and says whether there was one.
  virtual bool take_interrupt() = 0;
  // Runs instructions while `cycles_ < stop_`.
  virtual void execute() = 0;
  virtual bool should_wake() = 0;
  virtual void sleep_changed() {}
  // Whether memory protection allows the access to all of `size` bytes, which are aligned to their size.
  virtual bool permits(uint32_t address, uint32_t size, Access access) const = 0;
  virtual bool write_private(uint32_t address, unsigned size, uint32_t value) = 0;
  // Returns only if the core can make the unaligned access.
  virtual void check_unaligned(uint32_t address, unsigned size, Access access) = 0;
  [[noreturn]] virtual void raise_access_fault(AccessFault fault, uint32_t address, Access access) = 0;

  void look_up();
  void sleep();
  bool sleeping() const { return sleeping_; }
  void reset_execution(uint32_t pc);
  void record_fault(std::string what) { last_fault_ = {.what = std::move(what), .pc = pc_}; }
  static std::string describe(AccessFault fault, uint32_t address, Access access);

  template <typename Value>
  [[gnu::always_inline]] uint32_t load(uint32_t address) {
    const CachedPage& page = readable_[slot_of(address)];
    if (page.address != tag_of<Value>(address)) [[unlikely]]
      return load_slowly(address, sizeof(Value), Access::read);
    Value value;
    std::memcpy(&value, page.bytes + (address % page_size), sizeof value);
    return value;
  }

  template <typename Value>
  [[gnu::always_inline]] void store(uint32_t address, uint32_t word) {
    const CachedPage& page = writable_[slot_of(address)];
    const auto value = static_cast<Value>(word);
    if (page.address == tag_of<Value>(address)) [[likely]]
      std::memcpy(page.bytes + (address % page_size), &value, sizeof value);
    else
      store_slowly(address, sizeof(Value), value);
  }

  [[gnu::always_inline]] uint32_t fetch(uint32_t address) {
    const uint32_t offset = address - code_.address;
    if (offset >= code_size_) [[unlikely]]
      return fetch_slowly(address);
    uint16_t halfword = 0;
    std::memcpy(&halfword, code_.bytes + offset, sizeof halfword);
    return halfword;
  }

  Bus& bus_;
  Scheduler& scheduler_;
  uint32_t pc_ = 0;
  uint64_t cycles_ = 0;
  uint32_t next_pc_ = 0;
  uint64_t stop_ = 0;
  uint64_t instructions_ = 0;

 private:
  static constexpr uint32_t no_page = page_size / 2;  // No tag has this bit.
  static constexpr unsigned cached_pages = 256;
  struct CachedPage {
    uint32_t address = no_page;
    uint8_t* bytes = nullptr;
  };
  using PageCache = std::array<CachedPage, cached_pages>;

  static unsigned slot_of(uint32_t address) { return (address / page_size) % cached_pages; }
  // Keeps the bits that make an address unaligned, so that such an access misses.
  template <typename Value>
  static uint32_t tag_of(uint32_t address) {
    return address & (~(page_size - 1) | (sizeof(Value) - 1));
  }

  uint32_t load_slowly(uint32_t address, unsigned size, Access access);
  void store_slowly(uint32_t address, unsigned size, uint32_t value);
  uint32_t fetch_slowly(uint32_t address);
  void cache_page(PageCache& cache, uint32_t address, Access access);
  uint64_t cycle_at(Time time) const;
  void rebase(Time time);

  CachedPage code_;
  uint32_t code_size_ = 0;
  uint64_t slice_end_ = 0;
  Time period_ = microsecond;
  Time base_time_ = 0;
  uint64_t base_cycles_ = 0;
  Time slept_ = 0;
  bool sleeping_ = false;
  bool held_ = false;
  FaultRecord last_fault_;
  std::vector<Observer*> observers_;
  PageCache readable_, writable_, executable_;
  std::vector<CachedPage*> filled_;  // Makes forgetting cheap, as it happens at every thread switch.
};

}  // namespace vole::sim
