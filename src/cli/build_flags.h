#pragma once

#include <string>

#include "build/options.h"
#include "cli/flags.h"

namespace vole::cli {

// The flags that say how sources become code.
class CodeFlags {
 public:
  using TargetLoader = target::Target (*)(const std::string&);

  explicit CodeFlags(Flags& flags);
  CodeFlags(const CodeFlags&) = delete;
  CodeFlags& operator=(const CodeFlags&) = delete;

  // Call after parsing. Throws Error.
  void apply(const Arguments& operands, TargetLoader load, build::Options& options) const;
  const std::string& target() const { return target_; }

 private:
  std::string target_;
  std::string optimization_ = "z";
  std::string panic_;
  Arguments tags_;
  Arguments defines_;
  Arguments cflags_;
};

// The flags of every command that builds a program.
class BuildFlags {
 public:
  explicit BuildFlags(Flags& flags);
  BuildFlags(const BuildFlags&) = delete;
  BuildFlags& operator=(const BuildFlags&) = delete;

  // Call after parsing. Loads the target; throws Error.
  build::Options options(const Arguments& operands) const;
  const std::string& target() const { return code_.target(); }  // As written.

 private:
  CodeFlags code_;
  build::Options options_;
  std::string serial_;
  std::string collector_;
  std::string features_;
  std::optional<uint32_t> stack_size_;
  bool no_debug_ = false;
  std::string rom_;
  std::string rom_calls_;
  bool rom_in_ram_ = false;
};

}  // namespace vole::cli
