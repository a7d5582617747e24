#include "target/target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <variant>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::target {
namespace {

using Json = nlohmann::json;
using List = std::vector<std::string>;

constexpr size_t max_file_size = 1 << 20;
constexpr size_t max_inheritance_depth = 32;

struct Path {
  std::string Target::* member;
};
struct Paths {
  List Target::* member;
};
struct Ignored {};

struct Key {
  std::string_view name;
  std::variant<std::string Target::*, List Target::*, std::optional<uint32_t> Target::*, bool Target::*, Path,
               Paths, Ignored>
      place;
};

constexpr auto keys = std::to_array<Key>({
    {"inherits", Ignored{}},
    {"llvm-target", &Target::llvm_target},
    {"cpu", &Target::cpu},
    {"features", &Target::features},
    {"target-abi", &Target::target_abi},
    {"goos", &Target::goos},
    {"goarch", &Target::goarch},
    {"build-tags", &Target::build_tags},
    {"serial", &Target::serial},
    {"cflags", &Target::cflags},
    {"ldflags", &Target::ldflags},
    {"linkerscript", Path{&Target::linker_script}},
    {"extra-files", Paths{&Target::extra_files}},
    {"firmware", Paths{&Target::firmware}},
    {"gnu-triple", &Target::gnu_triple},
    {"multilib", &Target::multilib},
    {"default-stack-size", &Target::stack_size},
    {"interrupt-stack-size", &Target::interrupt_stack_size},
    {"interrupt-count", &Target::interrupt_count},
    {"cores", &Target::cores},
    {"register-table", Path{&Target::register_table}},
    {"device-package", &Target::device_package},
    {"binary-format", &Target::binary_format},
    {"uf2-family-id", &Target::uf2_family},
    {"flash-address", &Target::flash_address},
    {"bl602-boot-header", &Target::bl602_boot_header},
    {"rp2040-boot-patch", &Target::rp2040_boot_patch},
    {"emulator", &Target::emulator},
    {"simulator", &Target::simulator},
    {"flash-method", &Target::flash_method},
    {"flash-command", &Target::flash_command},
    {"flash-1200-bps-reset", &Target::flash_1200_bps_reset},
    {"msd-volume-name", &Target::msd_volume_names},
    {"msd-firmware-name", &Target::msd_firmware_name},
    {"serial-port", &Target::serial_ports},
    {"openocd-interface", &Target::openocd_interface},
    {"openocd-transport", &Target::openocd_transport},
    {"openocd-target", &Target::openocd_target},
    {"openocd-commands", &Target::openocd_commands},
    {"openocd-verify", &Target::openocd_verify},
    {"gdb", &Target::gdb},
    // TinyGo's choices between parts of which Vole has one.
    {"automatic-stack-size", Ignored{}},
    {"gc", Ignored{}},
    {"jlink-device", Ignored{}},
    {"libc", Ignored{}},
    {"linker", Ignored{}},
    {"rtlib", Ignored{}},
    {"scheduler", Ignored{}},
});

bool is_path(llvm::StringRef name) { return name.ends_with_insensitive(".json"); }

std::string own_file(const std::string& name) { return data_path("targets/" + name + ".json"); }

Json parse_file(const std::string& path) {
  std::string text = read_file(path);
  if (text.size() > max_file_size) throw Error(path + ": a target file may have 1 MiB at most");
  try {
    Json json = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    if (!json.is_object()) throw Error(path + ": a target must be a JSON object");
    return json;
  } catch (const Json::exception& failure) {
    throw Error(path + ": " + llvm::StringRef(failure.what()).split("] ").second.str());
  }
}

// Stores one key's value. Lists grow, and anything else replaces what was inherited.
class Setter {
 public:
  Setter(Target& target, const std::string& file, const std::string& key, const Json& value)
      : target_(target), file_(file), key_(key), value_(value) {}

  void operator()(Ignored /*unused*/) const {}
  void operator()(List Target::* member) const { append(target_.*member, list()); }
  void operator()(Path path) const { target_.*path.member = locate(text()); }

  void operator()(std::string Target::* member) const {
    // TinyGo has had the emulator's command as a list, and writes this one flag as a string.
    if (key_ == "emulator" && value_.is_array()) {
      target_.*member = "\"" + llvm::join(list(), "\" \"") + "\"";
    } else {
      target_.*member = key_ == "flash-1200-bps-reset" && value_.is_boolean() ? value_.dump() : text();
    }
  }

