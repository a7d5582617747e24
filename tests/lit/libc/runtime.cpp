// C++'s runtime and the usable part of its library.
//
// RUN: %run -target=cortex-m0-qemu %s | FileCheck --match-full-lines --implicit-check-not="{{[^ ]}}" %s
// RUN: %run -target=riscv-qemu %s | FileCheck --match-full-lines --implicit-check-not="{{[^ ]}}" %s
// CHECK: made global
// CHECK: made static
// CHECK: made shared
// CHECK: ended shared
// CHECK: sorted: -2147483648 -4 1 9 0.500000
// CHECK: ended static
// CHECK: ended global
#include <algorithm>
#include <climits>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "Inputs/check.h"

namespace {

class Noisy {
 public:
  explicit Noisy(const char* name) : name_(name) { printf("made %s\n", name_); }
  virtual ~Noisy() { printf("ended %s\n", name_); }

 private:
  const char* name_;
};

Noisy global("global");

void use_static() { static Noisy once("static"); }

struct alignas(128) Aligned {
  char byte;
};

}  // namespace

int main() {
  use_static();
  use_static();

  std::weak_ptr<Noisy> weak;
  {
    auto shared = std::make_shared<Noisy>("shared");
    weak = shared;
    EXPECT(weak.lock() == shared);
  }
  EXPECT(weak.lock() == nullptr);

  auto aligned = std::make_unique<Aligned[]>(3);
  volatile auto address = reinterpret_cast<uintptr_t>(aligned.get());
  EXPECT(address % 128 == 0);
  char* volatile too_much = new (std::nothrow) char[address | 0x70000000];
  EXPECT(too_much == nullptr);

  std::unordered_map<std::string, int> squares;
  std::map<int, std::string> names;
  for (int i = 0; i < 100; ++i) squares[names[i] = "a number that is " + std::to_string(i)] = i * i;
  EXPECT(squares.size() == 100 && squares.at(names[31]) == 961);

  std::vector<int> numbers = {9, INT_MIN, 1, -4};
  std::sort(numbers.begin(), numbers.end());
  std::string text = "sorted:";
  std::function<void(int)> add = [&](int number) { text += " " + std::to_string(number); };
  std::ranges::for_each(numbers, add);
  printf("%s %s\n", text.c_str(), std::to_string(0.5).c_str());
}
