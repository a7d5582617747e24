// Searches for interleavings that break the kernel or the collector. See docs/explorer.md.
#include <llvm/ADT/StringExtras.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <ctime>
#include <list>
#include <set>
#include <sstream>
#include <thread>

#include "cli/flags.h"
#include "programs.h"
#include "search.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::explore {
namespace {

struct Options {
  std::string own_path;
  std::string vole = VOLE_PROGRAM;
  std::string target;
  std::string program;
  std::string scenarios;
  uint32_t jobs = std::max(1U, std::thread::hardware_concurrency());
  bool verbose = false;
  Plan plan;
};

uint32_t parse_number(const std::string& text, uint32_t least) {
  uint32_t number = 0;
  if (!llvm::to_integer(text, number, 10) || number < least)
    throw Error("\"" + text + "\" is not a number from " + std::to_string(least) + " to 4294967295");
  return number;
}

Options parse_options(const std::string& own_path, const cli::Arguments& arguments) {
  Options options{.own_path = own_path};
  Plan& plan = options.plan;
  cli::Arguments targets, programs;
  for (const Chip& chip : all_chips()) targets.push_back(chip.target);
  for (const Program& program : all_programs()) programs.push_back(program.name);

  cli::Flags flags("explore", "", "Cuts into the kernel at each instruction. Exits with 1 after a failure.");
  flags.add_choice("target", targets, "only this board", options.target);
  flags.add_choice("program", programs, "only this firmware", options.program);
  flags.add("scenario", "NAMES", "only these scenarios or groups, as timer/ticker,sync", options.scenarios);
  flags.add("variant", "N", "only this variant",
            [&](const auto& text) { plan.variant = parse_number(text, 0); });
  flags.add("cuts", "CUTS", "only this interleaving, such as thread1@120,delay@35",
            [&](const auto& text) { plan.cuts = parse_cuts(text); });
  flags.add("seed", "N", "decides the sample, the pairs and the cores' turns (default 0)",
            [&](const auto& text) { plan.seed = parse_number(text, 0); });
  flags.add("one-in", "N", "try a seeded one in N of the single cuts (default 1)",
            [&](const auto& text) { plan.one_in = parse_number(text, 1); });
  flags.add("pairs", "N", "pairs of cuts to try for each 100 of those (default 20)",
            [&](const auto& text) { plan.pairs = parse_number(text, 0); });
  flags.add("longest", "N", "sample the loops of a body of more instructions (default 25000)",
            [&](const auto& text) { plan.longest = parse_number(text, 0); });
  flags.add("jobs", "N", "images at a time", [&](const auto& text) { options.jobs = parse_number(text, 1); });
  flags.add("vole", "PATH", "the program to test, if not the one of this build", options.vole);
  flags.add_switch("v", "print each scenario's counts", options.verbose);
  flags.parse_without_operands(arguments);
  return options;
}

// Each image is explored by a process of its own, which adds a line here for each scenario that it ran.
class Tally {
 public:
  struct Totals {
    std::set<std::string> scenarios;
    uint64_t singles = 0, pairs = 0, failures = 0;

    void add(const std::string& scenario, uint64_t more_singles, uint64_t more_pairs, bool failed) {
      scenarios.insert(scenario);
      singles += more_singles;
      pairs += more_pairs;
      failures += failed ? 1 : 0;
    }
    void print(const std::string& subject) const {
      std::printf("%s: %zu scenarios, %lu interleavings (%lu with two cuts), %lu failures\n", subject.c_str(),
                  scenarios.size(), singles + pairs, pairs, failures);
    }
  };

  void add(const std::string& scenario, const Outcome& outcome) const {
    dprintf(file_.descriptor(), "%s %lu %lu %d\n", scenario.c_str(), outcome.singles, outcome.pairs,
            outcome.failure ? 1 : 0);
  }

