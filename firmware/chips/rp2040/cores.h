#pragma once

namespace vole {

// While one of these lives, the other core spins in RAM with its interrupts masked, so flash may be written.
// Make it in a thread, with interrupts not masked, and make no call to the kernel until it has ended.
class OtherCoreParked {
 public:
  OtherCoreParked();
  ~OtherCoreParked();
  OtherCoreParked(const OtherCoreParked&) = delete;
  OtherCoreParked& operator=(const OtherCoreParked&) = delete;
};

}  // namespace vole
