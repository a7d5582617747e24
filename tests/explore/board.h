// A simulated board that runs one scenario, instruction by instruction if need be, and can be cut into.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "cut.h"
#include "probe.h"

namespace vole::explore {

// All of a board's state lies in the arena, so restoring a snapshot takes it back. The same calls from the
// same snapshot give the same run. After a failure, the calls that run it do nothing.
class Board {
 public:
  // Loads the firmware. Throws Error.
  static Board& make(const std::string& machine, const std::string& elf, uint32_t seed);

  // Runs until the firmware has declared its scenarios.
  void boot();
  const std::vector<Scenario>& scenarios() const { return probe_.scenarios; }
  // Runs until the scenario's window opens. Returns false if this build cannot run it.
  bool set_up(uint32_t scenario, uint32_t variant);

  // The window closes when the scenario's body has ended, or waits for nothing but its intrusions.
  bool is_open() const { return probe_.stage == Probe::Stage::open && !idle_ && !failed(); }
  // Runs this many instructions, or until the window closes. Returns how many ran.
  uint64_t run(uint64_t count);
  // Whether the cut can be made now. One that an interrupt mask only puts off is a later place's cut.
  bool allows(const Cut& cut) const;
  bool puts_off(const Cut& cut) const;
  void make_cut(const Cut& cut);
  // How many instructions core 1 ran while core 0 stood still.
  uint64_t instructions_alone() const { return instructions_alone_; }
  // Asks for the intrusions that are left, and runs to the scenario's end.
  void finish();

  bool failed() const { return !failure_.empty(); }
  const std::string& failure() const { return failure_; }
  const std::string& console() const { return probe_.text; }
  const std::vector<sim::Core*>& cores() const { return machine_->cores(); }

 private:
  using Registers = std::array<uint32_t, 16>;

  Board(const std::string& machine, const std::string& elf, uint32_t seed);

  template <typename Condition>
  void run_while(Condition goes_on, uint64_t count);
  void take_turn(uint64_t most);
  void sleep();
  void request_waiting();
  void run_alone(sim::Core& core);
  bool is_spinning(sim::Core& core);
  void end_running_alone();
  uint64_t instructions() const;

  sim::Options options_;
  std::unique_ptr<sim::Machine> machine_;
  Probe& probe_;
  std::string failure_;
  uint64_t instruction_limit_ = 0;
  sim::Time stage_start_ = 0;
  bool idle_ = false;

  sim::Core* alone_ = nullptr;  // The other core stands still until this one sleeps or spins.
  uint64_t instructions_alone_ = 0;
  unsigned turns_alone_ = 0;
  Registers sampled_{};
  uint64_t sampled_at_ = 0;
};

}  // namespace vole::explore