  void add_to(Totals& totals) const {
    std::istringstream lines(file_.read());
    std::string scenario;
    bool failed = false;
    for (uint64_t singles = 0, pairs = 0; lines >> scenario >> singles >> pairs >> failed;)
      totals.add(scenario, singles, pairs, failed);
  }

 private:
  MemoryFile file_;
};

struct Job {
  const Chip& chip;
  const Program& program;
  Tally tally;

  std::string name() const { return chip.target + " " + program.name; }
};

std::string repeating(const Options& options, const Job& job, const std::string& scenario,
                      const Failure& failure) {
  std::string command = options.own_path + " -target=" + job.chip.target + " -program=" + job.program.name +
                        " -scenario=" + scenario + " -variant=" + std::to_string(failure.variant) +
                        " -seed=" + std::to_string(options.plan.seed) + " -cuts=" + format_cuts(failure.cuts);
  return options.vole == VOLE_PROGRAM ? command : command + " -vole=" + options.vole;
}

bool is_chosen(const Options& options, llvm::StringRef scenario) {
  return options.scenarios.empty() ||
         llvm::any_of(llvm::split(options.scenarios, ','), [&](llvm::StringRef name) {
           return name == scenario || name == scenario.split('/').first;
         });
}

void explore_image(const Options& options, const Job& job) {
  Search search(job.chip.machine, build_firmware(options.vole, job.chip, job.program), options.plan);
  for (uint32_t index = 0; index < search.scenarios().size(); ++index) {
    const std::string& name = search.scenarios()[index].name;
    if (!is_chosen(options, name)) continue;
    const std::clock_t start = std::clock();
    const Outcome outcome = search.explore(index);
    if (outcome.singles + outcome.pairs == 0) continue;
    job.tally.add(name, outcome);
    if (outcome.failure) {
      std::printf("%s %s: FAILED: %s\n    repeat: %s\n", job.name().c_str(), name.c_str(),
                  replace_all(search.explain(index, *outcome.failure), "\n", "\n    ").c_str(),
                  repeating(options, job, name, *outcome.failure).c_str());
    } else if (options.verbose) {
      std::printf("%s %s: %lu + %lu in %.2f s\n", job.name().c_str(), name.c_str(), outcome.singles,
                  outcome.pairs, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    (void)std::fflush(stdout);
  }
  Tally::Totals totals;
  job.tally.add_to(totals);
  if (!totals.scenarios.empty()) totals.print(job.name());
}

// The child runs no destructors, as the arena may hold static objects' memory.
void start(const Options& options, const Job& job) {
  const pid_t child = fork();
  if (child < 0) throw Error("cannot start a process");
  if (child != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int status = 0;
  try {
    explore_image(options, job);
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "error: %s: %s\n", job.name().c_str(), error.what());
    status = 2;
  }
  (void)std::fflush(stdout);
  _exit(status);
}

int run(const Options& options) {
  std::list<Job> jobs;
  for (const Program& program : all_programs())
    for (const Chip& chip : all_chips())
      if ((options.target.empty() || options.target == chip.target) &&
          (options.program.empty() ? !program.is_faulty : options.program == program.name))
        jobs.emplace_back(chip, program);

  size_t running = 0;
  bool all_ended = true;
  const auto wait_until = [&](size_t left) {
    for (int status = 0; running > left; --running) all_ended &= wait(&status) > 0 && status == 0;
  };
  for (const Job& job : jobs) {
    wait_until(options.jobs - 1);
    start(options, job);
    ++running;
  }
  wait_until(0);
  if (!all_ended) throw Error("not every image could be explored");

  Tally::Totals totals;
  for (const Job& job : jobs) job.tally.add_to(totals);
  if (totals.scenarios.empty()) throw Error("no scenario has that name and variant");
  if (jobs.size() > 1) totals.print("in all");
  return totals.failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace vole::explore

int main(int count, char** words) {
  try {
    return vole::explore::run(vole::explore::parse_options(words[0], {words + 1, words + count}));
  } catch (const vole::cli::HelpShown&) {
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
