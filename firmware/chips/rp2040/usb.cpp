// The USB controller as a serial port: one CDC ACM function, and perhaps a mouse beside it.
//
// Everything happens in move_bytes, in short steps under the lock. So it also works with interrupts masked,
// as after a panic.
#include <registers/interrupts.h>
#include <registers/resets.h>
#include <registers/timer.h>
#include <registers/usb.h>

#include "drivers/serial.h"
#include "drivers/usb_serial.h"
#include "rom.h"

namespace vole {
namespace {

using namespace rp2040;
using namespace rp::Usb;
using rp::usb;
using usb_serial::mouse_report_size;
using usb_serial::packet_size;

// The controller's memory. An endpoint's two directions are numbered as in BUFF_STATUS.
constexpr uintptr_t memory = 0x50100000;
enum Pipe : uint8_t {
  control_in,
  control_out,
  notify_in = 2 * usb_serial::notify_endpoint,
  data_in = 2 * usb_serial::data_endpoint,
  data_out,
  mouse_in = 2 * usb_serial::mouse_endpoint,
};

constexpr uintptr_t buffer_offset(Pipe pipe) {
  return pipe <= control_out ? 0x100 : 0x100 + pipe * packet_size;
}
volatile uint8_t& buffer_byte(Pipe pipe, size_t index) {
  return register_at<uint8_t>(memory + buffer_offset(pipe) + index);
}
volatile uint32_t& pipe_control(Pipe pipe) { return register_at(memory + 4 * pipe); }
volatile uint32_t& buffer_control(Pipe pipe) { return register_at(memory + 0x80 + 4 * pipe); }

constexpr uint32_t length_mask = 0x3FF;
constexpr uint32_t available = 1 << 10;
constexpr uint32_t stall = 1 << 11;
constexpr uint32_t data1 = 1 << 13;
constexpr uint32_t full = 1 << 15;
constexpr uint32_t enabled_with_interrupt = 1U << 31 | 1 << 29;
constexpr uint32_t bulk_type = 2 << 26;
constexpr uint32_t interrupt_type = 3 << 26;

// Erratum E15: with more than 50 bytes, a Raspberry Pi 4 as the host can hang the controller. And a packet
// that is not full ends the host's read.
constexpr uint8_t longest_sent_packet = 48;

struct State {
  usb_serial::Device device;
  usb_serial::Reply reply;  // what is left of it
  uint32_t sent_at;         // in microseconds
  uint8_t next_is_data1;    // a bit for each pipe
  uint8_t busy;             // likewise: the controller has the buffer
  uint8_t staged;           // bytes in data_in's buffer
  uint8_t unread;           // bytes in data_out's buffer, from `taken` on
  uint8_t taken;
  bool abandoned;  // the host has left a packet for too long
};

State state{};
ByteQueue mouse_reports;
uint32_t mouse_sent_at;

bool is_overdue(uint32_t sent_at) { return rp::timer.timerawl().read() - sent_at > usb_patience_ms * 1000; }

bool is_busy(Pipe pipe) { return (state.busy >> pipe & 1) != 0; }

void hand_over(Pipe pipe, uint32_t length) {
  const uint32_t word =
      length | (pipe % 2 == 0 ? full : 0) | ((state.next_is_data1 >> pipe & 1) != 0 ? data1 : 0);
  state.next_is_data1 ^= 1 << pipe;
  state.busy |= 1 << pipe;
  // The controller has a slower clock, and must see the rest of the word before it sees AVAILABLE.
  buffer_control(pipe) = word;
  asm volatile(".rept 6\n b 1f\n1:\n.endr" ::: "memory");
  buffer_control(pipe) = word | available;
}

// The bits are pipes. They start again with DATA0.
void restart_pipes(uint32_t pipes) {
  for (uint8_t pipe = 0; pipe <= mouse_in; ++pipe) {
    if ((pipes >> pipe & 1) != 0) buffer_control(Pipe{pipe}) = 0;
  }
  usb.buff_status().write_word(pipes);
  state.next_is_data1 &= ~pipes;
  state.busy &= ~pipes;
}

void send_reply_packet() {
  const size_t count = lesser(state.reply.data.size, packet_size);
  for (size_t index = 0; index != count; ++index)
    buffer_byte(control_in, index) = state.reply.data.data[index];
  state.reply.data = state.reply.data.from(count);
  hand_over(control_in, count);
}

void on_setup() {
  using Kind = usb_serial::Reply::Kind;
  usb.sie_status().write(SieStatus::SetupRec{1});
  state.reply = state.device.answer(register_at(memory), register_at(memory + 4));
  constexpr uint32_t control_pipes = 1 << control_in | 1 << control_out;
  restart_pipes(control_pipes | state.reply.restarted_pipes);
  state.next_is_data1 |= control_pipes;
  if (state.reply.kind == Kind::refuse) {
    usb.ep_stall_arm().write(EpStallArm::Ep0In{1}, EpStallArm::Ep0Out{1});
    buffer_control(control_in) = stall;
    buffer_control(control_out) = stall;
    return;
  }
  // The host may turn to the status stage before it has read the whole reply.
  if (state.reply.kind != Kind::acknowledge) hand_over(control_out, packet_size);
  if (state.reply.kind != Kind::receive_line_coding) send_reply_packet();
}

void on_buffer(Pipe pipe) {
  using Kind = usb_serial::Reply::Kind;
  usb.buff_status().write_word(1U << pipe);
  state.busy &= ~(1 << pipe);
  if (pipe == control_in && state.reply.data.size != 0) {
    send_reply_packet();
  } else if (pipe == control_in && state.reply.kind == Kind::acknowledge) {
    // Both must wait until the host has had its answer.
    usb.addr_endp().write(AddrEndp::Address{state.device.address});
    if (state.device.wants_bootloader()) restart_in_bootloader();
  } else if (pipe == control_out && state.reply.kind == Kind::receive_line_coding) {
    for (size_t index = 0; index != sizeof state.device.line_coding; ++index) {
      state.device.line_coding[index] = buffer_byte(control_out, index);
    }
    state.reply.kind = Kind::acknowledge;
    send_reply_packet();
  } else if (pipe == data_in) {
    state.staged = 0;
    state.abandoned = false;
  } else if (pipe == data_out) {
    state.unread = static_cast<uint8_t>(buffer_control(data_out) & length_mask);
    state.taken = 0;
  }
}

// These two return whether there was anything to do.
bool serve_controller() {
  const uint32_t events = usb.ints().read();
  if ((events & Ints::BusReset::mask) != 0) {
    usb.addr_endp().write();
    restart_pipes(0xFF);
    state = {};
    usb.sie_status().write(SieStatus::BusReset{1});
  } else if ((events & Ints::BuffStatus::mask) != 0) {
    uint8_t pipe = 0;
    for (uint32_t ended = usb.buff_status().read(); ended > 1 && ended % 2 == 0; ended /= 2) ++pipe;
    on_buffer(Pipe{pipe});
  } else if ((events & Ints::SetupReq::mask) != 0) {
    on_setup();
  }
  return events != 0;
}

bool move_one_byte(SerialPort& port) {
  if (!state.device.configured) return false;
  if (vole_uses_usb_mouse && !mouse_reports.empty() && !is_busy(mouse_in)) {
    for (size_t index = 0; index != mouse_report_size; ++index)
      buffer_byte(mouse_in, index) = mouse_reports.pop();
    mouse_sent_at = rp::timer.timerawl().read();
    hand_over(mouse_in, mouse_report_size);
  } else if (state.unread != 0 && !port.input.full()) {
    port.input.push(buffer_byte(data_out, state.taken++));
    --state.unread;
  } else if (state.unread == 0 && !is_busy(data_out)) {
    hand_over(data_out, packet_size);
  } else if (is_busy(data_in) || !state.device.is_open()) {
    return false;
  } else if (!port.output.empty() && state.staged < longest_sent_packet) {
    buffer_byte(data_in, state.staged++) = port.output.pop();
  } else if (state.staged != 0) {
    state.sent_at = rp::timer.timerawl().read();
    hand_over(data_in, state.staged);
  } else {
    return false;
  }
  return true;
}

Line move_bytes(SerialPort& port) {
  for (;;) {
    const Lock lock;
    if (serve_controller() || move_one_byte(port)) continue;
    if (!state.device.is_open()) return Line::unheard;
    if (!is_busy(data_in)) return Line::idle;
    if (is_overdue(state.sent_at)) state.abandoned = true;
    return state.abandoned ? Line::unheard : Line::sending;
  }
}

void on_interrupt() { serial_port(usb_port).pump(); }

}  // namespace

void chip::start_usb() {
  SerialPort& port = serial_port(usb_port);
  if (port.move_bytes != nullptr) return vole_enable_interrupt(rp::irq::usbctrl_irq);
  reset_blocks(rp::Resets::Reset::Usbctrl::mask);
  for (uintptr_t offset = 0; offset < buffer_offset(control_in); offset += 4)
    register_at(memory + offset) = 0;
  pipe_control(notify_in) = enabled_with_interrupt | interrupt_type | buffer_offset(notify_in);
  pipe_control(data_in) = enabled_with_interrupt | bulk_type | buffer_offset(data_in);
  pipe_control(data_out) = enabled_with_interrupt | bulk_type | buffer_offset(data_out);
  pipe_control(mouse_in) = enabled_with_interrupt | interrupt_type | buffer_offset(mouse_in);
  usb.usb_muxing().write(UsbMuxing::ToPhy{1}, UsbMuxing::Softcon{1});
  // No pin tells the controller of VBUS.
  usb.usb_pwr().write(UsbPwr::VbusDetect{1}, UsbPwr::VbusDetectOverrideEn{1});
  usb.main_ctrl().write(MainCtrl::ControllerEn{1});
  usb.inte().write(Inte::BuffStatus{1}, Inte::BusReset{1}, Inte::SetupReq{1});
  rp::timer.dbgpause().write();
  port.index = usb_port;
  port.move_bytes = move_bytes;
  vole_claim_interrupt(rp::irq::usbctrl_irq, on_interrupt);
  vole_enable_interrupt(rp::irq::usbctrl_irq);
  usb.sie_ctrl().write(SieCtrl::Ep0Int1buf{1}, SieCtrl::PullupEn{1});
}

// A report that was dropped for want of room could leave a button held.
bool chip::send_mouse_report(uint8_t buttons, int8_t x, int8_t y, int8_t wheel) {
  vole_uses_usb_mouse = true;
  const int8_t report[mouse_report_size] = {static_cast<int8_t>(buttons), x, y, wheel};
  for (bool queued = false; !queued; serial_port(usb_port).pump()) {
    const Lock lock;
    queued = !mouse_reports.full();
    if (!state.device.configured || (!queued && is_overdue(mouse_sent_at))) return false;
    for (size_t index = 0; queued && index != mouse_report_size; ++index)
      mouse_reports.push(static_cast<uint8_t>(report[index]));
  }
  return true;
}

uint8_t chip::usb_control_lines() {
  const Lock lock;
  return state.device.control_lines;
}

}  // namespace vole
