#pragma once

#include <map>
#include <string>

namespace vole::conformance {

// The reason for each test that is known to fail: those in KIND.txt, which fail on every target, and those
// in KIND-TARGET.txt. A line holds a test's name and then the reason; # starts a comment line. Throws Error.
std::map<std::string, std::string> known_failures(const std::string& kind, const std::string& target);

}  // namespace vole::conformance
