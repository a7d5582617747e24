#include "cli/memory_limit.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Signals.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "support/error.h"

namespace vole::cli {
namespace {

// With room for what is allocated between two looks, this keeps the process under 2 GiB.
constexpr uint64_t usual_limit_in_mib = 1536;

uint64_t resident_mib() {
  uint64_t mapped_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize() >> 20;
}

}  // namespace

void watch_memory() {
  uint64_t limit = usual_limit_in_mib;
  const llvm::StringRef chosen = std::getenv("VOLE_MEMORY_LIMIT");
  if (!chosen.empty() && (chosen.getAsInteger(10, limit) || limit == 0))
    throw Error("VOLE_MEMORY_LIMIT needs a number of MiB, not \"" + chosen.str() + "\"");
  // A resource limit would pass to the programs that we start, and would count the stack that is only
  // reserved.
  std::thread([limit] {
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    } while (resident_mib() <= limit);
    std::fprintf(stderr,
                 "error: this input takes more than %s MiB of memory to process\n"
                 "hint: keep large data in a //go:embed file, or set VOLE_MEMORY_LIMIT to more MiB\n",
                 std::to_string(limit).c_str());
    llvm::sys::RunInterruptHandlers();  // Removes a half-written file.
    std::_Exit(1);
  }).detach();
}

}  // namespace vole::cli
