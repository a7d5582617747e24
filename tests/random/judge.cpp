#include "judge.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

#include "fill.h"
#include "load/goroot.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vole::random {
namespace {

std::string output_of(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw Error(command[0] + " failed: " + result.errors);
  return llvm::StringRef(result.output).trim().str();
}

std::string ending_of(const ProcessResult& result) {
  if (result.timed_out) return "ran out of time";
  return fill("ended with status $1\n$2", {std::to_string(result.status), result.errors.substr(0, 1000)});
}

Finding compare(llvm::StringRef wanted, const ProcessResult& result, Verdict if_different) {
  const bool has_failed = result.status != 0 || result.timed_out;
  if (!has_failed && wanted == result.output) return {};
  llvm::StringRef got = result.output;
  uint64_t right_lines = 0;
  for (; !wanted.empty() && wanted.split('\n').first == got.split('\n').first; ++right_lines) {
    wanted = wanted.split('\n').second;
    got = got.split('\n').second;
  }
  return {if_different,
          fill("Go printed \"$1\", and Vole \"$2\"$3",
               {wanted.split('\n').first.str(), got.split('\n').first.str(),
                has_failed ? "; it " + ending_of(result) : ""}),
          right_lines};
}

}  // namespace

// The compiler and the linker are run directly, since `go build` would fill its cache with every program.
Judge::Judge(Settings settings) : settings_(std::move(settings)) {
  find_program(settings_.vole);
  const std::string go = load::find_upstream_goroot() + "/bin/go";
  go_tools_ = output_of({go, "env", "GOTOOLDIR"});
  go_packages_ =
      output_of({go, "list", "-export", "-deps", "-f",
                 "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}", "reflect", "runtime"});
}

// Go's optimiser is off. That is quicker, and with it Go 1.26 refuses some valid conversions between tags.
ProcessResult Judge::run_with_go(const std::string& folder) const {
  const std::string packages = folder + "/importcfg";
  const std::string object = folder + "/main.o";
  const std::string program = folder + "/main";
  write_file(packages, go_packages_);
  ProcessResult result;
  for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
           {go_tools_ + "/compile", "-N", "-l", "-dwarf=false", "-p=main", "-importcfg", packages, "-o",
            object, folder + "/main.go"},
           {go_tools_ + "/link", "-s", "-w", "-importcfg", packages, "-o", program, object},
           {program}}) {
    result = run_process(command, {.time_limit = settings_.time_limit});
    if (result.status != 0 || result.timed_out) break;
  }
  return result;
}

std::vector<std::string> Judge::vole_command(const std::string& path, const std::vector<std::string>& flags,
                                             bool without_passes) const {
  std::vector<std::string> command{settings_.vole, "run"};
  append(command, flags);
  append(command, {path, LOCK_FLASH});
  // With LLVM's optimiser off too, this build is quick, and a fault in it is one of lowering or the runtime.
  if (without_passes) append(command, {"-opt=0", "-disable-pass=all"});
  return command;
}

Finding Judge::judge(const std::string& source, const std::vector<std::string>& flags) const {
  llvm::SmallString<128> made;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("vole-random", made))
    throw Error("cannot make a temporary folder: " + error.message());
  const std::string folder(made);
  const llvm::scope_exit remove([&] { std::filesystem::remove_all(folder); });
  write_file(folder + "/main.go", source);

  // Go's println writes to standard error.
  const ProcessResult go = run_with_go(folder);
  if (go.status != 0 || go.timed_out || go.errors.empty())
    return {Verdict::invalid, fill("Go $1$2", {ending_of(go), go.output.substr(0, 1000)})};

  const auto run_with_vole = [&](bool without_passes) {
    std::vector<std::string> command = vole_command(folder + "/main.go", flags, without_passes);
    command.emplace_back("-no-debug");
    return run_process(command, {.time_limit = settings_.time_limit});
  };
  Finding finding = compare(go.errors, run_with_vole(false), Verdict::wrong);
  if (finding.verdict != Verdict::agrees || settings_.skips_passes_off) return finding;
  return compare(go.errors, run_with_vole(true), Verdict::wrong_without_passes);
}

}  // namespace vole::random
