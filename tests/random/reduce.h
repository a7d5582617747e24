#pragma once

#include <functional>
#include <string>

namespace vole::random {

// Drops statements and declarations from a generated program, for as long as `still_fails` holds of the rest.
// It is also asked about texts that are not valid Go.
std::string reduce(const std::string& source, const std::function<bool(const std::string&)>& still_fails);

}  // namespace vole::random
