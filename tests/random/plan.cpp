#include "plan.h"

#include <algorithm>
#include <array>

#include "source.h"

namespace vole::random {
namespace {

// Where each build of a round ends. Their number shares no factor with that of the sets of flags, so that
// each size meets each set.
constexpr std::array<uint64_t, 5> ends{1, 33, 34, 67, seeds_in_round};
constexpr std::array targets{"-target=cortex-m0-qemu", "-target=cortex-m4-qemu", "-target=riscv-qemu"};
constexpr std::array levels{"-opt=z", "-opt=0", "-opt=2"};

std::vector<std::string> flags_of_build(uint64_t number) {
  std::vector<std::string> flags{targets[number % 3], levels[(number + number / 3) % 3]};
  if (number % 2 == 1) flags.emplace_back("-gc=always");
  return flags;
}

}  // namespace

std::vector<Build> plan_builds(uint64_t first_seed, uint64_t count) {
  std::vector<Build> builds;
  for (uint64_t seed = first_seed; seed < first_seed + count; seed += builds.back().count) {
    const uint64_t round = seed / seeds_in_round;
    const size_t index = std::ranges::upper_bound(ends, seed % seeds_in_round) - ends.begin();
    const uint64_t end = std::min((round * seeds_in_round) + ends[index], first_seed + count);
    builds.push_back({seed, end - seed, flags_of_build((round * ends.size()) + index)});
  }
  return builds;
}

std::vector<Build> divide(const Build& build, uint64_t right_programs) {
  if (build.count == 1) return {};
  // The first program that went wrong is the suspect. A failure before any output could be that of any.
  const bool has_suspect = right_programs > 0 && right_programs < build.count;
  const uint64_t before = has_suspect ? right_programs : build.count / 2;
  std::vector<Build> parts{{build.first_seed, before, build.flags}};
  if (has_suspect) parts.push_back({build.first_seed + before, 1, build.flags});
  const uint64_t used = before + (has_suspect ? 1 : 0);
  if (used < build.count) parts.push_back({build.first_seed + used, build.count - used, build.flags});
  return parts;
}

}  // namespace vole::random