  void operator()(Paths paths) const {
    for (const std::string& path : list()) (target_.*paths.member).push_back(locate(path));
  }

  void operator()(bool Target::* member) const {
    if (!value_.is_boolean()) fail("must be true or false");
    target_.*member = value_.get<bool>();
  }

  void operator()(std::optional<uint32_t> Target::* member) const {
    if (value_.is_number() || value_.is_string()) {
      target_.*member = parse_byte_size(value_.is_string() ? text() : value_.dump());
      if (target_.*member) return;
    }
    fail("must be a whole number that fits 32 bits");
  }

  List list() const {
    if (value_.is_string()) return {text()};
    if (!value_.is_array() || !std::ranges::all_of(value_, &Json::is_string))
      fail("must be a list of strings");
    return value_.get<List>();
  }

 private:
  [[noreturn]] void fail(const std::string& why) const { throw Error(file_ + ": \"" + key_ + "\" " + why); }

  std::string text() const {
    if (!value_.is_string()) fail("must be a string");
    return value_.get<std::string>();
  }

  std::string locate(const std::string& path) const {
    for (const std::string& candidate : {parent_folder(file_) + "/" + path, data_path(path), path}) {
      if (is_file(candidate) || is_folder(candidate)) return absolute_path(candidate);
    }
    fail("names " + path + ", which does not exist");
  }

  Target& target_;
  const std::string& file_;
  const std::string& key_;
  const Json& value_;
};

class Loader {
 public:
  Target load(const std::string& name) {
    target_.name = is_path(name) ? llvm::sys::path::stem(name).str() : name;
    apply(name, "");
    return std::move(target_);
  }

 private:
  static std::string find_file(const std::string& name, const std::string& heir) {
    if (!is_path(name)) {
      if (is_file(own_file(name))) return own_file(name);
      std::string hint = suggestion(name, target_names());
      throw Error((heir.empty() ? "" : heir + ": ") + "unknown target \"" + name + "\"" +
                  (hint.empty() ? "; `vole targets` lists them" : hint));
    }
    std::string beside = parent_folder(heir) + "/" + name;
    return absolute_path(!heir.empty() && is_file(beside) ? beside : name);
  }

  void check_chain(const std::string& file) const {
    if (auto first = std::ranges::find(chain_, file); first != chain_.end()) {
      std::string cycle;
      for (; first != chain_.end(); ++first) cycle += file_name(*first) + " -> ";
      throw Error("targets inherit from each other in a cycle: " + cycle + file_name(file));
    }
    if (chain_.size() == max_inheritance_depth) throw Error(file + ": targets inherit more than 32 deep");
  }

  void apply(const std::string& name, const std::string& heir) {
    std::string file = find_file(name, heir);
    check_chain(file);
    if (!applied_.insert(file).second) return;
    if (is_path(name)) target_.folders.push_back(parent_folder(file));

    Json json = parse_file(file);
    if (std::string key = "inherits"; json.contains(key)) {
      chain_.push_back(file);
      for (const std::string& parent : Setter(target_, file, key, json[key]).list()) apply(parent, file);
      chain_.pop_back();
    }
    for (auto item = json.begin(); item != json.end(); ++item) {
      std::visit(Setter(target_, file, item.key(), item.value()), find_key(item.key(), file).place);
    }
  }

  static const Key& find_key(const std::string& name, const std::string& file) {
    List names;
    for (const Key& key : keys) {
      if (key.name == name) return key;
      names.emplace_back(key.name);
    }
    throw Error(file + ": unknown key \"" + name + "\"" + suggestion(name, names));
  }

  Target target_;
  List chain_;
  std::set<std::string> applied_;
};

}  // namespace

Target load_cpu(const std::string& name_or_path) {
  Target target = Loader().load(name_or_path);
  if (target.llvm_target.empty() || (target.gnu_triple.empty() && !target.linker_script.empty())) {
    throw Error("target " + target.name + " names no CPU: inherit from one, such as \"cortex-m0plus\"");
  }
  return target;
}

Target load_target(const std::string& name_or_path) {
  Target target = load_cpu(name_or_path);
  if (target.linker_script.empty()) {
    throw Error("target " + target.name +
                " has no \"linkerscript\": choose a board, or inherit from this target");
  }
  return target;
}

std::vector<std::string> target_names() {
  List names;
  for (const std::string& path : files_in(data_path("targets"))) {
    if (extension(path) != ".json") continue;
    Target target = Loader().load(path);
    if (!target.linker_script.empty()) names.push_back(target.name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace vole::target
