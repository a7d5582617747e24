#pragma once

#include <string>

#include "support/error.h"
#include "support/source.h"

namespace vole {

// The program has passed a limit of docs/limits.md from which the compiler cannot go on.
class LimitExceeded : public Error {
 public:
  LimitExceeded(Position where, const std::string& message) : Error(message), position(where) {}

  Position position;  // May be nowhere.
};

}  // namespace vole
