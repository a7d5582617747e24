#include "sim/host/simulation.h"

#include <algorithm>
#include <chrono>

#include "sim/board/machine.h"
#include "sim/host/gdb_server.h"
#include "sim/host/source_lines.h"
#include "sim/host/statistics.h"
#include "sim/host/vcd_trace.h"
#include "support/error.h"

namespace vole::sim {
namespace {

using HostClock = std::chrono::steady_clock;

// A busy core hands back control this often, so that the host's input is seen.
constexpr Time longest_slice = millisecond;
// Two busy cores take turns of up to twice this many cycles.
constexpr uint32_t mean_turn = 32;

class Simulation {
 public:
  Simulation(Machine& machine, std::string elf);
  int run();

 private:
  void check_pin(unsigned pin) const;
  void connect_pins();
  void apply_stimuli();
  void run_until_done();
  void drain_console();
  void run_cores();
  void sleep();
  void serve_host();
  void finish();
  void report(const std::string& line);
  std::string whereabouts() const;
  std::string earlier_fault() const;

  Machine& machine_;
  Scheduler& scheduler_;
  const Options& options_;
  std::string elf_;
  Time deadline_;
  HostClock::time_point host_start_ = HostClock::now();
  std::vector<PinStimulus> stimuli_;  // Soonest last.
  Timer stimulus_timer_;
  Core* last_core_;
  std::optional<VcdTrace> trace_;
  std::vector<std::unique_ptr<Statistics>> statistics_;
  std::unique_ptr<GdbServer> debugger_;
};

Simulation::Simulation(Machine& machine, std::string elf)
    : machine_(machine),
      scheduler_(machine.scheduler),
      options_(machine.options),
      elf_(std::move(elf)),
      deadline_(options_.duration.value_or(never)),
      stimuli_(options_.stimuli),
      stimulus_timer_(scheduler_, [this] { apply_stimuli(); }),
      last_core_(machine.cores().front()) {
  machine.on_warning = [this](const std::string& message) { report("warning: " + message + whereabouts()); };
  connect_pins();
  if (options_.statistics)
    for (Core* core : machine.cores()) statistics_.push_back(std::make_unique<Statistics>(*core));
  if (options_.gdb_port) debugger_ = std::make_unique<GdbServer>(machine, *options_.gdb_port);
}

void Simulation::check_pin(unsigned pin) const {
  const unsigned count = machine_.pins.count();
  if (pin < count) return;
  throw Error("there is no pin " + std::to_string(pin) + ": this chip has " +
              (count == 0 ? "none" : "pins 0 to " + std::to_string(count - 1)));
}

void Simulation::connect_pins() {
  for (const PinStimulus& stimulus : stimuli_) check_pin(stimulus.pin);
  for (const unsigned pin : options_.watched_pins) check_pin(pin);
  std::ranges::stable_sort(stimuli_, {}, &PinStimulus::time);
  std::ranges::reverse(stimuli_);
  if (!options_.trace_path.empty()) trace_.emplace(options_.trace_path, machine_.pins.count());
  machine_.pins.on_change([this](unsigned pin, bool high) {
    if (trace_) trace_->record(scheduler_.now(), pin, high);
    if (std::ranges::count(options_.watched_pins, pin) != 0)
      report(format_time(scheduler_.now()) + " pin " + std::to_string(pin) + (high ? " high" : " low"));
  });
}

void Simulation::apply_stimuli() {
  for (; !stimuli_.empty() && stimuli_.back().time <= scheduler_.now(); stimuli_.pop_back())
    machine_.pins.set_from_outside(stimuli_.back().pin, stimuli_.back().volts);
  if (!stimuli_.empty()) stimulus_timer_.fire_at(stimuli_.back().time);
}

void Simulation::report(const std::string& line) {
  machine_.console.flush();
  if (options_.report) options_.report(line + "\n");
}

std::string Simulation::whereabouts() const {
  if (last_core_->instructions() == 0) return "";
  std::string text =
      describe_code(elf_, last_core_->current_pc()) + "\n  after " + format_time(scheduler_.now());
  if (last_core_ != machine_.cores().front()) text += ", on core 1";
  return text;
}

std::string Simulation::earlier_fault() const {
  const FaultRecord& fault = last_core_->last_fault();
  return fault.what.empty() ? "" : "\nnote: the last fault was " + fault.what + describe_code(elf_, fault.pc);
}

int Simulation::run() {
  try {
    machine_.boot();
    apply_stimuli();
    run_until_done();
  } catch (const Violation& violation) {
    scheduler_.set_running(nullptr);
    const std::string message = violation.what() + whereabouts() + earlier_fault();
    if (debugger_) debugger_->stop_for_good(*last_core_, message);
    drain_console();
    finish();
    throw Error(message);
  }
  const int status = machine_.exit_status().value_or(0);
  if (debugger_) debugger_->report_exit(status);
  finish();
  return status;
}

void Simulation::run_until_done() {
  for (unsigned turn = 1; !machine_.exit_status() && scheduler_.now() < deadline_; ++turn) {
    run_cores();
    if (turn % 64 == 0) serve_host();
  }
  if (machine_.exit_status()) drain_console();
}

// A UART goes on sending what it was given after the core has stopped.
void Simulation::drain_console() {
  const Time patience = later(scheduler_.now(), 60 * second);
  try {
    while (machine_.console.bytes_in_flight > 0 && scheduler_.next_due() < patience)
      scheduler_.advance_to(scheduler_.next_due());
  } catch (const Violation& violation) {
    report(std::string("warning: after the end of the run, ") + violation.what());
  }
}

// Gives a turn to the core that is furthest behind. Timers fire once every waking core has reached them.
void Simulation::run_cores() {
  const auto [behind, ahead] = machine_.waking_cores();
  if (behind == nullptr) {
    sleep();
    return;
  }
  const Time limit = std::min(scheduler_.next_due(), deadline_);
  if (behind->time() >= limit) {
    scheduler_.advance_to(limit);
    return;
  }
  Time end = behind->time() + longest_slice;
  if (ahead != nullptr) end = ahead->time() + (ahead->period() * (1 + (machine_.random() % mean_turn)));
  last_core_ = behind;
  scheduler_.run(*behind, std::min(end, limit));
}

void Simulation::sleep() {
  Console& console = machine_.console;
  const Time wake = std::min(scheduler_.next_due(), deadline_);
  if (wake == never && !console.expects_input() && !(debugger_ && debugger_->connected()))
    throw Violation("the firmware is asleep, and nothing is left that could wake it");
  if (wake != never && !options_.real_time) {
    scheduler_.advance_to(wake);
    return;
  }
  constexpr Time longest_wait = 20 * millisecond;
  const auto real_time = [&] {
    return nanosecond * std::chrono::nanoseconds(HostClock::now() - host_start_).count();
  };
  const Time lead = options_.real_time ? wake - std::min(wake, real_time()) : longest_wait;
  if (lead >= millisecond) {
    console.wait_for_input(static_cast<int>(std::min(lead, longest_wait) / millisecond));
    serve_host();
  }
  if (options_.real_time)
    scheduler_.advance_to(std::min(lead < millisecond ? wake : real_time(), scheduler_.next_due()));
}

void Simulation::serve_host() {
  machine_.console.wait_for_input(0);
  if (debugger_) debugger_->poll();
}

void Simulation::finish() {
  machine_.console.flush();
  if (trace_) trace_->finish(scheduler_.now());
  const bool showed_nothing = machine_.console.silent() && options_.watched_pins.empty() && !trace_;
  if (showed_nothing && machine_.waits_for_usb_host())
    report(
        "note: the firmware uses USB, to which nothing is connected; build with -serial=uart to see its "
        "console");
  if (!options_.statistics) return;
  report("simulated time: " + format_time(scheduler_.now()));
  for (size_t i = 0; i < statistics_.size(); ++i)
    if (i == 0 || statistics_[i]->ran_firmware())
      for (const std::string& line : statistics_[i]->lines(scheduler_.now()))
        report((i == 0 ? "" : "core 1 ") + line);
}

}  // namespace

int run_simulation(Machine& machine, const std::string& elf) { return Simulation(machine, elf).run(); }

}  // namespace vole::sim
