#pragma once

#include <string>
#include <vector>

namespace vole::conformance {

// The tests under `folder`, Go's test directory, whose recipe is exactly `kind` ("run", "rundir" or
// "errorcheck"), and that make sense on a 32-bit chip. Sorted, and relative to the folder.
std::vector<std::string> select_tests(const std::string& folder, const std::string& kind);

}  // namespace vole::conformance
