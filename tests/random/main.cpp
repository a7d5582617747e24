// Holds Vole against Go's own compiler on random programs. See docs/random-programs.md.
#include <llvm/ADT/StringExtras.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <mutex>
#include <thread>

#include "cli/flags.h"
#include "fill.h"
#include "judge.h"
#include "plan.h"
#include "reduce.h"
#include "source.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vole::random {
namespace {

struct Options {
  uint32_t seed = 0;
  uint32_t programs = 100;
  uint32_t jobs = std::max(1U, std::thread::hardware_concurrency());
  uint32_t seconds = 120;
  std::string flags;
  std::string keep = KEPT_PROGRAMS;
  Judge::Settings judge{.vole = VOLE_PROGRAM};
  bool prints = false;
  bool reduces = false;
};

Options parse_options(const cli::Arguments& arguments) {
  Options options;
  cli::Flags flags("random", "",
                   "Compares Vole with Go on random programs. Exits with 1 after a difference.");
  const auto add_number = [&](const std::string& name, const std::string& help, uint32_t least,
                              uint32_t& number) {
    flags.add(name, "N", help, [least, &number](const std::string& value) {
      if (!llvm::to_integer(value, number, 10) || number < least)
        throw Error(fill("\"$1\" is not a number from $2 to 4294967295", {value, std::to_string(least)}));
    });
  };
  add_number("seed", "that of the first program (default 0)", 0, options.seed);
  add_number("programs", "how many to try (default 100)", 1, options.programs);
  add_number("jobs", "builds at a time", 1, options.jobs);
  add_number("timeout", "seconds for each build and its run (default 120)", 1, options.seconds);
  flags.add("flags", "FLAGS", "more flags for vole, which override each build's own", options.flags);
  flags.add("keep", "FOLDER", "where failing programs go (default " KEPT_PROGRAMS ")", options.keep);
  flags.add("vole", "PATH", "the program to test, if not the one of this build", options.judge.vole);
  flags.add_switch("skip-passes-off", "do not also build with -disable-pass=all",
                   options.judge.skips_passes_off);
  flags.add_switch("reduce", "cut each failing program down", options.reduces);
  flags.add_switch("print", "print the programs as one file, and try nothing", options.prints);
  flags.parse_without_operands(arguments);
  options.judge.time_limit = std::chrono::seconds(options.seconds);
  return options;
}

// For a shell.
std::string command_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool is_plain =
        llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("-_=/.,").contains(c); });
    quoted.push_back(is_plain ? word : "'" + replace_all(word, "'", "'\\''") + "'");
  }
  return llvm::join(quoted, " ");
}

class Campaign {
 public:
  Campaign(std::string own_path, const Options& options)
      : own_path_(std::move(own_path)), options_(options), judge_(options.judge) {}

  int run() {
    std::vector<Build> builds = plan_builds(options_.seed, options_.programs);
    for (Build& build : builds) append(build.flags, split_command(options_.flags));
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> workers(std::min<size_t>(options_.jobs, builds.size()));
    for (std::future<void>& worker : workers) {
      worker = std::async(std::launch::async, [&] {
        for (size_t i = next++; i < builds.size(); i = next++) passes(builds[i]);
      });
    }
    for (std::future<void>& worker : workers) worker.get();
    std::printf("%u programs in %zu builds%s: %d failures\n", options_.programs, builds.size(),
                options_.judge.skips_passes_off ? "" : ", each also with the passes off", failures_);
    return failures_ == 0 ? 0 : 1;
  }

 private:
  // A failure is narrowed to the programs that show it without the others.
  bool passes(const Build& build) {
    const std::string source = source_of(build.first_seed, build.count);
    const Finding finding = judge_.judge(source, build.flags);
    if (finding.verdict == Verdict::agrees) return true;
    bool parts_pass = true;
    for (const Build& part : divide(build, finding.right_lines)) parts_pass &= passes(part);
    if (parts_pass) report(build, source, finding);
    return false;
  }

  std::vector<std::string> repeating(const Build& build) const {
    std::vector<std::string> command{own_path_, "-seed=" + std::to_string(build.first_seed),
                                     "-programs=" + std::to_string(build.count)};
    if (!options_.flags.empty()) command.push_back("-flags=" + options_.flags);
    if (options_.judge.vole != VOLE_PROGRAM) command.push_back("-vole=" + options_.judge.vole);
    if (options_.judge.skips_passes_off) command.emplace_back("-skip-passes-off");
    return command;
  }

  void report(const Build& build, const std::string& source, const Finding& finding) {
    const std::string seed = std::to_string(build.first_seed);
    std::filesystem::create_directories(options_.keep);
    std::string path = fill("$1/$2.go", {options_.keep, seed});
    write_file(path, source);
    if (options_.reduces) {
      path = fill("$1/$2-reduced.go", {options_.keep, seed});
      write_file(path, reduce(source, [&](const std::string& smaller) {
                   const Finding now = judge_.judge(smaller, build.flags);
                   return now.verdict == finding.verdict && now.verdict != Verdict::invalid;
                 }));
    }
    const std::vector<std::string> command =
        judge_.vole_command(path, build.flags, finding.verdict == Verdict::wrong_without_passes);

    const std::scoped_lock lock(mutex_);
    ++failures_;
    std::printf("seed %s: FAILED: %s\n  repeat: %s\n  kept:   %s\n", seed.c_str(),
                llvm::StringRef(finding.details).rtrim().str().c_str(),
                command_line(repeating(build)).c_str(), command_line(command).c_str());
    std::fflush(stdout);
  }

  const std::string own_path_;
  const Options& options_;
  const Judge judge_;
  std::mutex mutex_;
  int failures_ = 0;
};

int run(const std::string& own_path, const Options& options) {
  if (options.prints) {
    std::fputs(source_of(options.seed, options.programs).c_str(), stdout);
    return 0;
  }
  setenv("VOLE_VERIFY", "1", /*replace=*/0);
  setenv("GOTOOLCHAIN", "local", /*replace=*/1);
  // With more threads, Go's collector spends most of a program's time waiting for them.
  setenv("GOMAXPROCS", "1", /*replace=*/1);
  setenv("GOGC", "400", /*replace=*/1);
  return Campaign(own_path, options).run();
}

}  // namespace
}  // namespace vole::random

int main(int count, char** words) {
  try {
    return vole::random::run(words[0], vole::random::parse_options({words + 1, words + count}));
  } catch (const vole::cli::HelpShown&) {
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
