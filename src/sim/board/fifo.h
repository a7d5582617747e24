#pragma once

#include <array>
#include <cstdint>

namespace vole::sim {

// A peripheral's queue. As in hardware, a push when it is full is lost, and a pop when it is empty gives
// zero.
template <unsigned Capacity>
class Fifo {
 public:
  unsigned size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }
  uint32_t front() const { return empty() ? 0 : items_[first_]; }
  void clear() { size_ = 0; }

  // False if the item was lost.
  bool push(uint32_t item) {
    if (full()) return false;
    items_[(first_ + size_++) % Capacity] = item;
    return true;
  }
  uint32_t pop() {
    if (empty()) return 0;
    const uint32_t item = front();
    first_ = (first_ + 1) % Capacity;
    --size_;
    return item;
  }

 private:
  std::array<uint32_t, Capacity> items_{};
  unsigned first_ = 0;
  unsigned size_ = 0;
};

}  // namespace vole::sim
