#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vole::random {

// Programs that are compiled together, and how.
struct Build {
  uint64_t first_seed;
  uint64_t count;
  std::vector<std::string> flags;
};

// Divides the seeds among builds. Most of a build's cost is the same for one program as for thirty, but a
// program on its own gives the passes the most to prove, so there are both. A seed's flags depend on it
// alone.
std::vector<Build> plan_builds(uint64_t first_seed, uint64_t count);

// The parts to try after a build has failed, in which so many programs printed what they should. A build of
// one program has none.
std::vector<Build> divide(const Build& build, uint64_t right_programs);

}  // namespace vole::random
