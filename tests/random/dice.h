#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace vole::random {

// Seeded choices. The standard library's distributions differ between its versions, so none is used.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  int below(size_t limit) { return static_cast<int>(engine_() % limit); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool chance(int percent) { return below(100) < percent; }

  template <class T>
  T one_of(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  template <class T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  // An index, as likely as its weight. Some weight must be positive.
  size_t weighted(const std::vector<int>& weights) {
    int total = 0;
    for (const int weight : weights) total += weight;
    size_t index = 0;
    for (int left = below(total); left >= weights[index]; ++index) left -= weights[index];
    return index;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace vole::random
