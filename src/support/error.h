#pragma once

#include <stdexcept>

namespace vole {

// A failure that the user can act on. The command line prints it as "error: <what>" and exits with 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace vole
