#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <chrono>

#include "build/build.h"
#include "build/go_program.h"
#include "cli/build_flags.h"
#include "cli/commands.h"
#include "cli/run_flags.h"
#include "sim/options.h"
#include "support/files.h"
#include "support/process.h"

namespace vole::cli {
namespace {

class TestRun {
 public:
  explicit TestRun(Flags& flags) : build_flags_(flags) {
    flags.add("run", "REGEXP", "run only the tests and examples that match; / parts subtests", test_.run);
    flags.add("skip", "REGEXP", "leave out those that match", test_.skip);
    flags.add("bench", "REGEXP", "run the benchmarks that match", test_.bench);
    flags.add("benchtime", "DURATION|Nx", "how long or how often each benchmark runs (1s)", test_.bench_time);
    flags.add_switch("benchmem", "report each benchmark's allocations", test_.bench_memory);
    flags.add_switch("v", "list each test as it runs", test_.verbose);
    flags.add_switch("short", "tell long tests to save time", test_.is_short);
    flags.add_switch("failfast", "start no test after one has failed", test_.fail_fast);
    flags.add("count", "N", "run each test and benchmark this often", [this](const std::string& text) {
      if (llvm::StringRef(text).getAsInteger(10, test_.count) || test_.count < 1) {
        throw Error("-count needs a positive number, not \"" + text + "\"");
      }
    });
    flags.add("timeout", "DURATION", "give up on a package after this much real time (10m; 0 for never)",
              timeout_);
    flags.add_switch("c", "write the test program to the file that -o names, and do not run it", only_build_);
    flags.add("o", "FILE", "keep the test program, as .elf, .uf2, .hex or .bin", output_);
  }

  int run(const Arguments& operands) {
    options_ = build_flags_.options(operands);
    options_.test = test_;
    if (const sim::Time limit = sim::parse_duration(timeout_); limit != 0) {
      process_.time_limit = std::chrono::nanoseconds(limit / sim::nanosecond);
    }
    // As in Go, a list of packages shows no more of those that pass than one line each.
    process_.share_console = operands.empty() || test_.verbose || !test_.bench.empty();
    process_.share_errors = true;
    if (only_build_ && output_.empty()) throw Error("-c needs -o, to name the file");
    if (output_.empty()) {
      Flags none("test", "", "");
      RunFlags(none).prepare(options_);
    } else {
      build::check_output_path(output_);
    }

    const std::vector<Arguments> packages = expand(operands);
    if (!output_.empty() && packages.size() > 1) throw Error("-o takes the tests of one package");
    bool passed = true;
    for (const Arguments& package : packages) passed = test_package(package) && passed;
    if (!passed && !operands.empty()) say("FAIL\n");
    return passed ? 0 : 1;
  }

 private:
  static void say(const std::string& text) { (llvm::outs() << text).flush(); }

  // Each element is one package's name, or its files.
  std::vector<Arguments> expand(const Arguments& operands) const {
    if (std::ranges::all_of(operands, [](const std::string& name) { return name.ends_with(".go"); })) {
      return {operands};
    }
    std::vector<Arguments> packages;
    for (const std::string& operand : operands) {
      for (const std::string& name : load::expand_pattern(build::load_config(options_), operand)) {
        packages.push_back({name});
      }
    }
    return packages;
  }

  bool test_package(const Arguments& inputs) {
    options_.inputs = inputs;
    std::string path = inputs.empty() ? "." : inputs.front();
    std::string elf;
    try {
      const load::TestedPackage package = load::find_tested_package(build::load_config(options_), inputs);
      path = package.path;
      if (!package.has_test_files) {
        say("?   \t" + path + "\t[no test files]\n");
        return true;
      }
      elf = build::build_program(options_);
    } catch (const Error& error) {
      const bool is_worded = dynamic_cast<const build::SourceErrors*>(&error) != nullptr;
      llvm::errs() << "# " << path << "\n"
                   << (is_worded ? "" : "error: ") << error.what() << (is_worded ? "" : "\n");
      say("FAIL\t" + path + " [build failed]\n");
      return false;
    }
    if (!output_.empty()) write_file(output_, build::encode_output(elf, options_.target, output_));
    return only_build_ || execute(path, elf);
  }

  // In a process of its own, so that emulators and the simulator are captured and stopped in the same way.
  bool execute(const std::string& path, const std::string& elf) const {
    llvm::SmallString<128> image;
    if (const std::error_code failure = llvm::sys::fs::createTemporaryFile("vole-test", "elf", image)) {
      throw Error("cannot make a temporary file: " + failure.message());
    }
    const llvm::FileRemover remover(image);
    write_file(std::string(image), elf);

    const auto start = std::chrono::steady_clock::now();
    const ProcessResult result = run_process({llvm::sys::fs::getMainExecutable(nullptr, nullptr), "run",
                                              "-target=" + build_flags_.target(), std::string(image)},
                                             process_);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    const bool passed = result.status == 0 && !result.timed_out;
    if (!passed) say(result.output);
    if (result.timed_out) say("*** Test killed: ran longer than " + timeout_ + ".\n");
    say(llvm::formatv("{0}\t{1}\t{2:f3}s\n", passed ? "ok  " : "FAIL", path, elapsed.count()));
    return passed;
  }

  BuildFlags build_flags_;
  load::TestOptions test_;
  std::string timeout_ = "10m";
  std::string output_;
  bool only_build_ = false;
  build::Options options_;
  ProcessOptions process_;
};

}  // namespace

int test_command(Flags& flags, const Arguments& arguments) {
  TestRun run(flags);
  return run.run(flags.parse(arguments));
}

}  // namespace vole::cli
