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

// A stack is as large as its bound. The target says where there is none, where -stack-size is given, and
// where start-up calls a ROM, whose depth is unknown.
Strings stack_flags(const Options& options, const codegen::StackBounds& stacks) {
  uint32_t size = options.target.stack_size.value_or(0);
  // The top of the main stack that goroutines leave to main, so that its frames need not be copied.
  uint32_t main_part = size / 256 * 16;
  std::optional<uint32_t> goroutines = stacks.goroutines ? stacks.goroutines->bytes : 0;
  if (!options.stack_size_given && !options.rom && stacks.main.bytes && goroutines) {
    main_part = stacks.goroutines ? std::min(*stacks.main.bytes, 512U) : 0;
    size = std::max(*stacks.main.bytes, main_part + *goroutines);
  }
  uint32_t thread = goroutines.value_or(std::min(options.target.stack_size.value_or(0), 64U << 10));
  // Handlers may nest, so their bound only ever adds to the target's size.
  uint32_t interrupts = options.target.interrupt_stack_size.value_or(0);
  interrupts = std::max(interrupts, stacks.handlers.bytes.value_or(0));
  return {"--defsym=vole_stack_size=" + std::to_string(size),
          "--defsym=vole_main_frames_size=" + std::to_string(main_part),
          "--defsym=vole_thread_stack_size=" + std::to_string(thread),
          "--defsym=vole_interrupt_stack_size=" + std::to_string(interrupts)};
}

Strings layout_flags(const Options& options, const codegen::StackBounds& stacks) {
  const target::Target& target = options.target;
  Strings flags = stack_flags(options, stacks);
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
  if (std::string overflow = describe_overflow(messages, target); !overflow.empty()) throw Error(overflow);
  throw SourceErrors(messages.empty() ? "error: the linker stopped without a message\n" : messages);
}

std::string link(const Options& options, const codegen::StackBounds& stacks,
                 const std::vector<ObjectFile>& objects, const std::vector<ObjectFile>& libraries) {
  // LLD would drop a section that only its __start_ and __stop_ symbols lead to.
  const Strings common = {"--gc-sections", "--nmagic", "-z", "nostart-stop-gc"};
  std::string script;
  const auto link_with = [&](Strings flags) {
    const MemoryFile second_script(script);
    flags.insert(flags.begin(), common.begin(), common.end());
    const auto first_script = std::ranges::find(flags, "-T");
    flags.insert(first_script + 2, {"-T", second_script.path()});
    return run_linker(options.target, flags, objects, libraries);
  };
  Strings flags = layout_flags(options, stacks);
  if (options.rom) flags.emplace_back("--defsym=vole_stack_guard_log2=0");  // Until the layout is known.

  // A trial leaves its errors for the real link to report.
  Strings trial_flags = flags;
  append(trial_flags, {"--noinhibit-exec", "--strip-debug", "--emit-relocs", "--orphan-handling=warn"});
  Linked trial = link_with(trial_flags);
  script = place_orphans(trial);
  if (!script.empty()) trial = link_with(trial_flags);
  script += make_room_for_own_sections(trial.file);

  flags.emplace_back("-O2");
  if (options.rom) {
    const LinkerFlags more = flags_to_avoid(*options.rom, link_with(flags).file);
    flags.insert(std::ranges::find(flags, "-T"), more.before_script.begin(), more.before_script.end());
    append(flags, more.after_script);
  }
  Linked linked = link_with(flags);
  llvm::errs() << linked.warnings;
  if (options.rom) linked.file = finish_with_rom(*options.rom, std::move(linked.file));
  check_layout(linked.file, objects, libraries);
  return std::move(linked.file);
}

}  // namespace vole::build
