#include "cli/build_flags.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "rom/use.h"
#include "support/text.h"

namespace vole::cli {
namespace {

using codegen::Optimization;

void note_no_effect(const std::string& flag, const char* why) {
  llvm::errs() << "note: " << flag << " has no effect: " << why << "\n";
}

void read_ldflags(const std::string& text, std::map<std::string, std::string>& values) {
  Arguments words = split_command(text);
  for (auto next = words.begin(); next != words.end();) {
    llvm::StringRef word = *next++;
    if (word == "-s" || word == "-w") continue;
    if (word == "-X" && next != words.end()) {
      word = *next++;
    } else if (!word.consume_front("-X=")) {
      throw Error("-ldflags takes -X package.Name=value, not " + word.str());
    }
    auto [name, value] = word.split('=');
    if (!word.contains('=') || !name.contains('.'))
      throw Error("-X needs package.Name=value, not " + word.str());
    values[name.str()] = value;
  }
}

void disable_passes(const std::string& list, ir::Optimizations& optimizations) {
  const auto& names = ir::optimization_names;
  for (const llvm::StringRef given : llvm::split(list, ',')) {
    const std::string name = given.trim().lower();
    if (const auto* found = std::ranges::find(names, name); found != names.end()) {
      optimizations.disable(static_cast<ir::Optimization>(found - names.begin()));
    } else if (name == "all") {
      optimizations.disable_all();
    } else {
      throw Error("-disable-pass takes all, " + llvm::join(names, ", ") + ", not \"" + given.str() + "\"");
    }
  }
}

void add_flags_without_effect(Flags& flags) {
  struct Unused {
    const char* name;
    const char* placeholder;  // Empty for a switch.
    const char* why;
  };
  for (Unused unused :
       {Unused{"scheduler", "VALUE", "the scheduler is linked when a program starts goroutines"},
        Unused{"interp-timeout", "VALUE", "initialisers that take long run at start-up"},
        Unused{"p", "VALUE", "builds use every core"},
        Unused{"nobounds", "", "bounds are checked except in functions marked //go:nobounds"},
        Unused{"work", "", "a build has no temporary folder; -dump-passes shows its stages"},
        Unused{"x", "", "-compile-commands lists the commands that a build runs"}}) {
    flags.add(unused.name, unused.placeholder, "accepted for TinyGo's sake",
              [unused](const std::string& /*value*/) {
                note_no_effect(std::string("-") + unused.name, unused.why);
              });
  }
}

}  // namespace

CodeFlags::CodeFlags(Flags& flags) {
  flags.add("target", "NAME|FILE.json", "the board or chip; `vole targets` lists them", target_);
  flags.add_choice("opt", {"0", "1", "2", "s", "z"}, "optimise for speed (2) or size (s, and z by default)",
                   optimization_);
  flags.add_choice("panic", {"print", "trap"}, "what an unrecovered panic does", panic_);
  flags.add("tags", "LIST", "more build tags, apart by commas or spaces", [this](const std::string& list) {
    llvm::SmallVector<llvm::StringRef> tags;
    llvm::SplitString(list, tags, ", ");
    tags_.insert(tags_.end(), tags.begin(), tags.end());
  });
  flags.add("D", "NAME[=VALUE]", "define a macro in all C and C++, the kernel included",
            [this](const std::string& define) { defines_.push_back(define); });
  flags.add("cflags", "FLAGS", "more flags for the program's own C and C++",
            [this](const std::string& text) { append(cflags_, split_command(text)); });
}

void CodeFlags::apply(const Arguments& operands, TargetLoader load, build::Options& options) const {
  if (target_.empty()) throw Error("choose a target with -target; `vole targets` lists them");
  options.target = load(target_);
  options.inputs = operands;
  options.optimization = llvm::StringSwitch<Optimization>(optimization_)
                             .Case("0", Optimization::none)
                             .Case("1", Optimization::light)
                             .Case("2", Optimization::speed)
                             .Case("s", Optimization::size)
                             .Default(Optimization::smallest);
  options.panic_traps = panic_ == "trap";
  options.tags = tags_;
  options.defines = defines_;
  options.cflags = cflags_;
}

BuildFlags::BuildFlags(Flags& flags) : code_(flags) {
  flags.add_choice("serial", {"none", "uart", "usb"}, "where the console goes", serial_);
  flags.add_choice("gc", {"always", "conservative", "precise", "leaking", "none"},
                   "`always` collects at every allocation, to find bugs", collector_);
  flags.add_switch("no-debug", "leave out debug information", no_debug_);
  flags.add("dump-passes", "FOLDER", "write one numbered file for each stage of the compiler",
            options_.dump_folder);
  flags.add("disable-pass", "NAME,...", "turn off these optimisations of Vole's own, or `all` of them",
            [this](const std::string& list) { disable_passes(list, options_.optimizations); });
  flags.add("print-allocs", "PATTERN", "say why the functions that match allocate on the heap",
            options_.print_allocs);
  flags.add_switch("print-stacks", "give each stack's deepest chain of calls, or what prevents a bound",
                   options_.print_stacks);
  flags.add("compile-commands", "FILE", "write a compile_commands.json for C and C++",
            options_.compile_commands);
  flags.add("ldflags", "'-X package.Name=value'", "set string variables",
            [this](const std::string& text) { read_ldflags(text, options_.string_values); });
  flags.add("stack-size", "SIZE", "the main stack, which its goroutines share, such as 16kb",
            [this](const std::string& text) {
              stack_size_ = parse_byte_size(text);
              if (stack_size_.value_or(0) == 0)
                throw Error("-stack-size needs a size such as 8kb, not \"" + text + "\"");
            });
  flags.add("llvm-features", "+NAME,-NAME", "features of the CPU, after the target's", features_);
  flags.add("rom", "FOLDER", "call the library that `vole rom` put there", rom_);
  flags.add_choice("rom-calls", {"table", "direct"}, "direct calls cost nothing, but fit only that very ROM",
                   rom_calls_);
  flags.add_switch("rom-in-ram", "carry the library along and copy it to RAM, to test it", rom_in_ram_);
  add_flags_without_effect(flags);
}

build::Options BuildFlags::options(const Arguments& operands) const {
  build::Options options = options_;
  code_.apply(operands, target::load_target, options);
  if (!serial_.empty()) options.target.serial = serial_;
  if (!features_.empty()) options.target.features += (options.target.features.empty() ? "" : ",") + features_;
  if (stack_size_) options.target.stack_size = stack_size_;
  options.stack_size_given = stack_size_.has_value();
  options.debug_info = !no_debug_;
  options.collect_always = collector_ == "always";
  if (!collector_.empty() && !options.collect_always) {
    note_no_effect("-gc=" + collector_, "there is one collector, linked when a program allocates");
  }
  if (!rom_.empty()) {
    options.rom = rom::use_rom(options.target, {rom_, rom_calls_ == "direct", rom_in_ram_});
  } else if (rom_in_ram_ || !rom_calls_.empty()) {
    throw Error("-rom-calls and -rom-in-ram need -rom");
  }
  return options;
}

}  // namespace vole::cli
