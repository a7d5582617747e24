#include "build/link.h"

#include <fcntl.h>
#include <lld/Common/Driver.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>
#include <future>

#include "build/sections.h"
#include "build/stacks.h"
#include "build/toolchain.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

LLD_HAS_DRIVER(elf)

namespace vole::build {
namespace {

// A path for LLD to write to. It would replace a file in memory, and map one on disk, so that a full disk
// became a signal. To a pipe it can only write.
class PipedOutput {
 public:
  PipedOutput() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + llvm::sys::StrError());
    content_ = std::async(std::launch::async, [end = ends_[0]] {
      llvm::SmallString<0> bytes;
      llvm::cantFail(llvm::sys::fs::readNativeFileToEOF(end, bytes));
      close(end);
      return std::string(bytes);
    });
  }
  PipedOutput(const PipedOutput&) = delete;
  PipedOutput& operator=(const PipedOutput&) = delete;
  ~PipedOutput() {
    if (content_.valid()) close(ends_[1]);
  }

  std::string path() const { return "/proc/self/fd/" + std::to_string(ends_[1]); }
  std::string take() {
    close(ends_[1]);
    return content_.get();
  }

 private:
  std::array<int, 2> ends_ = {};
  std::future<std::string> content_;
};

// In this process, since starting another that loads LLVM takes longer than a small link.
ProcessResult run_lld(Strings command) {
  PipedOutput output;
  append(command, {"-o", output.path()});
  std::vector<const char*> arguments;
  for (const std::string& argument : command) arguments.push_back(argument.c_str());
  ProcessResult result;
  llvm::raw_string_ostream errors(result.errors);
  result.status = lld::lldMain(arguments, errors, errors, {{lld::Gnu, &lld::elf::link}}).retCode;
  result.output = output.take();
  return result;
}

struct TooLarge : Error {
  TooLarge(const std::string& text, std::string messages) : Error(text), messages(std::move(messages)) {}

  std::string messages;  // The linker's.
};

// LLD complains once for each section that does not fit, and the last one is furthest over.
std::string describe_overflow(llvm::StringRef messages, const target::Target& target) {
  llvm::Regex pattern("will not fit in region '([^']*)': overflowed by ([0-9]+) bytes");
  std::map<std::string, uint64_t> excess;
  for (llvm::StringRef line : llvm::split(messages, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!pattern.match(line, &parts)) continue;
    uint64_t& bytes = excess[parts[1] == "FLASH_TEXT" ? "flash" : parts[1].str()];
    bytes = std::max<uint64_t>(bytes, std::stoull(parts[2].str()));
  }
  if (excess.empty()) return {};
  Strings amounts;
  for (const auto& [region, bytes] : excess)
    amounts.push_back(std::to_string(bytes) + " bytes more " + region);
  return "the program is too large: it needs " + llvm::join(amounts, " and ") + " than " + target.name +
         " has";
}

Strings layout_flags(const Options& options) {
  const target::Target& target = options.target;
  Strings flags;
  for (const std::string& folder : target.folders) append(flags, {"-L", folder});
  append(flags, {"-L", parent_folder(target.linker_script), "-L", data_root(), "-T", target.linker_script});
  if (!options.debug_info) flags.emplace_back("--strip-debug");
  // Dropped code would be described as lying at address 0, where ARM chips have real code.
  if (!target.llvm_target.starts_with("riscv")) {
    for (const std::string section : {"addr", "aranges", "frame", "info", "line", "loclists", "rnglists"})
      append(flags, {"-z", "dead-reloc-in-nonalloc=.debug_" + section + "=0xffffffff"});
  }
  for (const std::string& flag : target.ldflags) flags.push_back(replace_all(flag, "{root}", data_root()));
  return flags;
}

}  // namespace

