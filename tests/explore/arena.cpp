#include "arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

namespace vole::explore::arena {
namespace {

constexpr size_t capacity = size_t{64} << 20;

uint8_t* memory = nullptr;
size_t used = 0;
int open_scopes = 0;

size_t page_size = 0;          // Zero until the first snapshot.
uint8_t* originals = nullptr;  // What each written page held at the first snapshot, at its own offset.
std::vector<size_t> written;   // The offsets of those pages.

uint8_t* map_zeros() {
  void* bytes = mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes == MAP_FAILED) throw std::bad_alloc();
  return static_cast<uint8_t*>(bytes);
}

bool contains(const void* address) {
  return memory != nullptr && address >= memory && address < memory + capacity;
}

void on_first_write(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  if (!contains(fault->si_addr)) {
    // It is a real fault, which happens again on return and then ends the process.
    (void)std::signal(SIGSEGV, SIG_DFL);
    return;
  }
  const size_t offset = (static_cast<uint8_t*>(fault->si_addr) - memory) / page_size * page_size;
  std::memcpy(originals + offset, memory + offset, page_size);
  written.push_back(offset);
  if (mprotect(memory + offset, page_size, PROT_READ | PROT_WRITE) != 0) std::abort();
}

void watch_writes() {
  page_size = sysconf(_SC_PAGESIZE);
  originals = map_zeros();
  written.reserve(capacity / page_size);  // The signal's handler must not allocate.
  struct sigaction action{};
  action.sa_sigaction = on_first_write;
  action.sa_flags = SA_SIGINFO;
  if (sigaction(SIGSEGV, &action, nullptr) != 0 || mprotect(memory, capacity, PROT_READ) != 0) std::abort();
}

}  // namespace

Scope::Scope() { ++open_scopes; }
Scope::~Scope() { --open_scopes; }

uint8_t* allocate(size_t bytes) {
  if (memory == nullptr) memory = map_zeros();
  if (bytes >= capacity - used) throw std::bad_alloc();
  uint8_t* start = memory + used;
  used += __builtin_align_up(bytes + 1, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  return start;
}

void Snapshot::save() {
  if (page_size == 0) watch_writes();
  used_ = used;
  pages_.resize(written.size() * page_size);
  for (size_t i = 0; i < written.size(); ++i)
    std::memcpy(&pages_[i * page_size], memory + written[i], page_size);
}

void Snapshot::restore() const {
  used = used_;
  for (size_t i = 0; i < written.size(); ++i) {
    const bool is_saved = i * page_size < pages_.size();
    std::memcpy(memory + written[i], is_saved ? &pages_[i * page_size] : originals + written[i], page_size);
  }
}

}  // namespace vole::explore::arena

namespace arena = vole::explore::arena;

void* operator new(size_t bytes) {
  void* block = arena::open_scopes != 0 ? arena::allocate(bytes) : std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept {
  if (!arena::contains(block)) std::free(block);
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }
