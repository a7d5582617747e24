// Tries the interleavings of one firmware image's scenarios.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "arena.h"
#include "board.h"
#include "cut.h"

namespace vole::explore {

struct Plan {
  uint32_t seed = 0;
  uint32_t one_in = 1;  // Of the single cuts, a seeded one in this many is tried.
  uint32_t pairs = 20;  // So many in a hundred of those are tried again with a second cut.
  // In a window of more instructions than this, only a sample of the later rounds of loops is cut into.
  uint32_t longest = 25'000;
  std::optional<uint32_t> variant;
  std::optional<Cuts> cuts;  // The only interleaving to try.
};

struct Failure {
  uint32_t variant = 0;
  Cuts cuts;
};

struct Outcome {
  uint64_t singles = 0;  // Runs with one cut, or none.
  uint64_t pairs = 0;
  std::optional<Failure> failure;  // The search of a scenario ends at the first.
};

// A process can have only one, as it has one arena.
class Search {
 public:
  // Boots the firmware. Throws Error.
  Search(const std::string& machine, std::string elf, Plan plan);

  const std::vector<Scenario>& scenarios() const { return scenarios_; }
  Outcome explore(uint32_t scenario);
  // Runs it again, and says where each cut fell and what went wrong.
  std::string explain(uint32_t scenario, const Failure& failure);

 private:
  void sweep();
  void try_cuts_at(uint64_t place);
  void try_cut(const Cut& first);
  void try_pair(const Cut& first, uint64_t instructions_left, uint64_t instructions_alone);
  std::string replay(const Cuts& cuts);
  void conclude(const Cuts& cuts);
  std::string whereabouts() const;
  std::string symptoms() const;

  const std::string elf_;
  const Plan plan_;
  Board& board_;
  std::vector<Scenario> scenarios_;
  arena::Snapshot booted_;
  arena::Snapshot place_;

  std::mt19937_64 random_;
  uint32_t variant_ = 0;
  Outcome outcome_;
};

}  // namespace vole::explore
