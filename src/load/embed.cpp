#include "load/embed.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <set>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "syntax/literals.h"

namespace vole::load {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

// Words, or Go strings for names with spaces.
std::vector<std::string> patterns_in(StringRef text) {
  std::vector<std::string> patterns;
  while (!(text = text.ltrim()).empty()) {
    const char quote = text.front();
    if (quote != '"' && quote != '`') {
      const auto [word, rest] = llvm::getToken(text);
      patterns.push_back(word.str());
      text = rest;
      continue;
    }
    const size_t closing = text.find(quote, 1);
    if (closing == StringRef::npos) throw Error("invalid quoted string in go:embed directive");
    patterns.push_back(text.slice(1, closing).str());
    text = text.drop_front(closing + 1);
  }
  if (patterns.empty()) throw Error("go:embed needs at least one pattern");
  return patterns;
}

// Gathers the names of the files that patterns match in a package's folder.
class Matcher {
 public:
  explicit Matcher(std::string folder) : folder_(std::move(folder)) {}

  void add(const std::string& written) {
    StringRef pattern = written;
    with_hidden_ = pattern.consume_front("all:");
    for (const StringRef part : llvm::split(pattern, '/')) {
      if (part.empty() || part == "." || part == "..")
        throw Error("pattern " + written + ": invalid pattern syntax");
    }
    if (!match("", pattern)) throw Error("pattern " + written + ": no matching files found");
  }

  const std::set<std::string>& names() const { return names_; }

 private:
  // `prefix` is empty or ends in a slash. Links are not followed, and other modules are not entered.
  template <class Visit>
  bool any_entry(const std::string& prefix, Visit visit) {
    const std::string folder = folder_ + "/" + prefix;
    if (!prefix.empty() && is_file(folder + "go.mod")) return false;
    bool any = false;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure, false); entry != fs::directory_iterator() && !failure;
         entry.increment(failure)) {
      const std::string name = file_name(entry->path());
      const fs::file_type type = fs::get_file_type(entry->path(), false);
      if (name == ".git" || name == ".hg" || name == ".svn" || name == ".bzr") continue;
      if (type != fs::file_type::regular_file && type != fs::file_type::directory_file) continue;
      any = visit(name, type == fs::file_type::directory_file) || any;
    }
    return any;
  }

  bool match(const std::string& prefix, StringRef pattern) {
    const std::pair<StringRef, StringRef> parts = pattern.split('/');
    return any_entry(prefix, [&](const std::string& name, bool is_directory) {
      if (fnmatch(parts.first.str().c_str(), name.c_str(), 0) != 0) return false;
      if (parts.second.empty()) return take(prefix + name, is_directory);
      return is_directory && match(prefix + name + "/", parts.second);
    });
  }

  bool take(const std::string& path, bool is_directory) {
    if (!is_directory) {
      names_.insert(path);
      return true;
    }
    return any_entry(path + "/", [&](const std::string& name, bool is_inner_directory) {
      return (with_hidden_ || (name[0] != '.' && name[0] != '_')) &&
             take(path + "/" + name, is_inner_directory);
    });
  }

  std::string folder_;
  bool with_hidden_ = false;
  std::set<std::string> names_;
};

void check_declaration(const syntax::File& file, const syntax::VarDecl& variable) {
  const auto is_embed = [](const syntax::ImportDecl* import) {
    return syntax::string_value(import->path->text) == "embed";
  };
  if (llvm::none_of(file.imports, is_embed))
    throw Error("go:embed is only allowed in files that import \"embed\"");
  if (variable.names.size() != 1) throw Error("go:embed cannot apply to multiple variables");
  if (!variable.values.empty()) throw Error("go:embed cannot apply to a variable with an initializer");
  if (file.language_version < 16) throw Error("go:embed requires go1.16 or later");
}

std::vector<EmbeddedFile> read_all(const std::string& folder, const std::set<std::string>& names) {
  std::vector<EmbeddedFile> files;
  uint64_t total = 0;
  for (const std::string& name : names) {
    const std::string path = (folder + "/").append(name);
    if (uint64_t size = 0; !fs::file_size(path, size)) total += size;
    if (total > max_embedded_bytes) {
      throw Error("the embedded files are larger than " + std::to_string(max_embedded_bytes >> 20) + " MiB");
    }
    files.push_back({name, read_file(path)});
  }
  return files;
}

void embed_into(const syntax::VarDecl& variable, const syntax::File& file, Package& package,
                Diagnostics& diagnostics) {
  Matcher matcher(package.folder);
  Position directive;
  try {
    for (const syntax::Pragma& pragma : variable.pragmas) {
      const auto [verb, patterns] = llvm::getToken(pragma.text);
      if (verb != "go:embed") continue;
      directive = pragma.position;
      check_declaration(file, variable);
      for (const std::string& pattern : patterns_in(patterns)) matcher.add(pattern);
    }
    if (directive) package.embeds[&variable] = read_all(package.folder, matcher.names());
  } catch (const Error& error) {
    diagnostics.error(directive, "embed", error.what());
  }
}

}  // namespace

void read_embedded_files(Package& package, Diagnostics& diagnostics) {
  for (const auto& file : package.files) {
    for (const syntax::Decl* declaration : file->declarations) {
      const auto* variable = declaration->as<syntax::VarDecl>();
      if (variable != nullptr && !variable->pragmas.empty())
        embed_into(*variable, *file, package, diagnostics);
    }
  }
}

}  // namespace vole::load
