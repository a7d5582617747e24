#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "support/process.h"

namespace vole::random {

enum class Verdict : uint8_t {
  agrees,
  invalid,  // Go does not compile the program, or it fails there: the generator's fault.
  wrong,
  wrong_without_passes,  // Only then.
};

struct Finding {
  Verdict verdict = Verdict::agrees;
  std::string details;
  uint64_t right_lines = 0;  // How many Vole printed before the first that is wrong or missing.
};

// Runs a program with Go's own compiler on this computer, and with Vole on an emulator. Any thread may use
// it.
class Judge {
 public:
  struct Settings {
    std::string vole;
    bool skips_passes_off = false;
    std::chrono::seconds time_limit{120};
  };

  // Has Go build the packages that programs import, unless its cache holds them. Throws Error.
  explicit Judge(Settings settings);

  Finding judge(const std::string& source, const std::vector<std::string>& flags) const;

  // What `judge` runs, for a person to repeat.
  std::vector<std::string> vole_command(const std::string& path, const std::vector<std::string>& flags,
                                        bool without_passes) const;

 private:
  ProcessResult run_with_go(const std::string& folder) const;

  Settings settings_;
  std::string go_tools_;
  std::string go_packages_;
};

}  // namespace vole::random
