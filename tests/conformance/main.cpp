// Holds Vole against the tests that ship with Go, read in place. See docs/conformance.md.
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <optional>
#include <thread>

#include "cli/flags.h"
#include "known_failures.h"
#include "load/goroot.h"
#include "selection.h"
#include "support/error.h"
#include "support/text.h"
#include "test_module.h"
#include "verdict.h"

namespace vole::conformance {
namespace {

struct Options {
  std::string kind;
  std::vector<std::string> patterns;
  std::string program = VOLE_PROGRAM;
  std::string target = "riscv-qemu";
  std::string flags;
  unsigned part = 1;
  unsigned parts = 1;
  unsigned jobs = std::thread::hardware_concurrency();
  unsigned seconds = 40;
  bool lists = false;
};

unsigned positive_number(llvm::StringRef text) {
  unsigned number = 0;
  if (!llvm::to_integer(text, number, 10) || number == 0)
    throw Error("\"" + text.str() + "\" is not a positive number");
  return number;
}

Options parse_options(const cli::Arguments& arguments) {
  Options options;
  cli::Flags flags(
      "conformance", "run|rundir|errorcheck [NAME...]",
      "Tries Go's own tests, or those whose names contain a NAME. Exits with 1 after a new failure.");
  flags.add("target", "NAME", "the target (default riscv-qemu)", options.target);
  flags.add("flags", "FLAGS", "more flags for vole", options.flags);
  flags.add("vole", "PATH", "the program to test, if not the one of this build", options.program);
  flags.add("part", "I/N", "try only every Nth test, starting with the Ith", [&](const std::string& value) {
    const auto [part, parts] = llvm::StringRef(value).split('/');
    options.part = positive_number(part);
    options.parts = positive_number(parts);
    if (options.part > options.parts) throw Error("there is no part " + value);
  });
  flags.add("jobs", "N", "tests at a time",
            [&](const std::string& value) { options.jobs = positive_number(value); });
  flags.add("timeout", "SECONDS", "for each test (default 40)",
            [&](const std::string& value) { options.seconds = positive_number(value); });
  flags.add_switch("list", "print the names and try nothing", options.lists);

  const cli::Arguments operands = flags.parse(arguments);
  if (operands.empty() || !llvm::is_contained({"run", "rundir", "errorcheck"}, operands[0])) {
    throw Error("say which tests to try: run, rundir or errorcheck");
  }
  options.kind = operands[0];
  options.patterns.assign(operands.begin() + 1, operands.end());
  return options;
}

std::vector<std::string> chosen_tests(const Options& options, const std::vector<std::string>& all) {
  std::vector<std::string> chosen;
  for (size_t i = options.part - 1; i < all.size(); i += options.parts) {
    const auto is_in_name = [&](const std::string& pattern) {
      return llvm::StringRef(all[i]).contains(pattern);
    };
    if (options.patterns.empty() || std::ranges::any_of(options.patterns, is_in_name))
      chosen.push_back(all[i]);
  }
  if (chosen.empty()) throw Error("no test is selected");
  return chosen;
}

std::string fault_of(const Options& options, const std::string& path) {
  const bool runs = options.kind != "errorcheck";
  std::vector<std::string> command{options.program, runs ? "run" : "check", "-target=" + options.target};
  append(command, split_command(options.flags));
  std::optional<TestModule> module;
  command.push_back(options.kind == "rundir" ? module.emplace(path).folder() : path);
  const ProcessResult result = run_process(command, {.time_limit = std::chrono::seconds(options.seconds)});
  return runs ? run_fault(path, result) : errorcheck_fault(path, result);
}

class Tally {
 public:
  explicit Tally(std::map<std::string, std::string> known) : known_(std::move(known)) {}

  void record(const std::string& name, const std::string& fault) {
    const std::scoped_lock lock(mutex_);
    const bool is_known = known_.contains(name);
    if (fault.empty()) {
      ++passed_;
      if (is_known) std::printf("%s: passes, but is listed as a known failure\n", name.c_str());
    } else if (is_known) {
      ++known_failures_;
      std::printf("%s: known failure: %s\n", name.c_str(), known_.at(name).c_str());
    } else {
      ++new_failures_;
      std::printf("%s: FAILED: %s\n", name.c_str(), fault.c_str());
    }
    std::fflush(stdout);
  }

  int summarize(const Options& options) const {
    const int all = passed_ + known_failures_ + new_failures_;
    std::printf("%d of %d %s tests pass on %s (%.1f%%); %d known failures, %d new\n", passed_, all,
                options.kind.c_str(), options.target.c_str(), 100.0 * passed_ / all, known_failures_,
                new_failures_);
    return new_failures_ == 0 ? 0 : 1;
  }

 private:
  std::map<std::string, std::string> known_;
  std::mutex mutex_;
  int passed_ = 0;
  int known_failures_ = 0;
  int new_failures_ = 0;
};

int try_tests(const Options& options) {
  const std::string folder = load::find_upstream_goroot() + "/test";
  const std::vector<std::string> all = select_tests(folder, options.kind);
  if (all.empty()) throw Error("Go's tests are not in " + folder);
  const std::vector<std::string> names = chosen_tests(options, all);
  if (options.lists) {
    for (const std::string& name : names) std::puts(name.c_str());
    return 0;
  }
  find_program(options.program);
  const std::map<std::string, std::string> known = known_failures(options.kind, options.target);
  for (const auto& [name, reason] : known) {
    if (std::ranges::count(all, name) == 0)
      std::printf("%s: is listed as a known failure, but is no test\n", name.c_str());
  }

  Tally tally(known);
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> workers(std::min<size_t>(options.jobs, names.size()));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (size_t i = next++; i < names.size(); i = next++)
        tally.record(names[i], fault_of(options, folder + "/" + names[i]));
    });
  }
  workers.clear();
  return tally.summarize(options);
}

}  // namespace
}  // namespace vole::conformance

int main(int count, char** words) {
  try {
    return vole::conformance::try_tests(vole::conformance::parse_options({words + 1, words + count}));
  } catch (const vole::cli::HelpShown&) {
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