Linked run_linker(const target::Target& target, const Strings& flags, const std::vector<ObjectFile>& objects,
                  const std::vector<ObjectFile>& libraries, bool with_map) {
  Strings command = {"ld.lld", "--threads=1", "--error-limit=0"};
  append(command, flags);
  std::deque<MemoryFile> files;
  Strings names;
  // LLD would take a byte-order mark for a directive.
  if (auto script = std::ranges::find(command, "-T"); script != command.end()) {
    names.push_back(*++script);
    *script = files.emplace_back(without_byte_order_mark(read_file(*script))).path();
  }
  auto add = [&](const std::vector<ObjectFile>& inputs) {
    for (const ObjectFile& input : inputs) {
      command.push_back(files.emplace_back(input.content).path());
      names.push_back(input.name);
    }
  };
  add(objects);
  command.emplace_back("--start-lib");
  add(libraries);
  command.emplace_back("--end-lib");
  append(command, system_libraries(target));
  PipedOutput map;
  if (with_map) command.push_back("-Map=" + map.path());

  ProcessResult result = run_lld(command);
  const auto with_names = [&](std::string text) {
    // Longest first, since descriptor 1 is a prefix of descriptor 12.
    for (size_t index = files.size(); index-- > 0;)
      text = replace_all(text, files[index].path(), names[index]);
    return text;
  };
  std::string messages = replace_all(with_names(result.errors), "ld.lld: ", "");
  if (result.status == 0) return {std::move(result.output), messages, with_names(map.take())};
  if (std::string overflow = describe_overflow(messages, target); !overflow.empty())
    throw TooLarge(overflow, messages);
  throw SourceErrors(messages.empty() ? "error: the linker stopped without a message\n" : messages);
}

// Trial links come first. They show which sections need a place, and how deep the stacks can get.
std::string link(const Options& options, const codegen::StackFacts& facts,
                 const std::vector<ObjectFile>& objects, const std::vector<ObjectFile>& libraries) {
  StackLayout stacks = lay_out_stacks(options, {.main = {.bytes = 0}, .handlers = {.bytes = 0}});
  std::string sections;
  // Until the layout is known.
  LinkerFlags around_rom{.after_script =
                             options.rom ? Strings{"--defsym=vole_stack_guard_log2=0"} : Strings{}};
  const auto link_with = [&](Strings flags) {
    // LLD would drop a section that only its __start_ and __stop_ symbols lead to.
    append(flags, {"-O2", "--gc-sections", "--nmagic", "-z", "nostart-stop-gc"});
    const MemoryFile sections_script(sections);
    const MemoryFile stacks_script(stacks.script);
    for (const Strings& more : {stacks.flags, around_rom.before_script, layout_flags(options),
                                Strings{"-T", sections_script.path()}, around_rom.after_script,
                                Strings{"-T", stacks_script.path()}})
      append(flags, more);
    return run_linker(options.target, flags, objects, libraries);
  };

  // A trial leaves its errors for the real link to report.
  const Strings trial_flags = {"--noinhibit-exec", "--strip-debug", "--emit-relocs",
                               "--orphan-handling=warn"};
  const auto size_stacks = [&](const Linked& trial) {
    const codegen::StackBounds bounds = codegen::bound_stacks(facts, trial.file, options.rom.has_value());
    if (options.print_stacks) llvm::errs() << codegen::describe(bounds);
    stacks = lay_out_stacks(options, bounds);
  };
  const auto first_trial = [&] {
    try {
      return link_with(trial_flags);
    } catch (const TooLarge& failure) {
      sections = set_orphans_aside(failure.messages);
      if (sections.empty()) throw;
      Linked trial = link_with(trial_flags);
      trial.warnings = failure.messages;
      return trial;
    }
  };
  try {
    Linked trial = first_trial();
    sections = place_orphans(trial);
    if (!sections.empty()) trial = link_with(trial_flags);
    sections += make_room_for_own_sections(trial.file);
    size_stacks(trial);
  } catch (const TooLarge&) {
    // The message must count the stacks too. Without a script, the linker knows no limit to memory.
    Strings flags = {"--gc-sections", "--entry=vole_reset", "--undefined=vole_vectors"};
    append(flags, trial_flags);
    size_stacks(run_linker(options.target, flags, objects, libraries));
    link_with({});
    throw;
  }

  if (options.rom) around_rom = flags_to_avoid(*options.rom, link_with({}).file);
  Linked linked = link_with({});
  llvm::errs() << linked.warnings;
  if (options.rom) linked.file = finish_with_rom(*options.rom, std::move(linked.file));
  check_layout(linked.file, objects, libraries);
  return std::move(linked.file);
}

}  // namespace vole::build
