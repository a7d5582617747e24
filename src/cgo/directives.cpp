#include "cgo/directives.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "load/constraints.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::cgo {
namespace {

using llvm::StringRef;

bool is_safe_compiler_flag(StringRef flag) {
  // -W takes no comma, since -Wp, -Wa and -Wl pass anything on.
  static const llvm::Regex safe(
      "^-(O[0-3sgz]?|g[0-3]?|w|W[a-z0-9+=_#-]+|pedantic(-errors)?|ansi|pthread|pipe|-?std=[a-z0-9+:]+|"
      "m(no-)?(thumb|unaligned-access|strict-align|relax)|"
      "f(no-)?(builtin(-[a-z0-9_]+)?|common|strict-aliasing|strict-overflow|wrapv|fast-math|math-errno|"
      "finite-math-only|short-enums|short-wchar|signed-char|unsigned-char|inline|inline-functions|unroll-"
      "loops|"
      "omit-frame-pointer|function-sections|data-sections|freestanding|ms-extensions|gnu89-inline|permissive|"
      "threadsafe-statics|delete-null-pointer-checks|jump-tables|lto)|"
      "fno-(exceptions|rtti|pic|PIC|pie|PIE|stack-protector|asynchronous-unwind-tables|unwind-tables)|"
      "f(visibility|fp-contract|template-depth|constexpr-depth|constexpr-steps)=[a-z0-9]+)$");
  return safe.match(flag);
}

class Reader {
 public:
  Reader(const std::string& folder, const Strings& build_tags) : folder_(folder), tags_(build_tags) {}

  // Throws Error.
  void read(StringRef line) {
    if (const auto [word, rest] = llvm::getToken(line); word == "noescape" || word == "nocallback") {
      const auto [function, extra] = llvm::getToken(rest);
      if (function.empty() || !extra.empty())
        throw Error("#cgo " + word.str() + " takes the name of one function");
      if (word == "noescape") result_.noescape.insert(function.str());
      return;
    }
    const auto [head, values] = line.split(':');
    Strings conditions = split_command(head);
    if (!line.contains(':') || conditions.empty()) throw Error("expected #cgo [CONDITIONS] NAME: FLAGS");
    const std::string verb = conditions.back();
    conditions.pop_back();
    if (!conditions.empty() && !tags_.allows_old_style(llvm::join(conditions, " "))) return;

    Strings words = split_command(values);
    for (std::string& word : words) word = replace_all(word, "${SRCDIR}", folder_);
    if (verb == "LDFLAGS") {
      read_linker_flags(words);
    } else if (verb == "CFLAGS" || verb == "CXXFLAGS" || verb == "CPPFLAGS") {
      const Strings flags = compiler_flags(words);
      if (verb != "CXXFLAGS") append(result_.flags.c, flags);
      if (verb != "CFLAGS") append(result_.flags.cxx, flags);
    } else {
      throw Error("#cgo " + verb + " is not supported; use CFLAGS, CPPFLAGS, CXXFLAGS or LDFLAGS");
    }
  }

  Directives finish() && { return std::move(result_); }

 private:
  // The value of `option`, joined to it or in the next word, if words[at] starts with it.
  static std::optional<std::string> value_of(StringRef option, const Strings& words, size_t& at) {
    StringRef value = words[at];
    if (!value.consume_front(option)) return std::nullopt;
    if (value.empty() && at + 1 < words.size()) value = words[++at];
    // A leading @ names a file of further flags.
    if (value.empty() || value.starts_with('-') || value.starts_with('@')) {
      throw Error("flag " + option.str() + " needs a value that does not start with - or @");
    }
    return value.str();
  }

  std::string in_package(const std::string& path) const {
    return absolute_path(path.starts_with('/') ? path : folder_ + "/" + path);
  }

  bool take_flag_with_value(const Strings& words, size_t& at, Strings& flags) const {
    for (const StringRef option : {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"}) {
      const std::optional<std::string> value = value_of(option, words, at);
      if (!value) continue;
      const bool is_path =
          option != "-D" && option != "-U" && (option != "-include" || is_file(in_package(*value)));
      append(flags, {option.str(), is_path ? in_package(*value) : *value});
      return true;
    }
    return false;
  }

  Strings compiler_flags(const Strings& words) const {
    Strings flags;
    for (size_t at = 0; at < words.size(); ++at) {
      if (take_flag_with_value(words, at, flags)) continue;
      if (!is_safe_compiler_flag(words[at]))
        throw Error("flag " + words[at] + " is not allowed in a #cgo line");
      // Link-time optimisation is the build's decision.
      if (!words[at].ends_with("lto")) flags.push_back(words[at]);
    }
    return flags;
  }

  void read_linker_flags(const Strings& words) {
    Strings names;
    for (size_t at = 0; at < words.size(); ++at) {
      const std::string& word = words[at];
      if (const std::optional<std::string> folder = value_of("-L", words, at)) {
        library_folders_.push_back(in_package(*folder));
      } else if (const std::optional<std::string> name = value_of("-l", words, at)) {
        names.push_back(*name);
      } else if (!word.starts_with('-') && (word.ends_with(".a") || word.ends_with(".o"))) {
        if (!is_file(in_package(word))) throw Error("there is no file " + in_package(word));
        result_.flags.libraries.push_back(in_package(word));
      } else if (word != "-static" && word != "-pthread" && word != "-Wl,--gc-sections") {
        throw Error("flag " + word + " is not allowed in a #cgo line");
      }
    }
    for (const std::string& name : names) add_library(name);
  }

  void add_library(const std::string& name) {
    for (const std::string& folder : library_folders_) {
      const std::string path = folder + "/lib" + name + ".a";
      if (!is_file(path)) continue;
      result_.flags.libraries.push_back(path);
      return;
    }
    // The C runtime is always linked.
    if (llvm::is_contained({"c", "m", "gcc", "c++", "stdc++", "pthread"}, StringRef(name))) return;
    throw Error("cannot find lib" + name + ".a; name its folder with -L, on this line or an earlier one");
  }

  std::string folder_;
  load::BuildTags tags_;
  Strings library_folders_;
  Directives result_;
};

}  // namespace

Directives apply_directives(const std::vector<Directive>& lines, const std::string& folder,
                            const Strings& build_tags, Diagnostics& diagnostics) {
  Reader reader(folder, build_tags);
  for (const Directive& line : lines) {
    try {
      reader.read(line.text);
    } catch (const Error& fault) {
      diagnostics.error(line.position, "cgo-directive", fault.what());
    }
  }
  return std::move(reader).finish();
}

}  // namespace vole::cgo
