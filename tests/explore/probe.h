// The simulator's side of firmware/protocol.h.
#pragma once

#include <string>
#include <vector>

#include "firmware/protocol.h"
#include "sim/board/machine.h"

namespace vole::explore {

struct Scenario {
  std::string name;
  uint32_t variants = 1;
};

class Probe final : public sim::Device {
 public:
  // The firmware goes through these in order. The running core's turn ends at each change.
  enum class Stage : uint8_t { booting, setting_up, open, closed, passed };

  explicit Probe(sim::Machine& machine);

  uint32_t read(uint32_t offset) override;
  void write(uint32_t offset, uint32_t value) override;

  // Interrupts the firmware, to have it run an intrusion that is waiting.
  void request(unsigned intrusion, uint32_t context);
  bool is_waiting(unsigned intrusion) const { return sim::bit(waiting_, intrusion); }
  // The contexts in which an intrusion can run now.
  uint32_t contexts(unsigned intrusion) const;

  Stage stage = Stage::booting;
  std::vector<Scenario> scenarios;
  uint32_t scenario = 0;
  uint32_t variant = 0;
  uint32_t window = 0;  // What was written to Register::open.
  std::string text;

 private:
  void enter(Stage next);
  void set_line(sim::Core& core, bool high);

  uint32_t waiting_ = 0;
  uint32_t requests_ = 0;
  uint32_t core_request_ = 0;
  bool other_core_taken_ = false;
};

}  // namespace vole::explore
