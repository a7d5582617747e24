#include "sim/host/gdb_server.h"

#include <llvm/ADT/StringExtras.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "sim/board/machine.h"
#include "support/error.h"

namespace vole::sim {
namespace {

using llvm::StringRef;

constexpr uint8_t sigint = 2, sigtrap = 5, sigsegv = 11;
constexpr size_t largest_packet = 0x4000;
constexpr const char* failure = "E01";

std::string to_hex(StringRef bytes) { return llvm::toHex(bytes, true); }
std::string to_hex(uint8_t byte) { return to_hex(std::string(1, static_cast<char>(byte))); }

uint32_t number(StringRef digits) {
  uint32_t value = 0;
  return digits.consumeInteger(16, value) ? 0 : value;
}

uint8_t checksum(const std::string& packet) {
  uint8_t sum = 0;
  for (const char c : packet) sum += c;
  return sum;
}

int accept_on_loopback(uint16_t port, const Options& options) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  int connection = -1;
  if (listener >= 0 && bind(listener, generic, size) == 0 && listen(listener, 1) == 0 &&
      getsockname(listener, generic, &size) == 0) {
    if (options.report)
      options.report("waiting for GDB on 127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "\n");
    connection = accept(listener, nullptr, nullptr);
  }
  const std::string cause = std::generic_category().message(errno);
  if (listener >= 0) close(listener);
  if (connection < 0) throw Error("cannot listen for GDB on port " + std::to_string(port) + ": " + cause);
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return connection;
}

}  // namespace

GdbServer::GdbServer(Machine& machine, uint16_t port)
    : machine_(machine),
      socket_(accept_on_loopback(port, machine.options)),
      selected_(machine.cores().front()),
      stop_before_next_step_(selected_) {
  for (Core* core : machine.cores()) core->add_observer(*this);
}

void GdbServer::before_step(Core& core) {
  if (&core == stop_before_next_step_ || std::ranges::count(breakpoints_, core.next_pc()) != 0)
    stop(core, sigtrap);
}

void GdbServer::after_step(Core& core) {
  if (&core == stepping_) stop_before_next_step_ = &core;
  for (Watchpoint& watched : watchpoints_) {
    if (std::ranges::equal(watched.memory, watched.before)) continue;
    stop(core, sigtrap, "watch:" + llvm::utohexstr(watched.address) + ";");
    return;
  }
}

void GdbServer::poll() {
  pollfd request{.fd = socket_, .events = POLLIN};
  if (socket_ >= 0 && debugger_waits_ && ::poll(&request, 1, 0) > 0 && receive_byte() == '\x03')
    stop(*selected_, sigint);
}

void GdbServer::stop_for_good(Core& core, const std::string& message) {
  if (debugger_waits_) send("O" + to_hex("error: " + message + "\n"));
  core.jump(core.current_pc());
  stop(core, sigsegv);
  send("X" + to_hex(sigsegv));
}

void GdbServer::report_exit(int status) { send("W" + to_hex(static_cast<uint8_t>(status))); }

void GdbServer::stop(Core& core, uint8_t signal, const std::string& reason) {
  machine_.console.flush();
  selected_ = &core;
  stepping_ = stop_before_next_step_ = nullptr;
  stop_reply_ = "T" + to_hex(signal) + reason + "thread:" + thread_id(&core) + ";";
  if (debugger_waits_) send(stop_reply_);
  debugger_waits_ = true;
  while (const std::optional<std::string> packet = receive()) {
    const std::optional<std::string> reply = answer(*packet);
    if (!reply) break;
    send(*reply);
  }
  for (Watchpoint& watched : watchpoints_)
    watched.before.assign(watched.memory.begin(), watched.memory.end());
}

std::string GdbServer::thread_id(const Core* core) const {
  return std::to_string(1 + std::ranges::find(machine_.cores(), core) - machine_.cores().begin());
}

// Null for "any thread" and "all threads".
Core* GdbServer::thread(const std::string& id) const {
  const uint32_t index = number(id) - 1;
  return index < machine_.cores().size() ? machine_.cores()[index] : nullptr;
}

// Takes the actions of vCont, such as ";s:1;c". The other core runs too, as time passes for both.
void GdbServer::resume(const std::string& actions) {
  for (const StringRef action : llvm::split(actions, ';')) {
    if (!action.starts_with_insensitive("s")) continue;
    Core* core = thread(action.split(':').second.str());
    stepping_ = core != nullptr ? core : selected_;
  }
}

std::optional<std::string> GdbServer::answer(const std::string& packet) {
  if (packet.empty()) return "";
  const StringRef arguments = StringRef(packet).drop_front();
  const auto [first, rest] = arguments.split(',');
  switch (packet.front()) {
    case '?': return stop_reply_;
    case 'g': return read_registers(0, selected_->register_count());
    case 'G': return write_registers(0, arguments.str());
    case 'p':
      return read_registers(register_words(number(arguments)).first,
                            register_words(number(arguments)).second);
    case 'P':
      return write_registers(register_words(number(arguments)).first, arguments.split('=').second.str());
    case 'm': return read_memory(number(first), number(rest));
    case 'M': return write_memory(number(first), rest.split(':').second.str());
    case 'H':
      if (Core* core = thread(arguments.substr(1).str())) selected_ = core;
      return "OK";
    case 'T': return thread(arguments.str()) != nullptr ? "OK" : failure;
    case 'Z':
    case 'z':
      if (first == "2")
        return set_watchpoint(number(rest), number(rest.split(',').second), packet.front() == 'Z');
      if (first != "0" && first != "1") return "";
      std::erase(breakpoints_, number(rest));
      if (packet.front() == 'Z') breakpoints_.push_back(number(rest));
      return "OK";
    case 'c':
    case 's': resume(packet); return std::nullopt;
    case 'v':
      if (packet == "vCont?") return "vCont;c;C;s;S";
      if (!packet.starts_with("vCont;")) return "";
      resume(packet.substr(packet.find(';')));
      return std::nullopt;
    case 'D':
    case 'k':
      packet.front() == 'k' ? machine_.exit(0) : send("OK");
      disconnect();
      return std::nullopt;
    case 'q': return answer_query(packet);
    default: return "";
  }
}

std::string GdbServer::answer_query(const std::string& packet) {
  StringRef query = packet;
  if (query.starts_with("qSupported"))
    return "PacketSize=" + llvm::utohexstr(largest_packet) + ";qXfer:features:read+;vContSupported+";
  if (query.consume_front("qXfer:features:read:target.xml:")) {
    const std::string description =
        "<?xml version='1.0'?><target>" + selected_->debug_description() + "</target>";
    const StringRef left = StringRef(description).substr(number(query));
    const uint32_t size = number(query.split(',').second);
    return (left.size() > size ? "m" : "l") + left.take_front(size).str();
  }
  if (query.consume_front("qRcmd,"))
    return run_monitor_command(llvm::fromHex(query.take_while(llvm::isHexDigit)));
  if (query == "qfThreadInfo") return machine_.cores().size() == 1 ? "m1" : "m1,2";
  if (query == "qsThreadInfo") return "l";
  if (query == "qC") return "QC" + thread_id(selected_);
  return "";
}

// Only a change is seen, whoever made it.
std::string GdbServer::set_watchpoint(uint32_t address, uint32_t size, bool on) {
  const std::span<const uint8_t> memory = machine_.memory_at(address);
  if (memory.size() < size) return failure;
  std::erase_if(watchpoints_,
                [&](const Watchpoint& old) { return old.address == address && old.memory.size() == size; });
  if (on) watchpoints_.push_back({.address = address, .memory = memory.first(size)});
  return "OK";
}

// As OpenOCD spells it.
std::string GdbServer::run_monitor_command(const std::string& command) {
  if (command != "reset" && command != "reset halt")
    return to_hex("the simulator's only command is: reset\n");
  try {
    machine_.boot();
  } catch (const Violation& violation) {
    return to_hex(std::string(violation.what()) + "\n");
  }
  return "OK";
}

// The first word and the count of words of a register in the description. ARM's d0 to d15 have two.
std::pair<unsigned, unsigned> GdbServer::register_words(unsigned number) const {
  const std::string description = selected_->debug_description();
  StringRef rest = description;
  for (unsigned word = 0;; --number) {
    rest = rest.split("bitsize='").second;
    const unsigned count = rest.starts_with("64") ? 2 : 1;
    if (number == 0 || rest.empty()) return {word, count};
    word += count;
  }
}

std::string GdbServer::read_registers(unsigned first, unsigned count) {
  if (first + count > selected_->register_count()) return failure;
  std::string digits;
  for (unsigned i = first; i < first + count; ++i)
    digits += hex(__builtin_bswap32(selected_->read_register(i))).substr(2);
  return digits;
}

std::string GdbServer::write_registers(unsigned first, const std::string& digits) {
  if (digits.size() % 8 != 0 || first + (digits.size() / 8) > selected_->register_count()) return failure;
  for (size_t i = 0; i < digits.size() / 8; ++i)
    selected_->write_register(first + i, __builtin_bswap32(number(digits.substr(8 * i, 8))));
  return "OK";
}

std::string GdbServer::read_memory(uint32_t address, uint32_t size) {
  size = std::min<uint32_t>(size, largest_packet / 2);
  if (const std::span<uint8_t> memory = machine_.memory_at(address); !memory.empty())
    return llvm::toHex(llvm::ArrayRef(memory.data(), std::min<size_t>(size, memory.size())), true);
  std::string digits;
  try {
    for (uint32_t word = address & ~3U; digits.size() < size_t{2} * ((address % 4) + size); word += 4) {
      std::optional<uint32_t> value = selected_->read_private(word, 4);
      if (!value) value = machine_.read(word, 4, Access::read);
      if (!value) return failure;
      digits += hex(__builtin_bswap32(*value)).substr(2);
    }
  } catch (const Violation&) {
    return failure;  // Looking is not the firmware's fault.
  }
  return digits.substr(std::min<size_t>(size_t{2} * (address % 4), digits.size()), size_t{2} * size);
}

std::string GdbServer::write_memory(uint32_t address, const std::string& digits) {
  std::string bytes;
  if (!llvm::tryGetFromHex(digits, bytes)) return failure;
  if (const std::span<uint8_t> memory = machine_.memory_at(address); memory.size() >= bytes.size()) {
    std::ranges::copy(bytes, memory.begin());
    return "OK";
  }
  try {
    const bool is_word = bytes.size() == 4 && address % 4 == 0;
    return is_word && machine_.write(address, 4, __builtin_bswap32(number(digits))) ? "OK" : failure;
  } catch (const Violation&) {
    return failure;
  }
}

std::optional<char> GdbServer::receive_byte() {
  char byte = 0;
  if (socket_ >= 0 && recv(socket_, &byte, 1, 0) == 1) return byte;
  disconnect();
  return std::nullopt;
}

std::optional<std::string> GdbServer::receive() {
  std::string packet;
  while (const std::optional<char> byte = receive_byte()) {
    if (*byte == '$') {
      packet.clear();
    } else if (*byte != '#') {
      if (packet.size() <= largest_packet) packet += *byte;
    } else {
      const std::string sum{receive_byte().value_or(0), receive_byte().value_or(0)};
      const bool intact = number(sum) == checksum(packet) && packet.size() <= largest_packet;
      send_bytes(intact ? "+" : "-");
      if (intact) return packet;
    }
  }
  return std::nullopt;
}

void GdbServer::send(const std::string& packet) { send_bytes("$" + packet + "#" + to_hex(checksum(packet))); }

void GdbServer::send_bytes(const std::string& bytes) {
  if (socket_ >= 0 && ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) < 0) disconnect();
}

// The firmware runs on by itself.
void GdbServer::disconnect() {
  if (socket_ >= 0) close(std::exchange(socket_, -1));
  breakpoints_.clear();
  watchpoints_.clear();
}

}  // namespace vole::sim
