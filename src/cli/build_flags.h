#pragma once

#include <string>

#include "build/options.h"
#include "cli/flags.h"

namespace vole::cli {

// The flags of every command that compiles.
class BuildFlags {
 public:
  explicit BuildFlags(Flags& flags);
  BuildFlags(const BuildFlags&) = delete;
  BuildFlags& operator=(const BuildFlags&) = delete;

  // Call after parsing. Loads the target; throws Error.
  build::Options options(const Arguments& operands) const;
  const std::string& target() const { return target_; }  // As written.

 private:
  build::Options options_;
  std::string target_;
  std::string optimization_ = "z";
  std::string serial_;
  std::string collector_;
  std::string panic_;
  std::string features_;
  std::optional<uint32_t> stack_size_;
  bool no_debug_ = false;
};

}  // namespace vole::cli
