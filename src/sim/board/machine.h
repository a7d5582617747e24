#pragma once

#include <map>
#include <memory>
#include <span>

#include "image/image.h"
#include "sim/board/console.h"
#include "sim/board/device.h"
#include "sim/board/i2c_bus.h"
#include "sim/board/pins.h"
#include "sim/board/register_index.h"
#include "sim/core/core.h"

namespace vole::sim {

// The cores that have work, by their place in time. If only one has, it is `behind` and the other is null.
struct WakingCores {
  Core* behind = nullptr;
  Core* ahead = nullptr;
};

// A chip on a board: its cores, memories and peripherals, and what is wired to it.
class Machine : public Bus {
 public:
  Machine(const Options& options, unsigned pin_count, RegisterIndex registers = {});
  ~Machine() override;

  // Puts firmware where a programmer would. Throws Error if it cannot be for this chip.
  virtual void load(const image::Image& image);
  // Resets the chip and does what its boot ROM does. Memories keep their contents.
  virtual void boot() = 0;
  virtual bool waits_for_usb_host() { return false; }

  uint8_t* page(uint32_t address, Access access) override;
  std::optional<uint32_t> read(uint32_t address, unsigned size, Access access) override;
  bool write(uint32_t address, unsigned size, uint32_t value) override;
  bool call_host(Core& /*core*/) override { return false; }
  void send_event() override;
  void request_reset() override;
  void exit(int status) override;
  void report_unmodelled(uint32_t address) override;

  // The bytes of plain memory from `address` to the end of its region, for a debugger or the boot ROM.
  std::span<uint8_t> memory_at(uint32_t address);
  // Does `action` between instructions, as a reset needs.
  void after_instruction(std::function<void()> action);
  // Reports a thing that is not modelled, once.
  void warn(const std::string& message);
  void clock_changed();
  void forget_pages();
  // Repeats with the seed.
  uint32_t random();

  template <typename Model, typename... Arguments>
  Model& add(Arguments&&... arguments) {
    auto device = std::make_unique<Model>(std::forward<Arguments>(arguments)...);
    Model& model = *device;
    devices_[model.base()] = std::move(device);
    return model;
  }
  // Registers that hold what is written and have no effect that a run could show.
  Device& add_passive(uint32_t base, uint32_t size, Offsets modelled);

  const RegisterIndex& registers() const { return registers_; }
  const std::vector<Core*>& cores() const { return cores_; }
  WakingCores waking_cores();
  std::optional<int> exit_status() const { return exit_status_; }

  const Options& options;
  Scheduler scheduler;
  Pins pins;
  Console console;
  I2cBus i2c;
  std::function<void(const std::string&)> on_warning;

 protected:
  enum class Fill : uint8_t { zeros, erased, noise };
  struct Region {
    uint32_t base = 0;
    std::span<uint8_t> bytes;
    bool writable = false;
  };

  std::span<uint8_t> allocate(uint32_t size, Fill fill);
  // Replaces any region at the same address.
  void map(uint32_t base, std::span<uint8_t> bytes, bool writable);
  // Why silicon could not read this memory now, as in "flash is being written", or null.
  virtual const char* memory_obstacle(uint32_t /*address*/) { return nullptr; }
  // False makes it a bus error.
  virtual bool write_read_only(uint32_t address, unsigned size, uint32_t value);
  virtual std::optional<uint32_t> read_peripheral(uint32_t address);
  virtual bool write_peripheral(uint32_t address, unsigned size, uint32_t value);
  // The device that has the register, which is made to exist if only the table knows it. Stops the run if
  // silicon would not answer.
  Device* reach(uint32_t address, Access access);
  void reset_devices();

  std::vector<Core*> cores_;

 private:
  const Region* region_at(uint32_t address) const;
  void check_available(uint32_t address, Access access);

  RegisterIndex registers_;
  std::vector<std::unique_ptr<uint8_t, void (*)(void*)>> storage_;
  std::vector<Region> regions_;
  std::map<uint32_t, std::unique_ptr<Device>> devices_;
  std::map<std::string, bool> warned_;
  std::function<void()> deferred_;
  Timer deferred_timer_;
  std::optional<int> exit_status_;
  uint64_t random_state_;
};

}  // namespace vole::sim
