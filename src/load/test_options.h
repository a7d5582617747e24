#pragma once

#include <string>

namespace vole::load {

// What a test program does when it runs. The patterns are those of `go test`; empty ones are not applied.
struct TestOptions {
  std::string run;
  std::string skip;
  std::string bench;
  std::string bench_time;
  int count = 1;
  bool verbose = false;
  bool is_short = false;
  bool bench_memory = false;
  bool fail_fast = false;
};

}  // namespace vole::load
