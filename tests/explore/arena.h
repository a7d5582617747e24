// Memory that can be put back as it was, so that a simulated board restarts from a snapshot.
//
// A board is a web of objects that point to each other, which no copy constructor could follow, and fork()
// takes longer than most interleavings do. So while a board's code runs, operator new takes its memory from
// one mapping, and a snapshot is a copy of that mapping's bytes. Only the pages that have ever been written
// since the first snapshot are copied. They are found by protecting all pages, and catching the first write
// to each.
//
// A process has one arena, for good. What is made in it is never destroyed, and nothing outside it may keep
// memory that was allocated in it after the first snapshot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vole::explore::arena {

// While one of these lives, operator new allocates in the arena. They nest.
class Scope {
 public:
  Scope();
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
};

// The bytes are zeros until a snapshot has been restored.
uint8_t* allocate(size_t bytes);

// Use it outside any Scope.
class Snapshot {
 public:
  void save();
  void restore() const;

 private:
  size_t used_ = 0;
  std::vector<uint8_t> pages_;  // In the order in which they were first written.
};

}  // namespace vole::explore::arena
