// What a program costs on cortex-m-qemu. Every figure repeats exactly.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vole::bench {

struct FirmwareCost {
  uint64_t flash = 0;
  uint64_t instructions = 0;  // From reset to exit.
  std::map<std::string, uint64_t> instructions_by_function;
  std::string console;
};

// Builds and runs the folder's main.go. Throws Error if the build fails, or the run does not end.
FirmwareCost measure_firmware(const std::string& folder, const std::vector<std::string>& flags);

// The standard output of a command that must succeed.
std::string output_of(const std::vector<std::string>& command);

// A folder that is removed with all its content.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace vole::bench
