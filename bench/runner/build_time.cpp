#include "build_time.h"

#include <llvm/Support/Program.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "firmware_cost.h"
#include "load/goroot.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vole::bench {
namespace {

struct BuildCost {
  double seconds = 0;
  double mebibytes = 0;
};

BuildCost cost_of(const std::vector<std::string>& command) {
  std::optional<llvm::sys::ProcessStatistics> usage;
  const auto start = std::chrono::steady_clock::now();
  if (llvm::sys::ExecuteAndWait(command[0], std::vector<llvm::StringRef>(command.begin(), command.end()), {},
                                {}, 0, 0, nullptr, nullptr, &usage) != 0) {
    throw Error(command[0] + " failed");
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {elapsed.count(), static_cast<double>(usage->PeakMemory) / 1024};
}

// The median of three builds, each after an edit. One more comes first, to warm the cache.
BuildCost rebuild_cost(const std::string& source) {
  const ScratchFolder scratch;
  std::vector<BuildCost> costs;
  for (int edit = 0; edit < 4; ++edit) {
    write_file(scratch / "main.go", source + "\nfunc init() { println(" + std::to_string(edit) + ") }\n");
    costs.push_back(cost_of({VOLE_PROGRAM, "build", "-target=cortex-m4-qemu", "-o", scratch / "program.elf",
                             scratch / "main.go"}));
  }
  costs.erase(costs.begin());
  std::ranges::sort(costs, {}, &BuildCost::seconds);
  return costs[1];
}

// Each part has a type of its own with a method, a map, a generic call and a closure.
std::string generated_program(int parts) {
  const char* const part = R"(
type part# struct {
	seen  map[int]string
	items []int
}

func (p *part#) step(x int) int {
	p.items = append(p.items, x*#)
	if name, ok := p.seen[x%(#+1)]; ok {
		x += len(name)
	}
	p.seen[x] = "part#"
	return x + fold(p.items, func(sum, item int) int { return sum*# + item })
}

func init() { steppers = append(steppers, &part#{seen: map[int]string{}}) }
)";
  std::string source = R"(package main

var steppers []interface{ step(int) int }

func fold[T any](items []T, add func(T, T) T) (sum T) {
	for _, item := range items {
		sum = add(sum, item)
	}
	return sum
}

func main() {
	x := 1
	for _, each := range steppers {
		x = each.step(x)
	}
	println(x)
}
)";
  for (int i = 1; i <= parts; ++i) source += replace_all(part, "#", std::to_string(i));
  return source;
}

}  // namespace

void print_build_times() {
  const ScratchFolder scratch;
  const double go_seconds = cost_of({load::find_upstream_goroot() + "/bin/go", "build", "-a", "-o",
                                     scratch / "format", std::string(PROGRAMS) + "/format/main.go"})
                                .seconds;
  std::printf("go build -a of format: %.2f s\n", go_seconds);
  for (const char* name : {"hello", "format", "json"}) {
    const BuildCost cost = rebuild_cost(read_file(std::string(PROGRAMS "/") + name + "/main.go"));
    std::printf("%-10s %6.2f s %5.2f of that %5.0f MiB\n", name, cost.seconds, cost.seconds / go_seconds,
                cost.mebibytes);
  }
  const BuildCost small = rebuild_cost(generated_program(100));
  const BuildCost large = rebuild_cost(generated_program(1000));
  std::printf("a generated program: %.2f s, %.0f MiB; ten times the size: %.1fx the time, %.1fx the memory\n",
              small.seconds, small.mebibytes, large.seconds / small.seconds,
              large.mebibytes / small.mebibytes);
}

}  // namespace vole::bench
