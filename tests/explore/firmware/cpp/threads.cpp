// Threads that start, end and take turns, and the C library's state that they share.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <atomic>
#include <memory>

#include "../harness.h"
#include "kernel/signal.h"
#include "kernel/thread.h"

#if EXPLORE_CORES > 0

namespace vole::explore {
namespace {

Thread<512> extras[3];
Signal ended[3];

void wake(void* signal) { static_cast<Signal*>(signal)->wake(); }

const Scenario start_and_end("thread/start-and-end", 1, [] {
  const auto start = [](int index, uint8_t priority) {
    extras[index].start({priority}, wake, &ended[index]);
  };
  race([&] { start(0, 1); },
       {threaded([&] { start(1, 0); }), threaded([&] { start(2, intrusion_priority + 2); })});
  for (Signal& signal : ended) block(signal.wait());
});

// Main and an equal each wait, without sleeping, for the other to move.
const Scenario time_slices("thread/turns-of-equals", 2, [] {
  static std::atomic<int> step;
  static constexpr auto move_at = [](int wanted) {
    while (step != wanted) {
      if (variant == 0) yield_thread();
    }
    ++step;
  };
  set_time_slice(microseconds(variant == 0 ? 1000 : 40));
  extras[0].start({}, [](void* /*unused*/) {
    move_at(1);
    ended[0].wake();
  });
  race_timed([] { move_at(0), move_at(2); }, {anywhere([] { ended[1].wake(); })});
  block(ended[0].wait());
  block(sleep(beat));
});

// Registers, the FPU's among them, the RP2040's divider and thread-local variables all belong to a thread.
const Scenario own_state("thread/own-state", 1, [] {
  const auto compute = [](int seed) {
    const volatile int input = seed;
    const int saved = errno;
    errno = input;
    const float square = static_cast<float>(input) * static_cast<float>(input);
    const int quotient = input * 1000 / (input + 1);
    expect(quotient * (seed + 1) + input * 1000 % (input + 1) == seed * 1000, "a division was disturbed");
    expect(static_cast<int>(square) == seed * seed && errno == seed, "a thread's own state was disturbed");
    errno = saved;
  };
  race([&] { compute(3); }, {threaded([&] { compute(5); }), threaded([&] { compute(7); })});
});

const Scenario shared_pointers("thread/shared-pointer", 1, [] {
  const auto owner = std::make_shared<int>(1);
  const auto copy = [&] {
    const std::shared_ptr<int> other = owner;  // NOLINT(performance-unnecessary-copy-initialization)
    asm volatile("" ::"r"(&other) : "memory");
  };
  race(copy, {threaded(copy), threaded(copy)});
  expect(owner.use_count() == 1, "a shared pointer lost count");
});

const Scenario static_variable("thread/static-variable", 1, [] {
  static volatile int initialisations;
  const auto use = [] {
    static const int value = (initialisations = initialisations + 1, initialisations + 6);
    expect(value == 7 && initialisations == 1, "a static variable was not initialised once");
  };
  race(use, {threaded(use), threaded(use)});
});

// A block that is filled with a mark, which another block in the same memory would spoil.
struct Block {
  uint8_t* volatile bytes = nullptr;
  size_t size = 0;
  uint8_t mark = 0;

  void fill(void* memory, size_t new_size) {
    static std::atomic<uint8_t> marks;
    expect(memory != nullptr, "an allocation failed");
    bytes = static_cast<uint8_t*>(memory);
    size = new_size;
    mark = ++marks;
    memset(memory, mark, size);
  }
  void allocate(size_t new_size) { fill(malloc(new_size), new_size); }
  void grow(size_t new_size) {
    bytes = static_cast<uint8_t*>(realloc(bytes, new_size));
    check();
    fill(bytes, new_size);
  }
  void check() const {
    for (size_t at = 0; at < size; at += 7) expect(bytes[at] == mark, "two blocks share memory");
  }
  void release() const {
    check();
    free(bytes);
  }
};

const Scenario allocate("malloc/allocate", 1, [] {
  Block blocks[3];
  race([&] { blocks[0].allocate(24); }, {threaded([&] { blocks[1].allocate(100); }),
                                         threaded([&] { blocks[2].fill(aligned_alloc(64, 64), 64); })});
  for (const Block& block : blocks) block.release();
});

const Scenario free_neighbours("malloc/free-neighbours", 1, [] {
  Block blocks[4];
  for (Block& block : blocks) block.allocate(40);
  const auto renew = [&](int index, size_t size) {
    blocks[index].release();
    blocks[index].allocate(size);
  };
  race([&] { renew(1, 72); }, {threaded([&] { renew(0, 16); }), threaded([&] { renew(2, 40); })});
  for (const Block& block : blocks) block.release();
});

const Scenario reallocate("malloc/reallocate", 1, [] {
  Block blocks[3];
  for (Block& block : blocks) block.allocate(24);
  race([&] { blocks[0].grow(48); },
       {threaded([&] { blocks[1].release(); }), threaded([&] { blocks[2].grow(80); })});
  blocks[0].release();
  blocks[2].release();
});

}  // namespace
}  // namespace vole::explore

#endif
