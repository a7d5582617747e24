#pragma once

#include <cstdint>
#include <string>

namespace vole::random {

// Seeds come in rounds of this many. Only some rounds import reflect, which makes a build slower and the
// read-only pass more cautious about every program in it.
constexpr uint64_t seeds_in_round = 100;

// A Go file that runs the programs of these seeds in turn. Each prints one line, which starts with its seed.
// A program depends on its seed alone, and shares no type or variable with the others.
std::string source_of(uint64_t first_seed, uint64_t count);

}  // namespace vole::random
