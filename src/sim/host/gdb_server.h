#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/core.h"

namespace vole::sim {

class Machine;

// GDB's remote serial protocol, for one debugger on the loopback interface. Each core is a thread, and
// simulated time stands still while the debugger has control.
class GdbServer final : public Observer {
 public:
  // Waits for the debugger, which gets control before the first instruction. Port 0 picks a free one.
  GdbServer(Machine& machine, uint16_t port);
  GdbServer(const GdbServer&) = delete;
  GdbServer& operator=(const GdbServer&) = delete;
  ~GdbServer() override { disconnect(); }

  void before_step(Core& core) override;
  void after_step(Core& core) override;
  // Stops if the debugger has asked to.
  void poll();
  // Lets the debugger look at the state in which the run ended.
  void stop_for_good(Core& core, const std::string& message);
  void report_exit(int status);
  bool connected() const { return socket_ >= 0; }

 private:
  struct Watchpoint {
    uint32_t address = 0;
    std::span<const uint8_t> memory;
    std::vector<uint8_t> before;
  };

  void stop(Core& core, uint8_t signal, const std::string& reason = "");
  // No reply means that the firmware is to run.
  std::optional<std::string> answer(const std::string& packet);
  std::string answer_query(const std::string& packet);
  std::string set_watchpoint(uint32_t address, uint32_t size, bool on);
  std::string run_monitor_command(const std::string& command);
  void resume(const std::string& actions);
  std::string read_registers(unsigned first, unsigned count);
  std::string write_registers(unsigned first, const std::string& digits);
  std::string read_memory(uint32_t address, uint32_t size);
  std::string write_memory(uint32_t address, const std::string& digits);
  std::pair<unsigned, unsigned> register_words(unsigned number) const;
  Core* thread(const std::string& id) const;
  std::string thread_id(const Core* core) const;

  std::optional<char> receive_byte();
  std::optional<std::string> receive();
  void send(const std::string& packet);
  void send_bytes(const std::string& bytes);
  void disconnect();

  Machine& machine_;
  int socket_ = -1;
  Core* selected_;
  Core* stepping_ = nullptr;
  Core* stop_before_next_step_;
  bool debugger_waits_ = false;
  std::string stop_reply_;
  std::vector<uint32_t> breakpoints_;
  std::vector<Watchpoint> watchpoints_;
};

}  // namespace vole::sim
