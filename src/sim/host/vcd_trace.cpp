#include "sim/host/vcd_trace.h"

#include <cerrno>
#include <system_error>

#include "support/error.h"

namespace vole::sim {
namespace {

std::string identifier(unsigned pin) { return "p" + std::to_string(pin); }

}  // namespace

VcdTrace::VcdTrace(const std::string& path, unsigned pin_count)
    : path_(path), file_(std::fopen(path.c_str(), "w"), std::fclose) {
  if (!file_) fail();
  put("$timescale 1ns $end\n$scope module board $end\n");
  for (unsigned pin = 0; pin < pin_count; ++pin)
    put("$var wire 1 " + identifier(pin) + " pin" + std::to_string(pin) + " $end\n");
  put("$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n");
  for (unsigned pin = 0; pin < pin_count; ++pin) record(0, pin, false);
  put("$end\n");
}

void VcdTrace::fail() const {
  throw Error("cannot write " + path_ + ": " + std::generic_category().message(errno));
}

void VcdTrace::put(const std::string& text) {
  if (std::fputs(text.c_str(), file_.get()) < 0) fail();
}

void VcdTrace::stamp(Time time) {
  if (time / nanosecond == stamped_) return;
  stamped_ = time / nanosecond;
  put("#" + std::to_string(stamped_) + "\n");
}

void VcdTrace::record(Time time, unsigned pin, bool high) {
  stamp(time);
  put((high ? "1" : "0") + identifier(pin) + "\n");
}

void VcdTrace::finish(Time time) {
  stamp(time);
  if (std::fflush(file_.get()) != 0) fail();
}

}  // namespace vole::sim
