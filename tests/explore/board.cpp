#include "board.h"

#include <algorithm>
#include <numeric>

#include "arena.h"
#include "sim/simulator.h"

namespace vole::explore {
namespace {

using sim::Core;
using sim::Time;
using Stage = Probe::Stage;

constexpr Time beat = beat_milliseconds * sim::millisecond;
// A scenario that sleeps past this waits for its intrusions, and not for its timers.
constexpr Time longest_window = 20 * beat;

// A scenario that goes past either of these makes no progress.
constexpr uint64_t most_instructions = 5'000'000;
constexpr Time longest_run = 10 * sim::second;

// In cycles, for a core that is not the only one awake.
constexpr uint64_t longest_shared_turn = 32;

constexpr uint64_t no_limit = UINT32_MAX;

sim::Options wiring(uint32_t seed) {
  sim::I2cRegisterFile device{.address = i2c_device_address};
  std::iota(device.registers.begin(), device.registers.end(), 1);
  return {.i2c_devices = {device}, .spi_loopback = true, .seed = seed, .allocate_memory = arena::allocate};
}

uint32_t context_of(const Cut& cut) {
  constexpr std::array contexts{in_handler, in_thread, on_other_core};
  return contexts.at(static_cast<unsigned>(cut.kind));
}

}  // namespace

Board& Board::make(const std::string& machine, const std::string& elf, uint32_t seed) {
  const arena::Scope scope;
  return *new Board(machine, elf, seed);
}

Board::Board(const std::string& machine, const std::string& elf, uint32_t seed)
    : options_(wiring(seed)),
      machine_(sim::load_machine(machine, elf, "the scenarios' firmware", options_)),
      probe_(machine_->add<Probe>(*machine_)) {
  machine_->boot();
}

void Board::boot() {
  instruction_limit_ = most_instructions;
  run_while([this] { return probe_.stage == Stage::booting; }, no_limit);
}

bool Board::set_up(uint32_t scenario, uint32_t variant) {
  probe_.scenario = scenario;
  probe_.variant = variant;
  instruction_limit_ = instructions() + most_instructions;
  run_while([this] { return probe_.stage == Stage::setting_up; }, no_limit);
  stage_start_ = machine_->scheduler.now();
  return (probe_.window & cannot_run) == 0;
}

uint64_t Board::run(uint64_t count) {
  const uint64_t before = instructions();
  run_while([this] { return is_open(); }, std::min(count, no_limit));
  return instructions() - before;
}

void Board::finish() {
  run(no_limit);
  request_waiting();
  run_while([this] { return probe_.stage != Stage::passed; }, no_limit);
}

bool Board::allows(const Cut& cut) const {
  switch (cut.kind) {
    case Cut::Kind::delay: return (probe_.window & clock_matters) != 0;
    case Cut::Kind::swap: return alone_ != nullptr && alone_ != cores().front();
    default: return (probe_.contexts(cut.intrusion) & context_of(cut)) != 0;
  }
}

// The kernel sleeps with interrupts masked, and lets them in as soon as one wakes it.
bool Board::puts_off(const Cut& cut) const {
  Core& first = *cores().front();
  if (cut.kind == Cut::Kind::delay) return std::ranges::none_of(cores(), &Core::awake);
  return cut.kind < Cut::Kind::core && first.interrupts_masked() && first.awake();
}

void Board::make_cut(const Cut& cut) {
  end_running_alone();
  if (cut.kind == Cut::Kind::delay) {
    for (Core* core : cores())
      if (core->awake()) core->stall(beat + (beat / 2));
  } else if (cut.kind == Cut::Kind::swap) {
    run_alone(*cores().front());
  } else {
    probe_.request(cut.intrusion, context_of(cut));
    if (cut.kind == Cut::Kind::core) run_alone(*cores().back());
  }
}

// An instruction takes at least a cycle, so a turn of as many cycles as are left never runs too many.
template <typename Condition>
void Board::run_while(Condition goes_on, uint64_t count) {
  const arena::Scope scope;
  const uint64_t end = std::min(instructions() + count, instruction_limit_);
  try {
    for (uint64_t done = instructions(); done < end && !failed() && goes_on(); done = instructions()) {
      take_turn(end - done);
      if (machine_->exit_status()) failure_ = "the firmware stopped";
    }
    if (instructions() >= instruction_limit_ && !failed())
      failure_ = "no progress in " + std::to_string(most_instructions) + " instructions";
  } catch (const sim::Violation& violation) {
    machine_->scheduler.set_running(nullptr);
    failure_ = violation.what();
  }
}

void Board::take_turn(uint64_t most) {
  if (alone_ != nullptr && (!alone_->awake() || is_spinning(*alone_))) end_running_alone();
  auto [core, other] = alone_ != nullptr ? sim::WakingCores{alone_, nullptr} : machine_->waking_cores();
  sim::Scheduler& scheduler = machine_->scheduler;
  if (core == nullptr) {
    sleep();
  } else if (core->time() >= scheduler.next_due()) {
    scheduler.advance_to(scheduler.next_due());
  } else {
    if (alone_ != nullptr) most = std::min(most, longest_shared_turn);
    if (other != nullptr) most = std::min(most, 1 + (machine_->random() % longest_shared_turn));
    const uint64_t before = core->instructions();
    scheduler.run(*core, core->time() + (most * core->period()));
    if (alone_ == cores().back()) instructions_alone_ += core->instructions() - before;
  }
}

void Board::sleep() {
  const Time wake = machine_->scheduler.next_due();
  if (probe_.stage >= Stage::open && wake > stage_start_ + longest_window) {
    if (is_open()) {
      idle_ = true;
      return;
    }
    request_waiting();
    if (cores().front()->awake()) return;
  }
  if (wake > stage_start_ + longest_run)
    failure_ = "no progress: every core sleeps, and the scenario has not ended";
  else
    machine_->scheduler.advance_to(wake);
}

void Board::request_waiting() {
  for (unsigned intrusion = 0; intrusion < most_intrusions; ++intrusion)
    if (const uint32_t contexts = probe_.contexts(intrusion))
      probe_.request(intrusion, (contexts & in_thread) != 0 ? in_thread : in_handler);
}

void Board::run_alone(Core& core) {
  alone_ = &core;
  turns_alone_ = 0;
  sampled_ = {};
}

// A core that waits for the other goes round a short loop, so its registers soon repeat.
bool Board::is_spinning(Core& core) {
  constexpr unsigned turns_between_samples = 24;
  Registers now{};
  for (unsigned number = 0; number < now.size(); ++number) now[number] = core.read_register(number);
  if (now == sampled_ && core.instructions() != sampled_at_) return true;
  if (turns_alone_++ % turns_between_samples == 0) {
    sampled_ = now;
    sampled_at_ = core.instructions();
  }
  return false;
}

void Board::end_running_alone() {
  if (alone_ == nullptr) return;
  for (Core* core : cores())
    if (core->awake() && core->time() < alone_->time()) core->stall(alone_->time() - core->time());
  alone_ = nullptr;
}

uint64_t Board::instructions() const {
  uint64_t sum = 0;
  for (const Core* core : cores()) sum += core->instructions();
  return sum;
}

}  // namespace vole::explore
