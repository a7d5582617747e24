#include "load/library.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

#include "load/test_main.h"
#include "support/files.h"
#include "support/paths.h"
#include "syntax/literals.h"
#include "syntax/walk.h"

namespace vole::load {
namespace {

using namespace syntax;

// The last line that matches decides.
bool is_kept(llvm::StringRef list, const std::string& name) {
  bool kept = false;
  for (llvm::StringRef line : llvm::split(list, '\n')) {
    line = line.split('#').first.trim();
    const bool drops = line.consume_front("!");
    if (fnmatch(line.str().c_str(), name.c_str(), 0) == 0) kept = !drops;
  }
  return kept;
}

std::string_view receiver_type_name(const Expr* type) {
  while (true) {
    type = unparen(type);
    if (const auto* pointer = type->as<Unary>()) {
      type = pointer->operand;
    } else if (const auto* instance = type->as<Index>()) {
      type = instance->operand;
    } else {
      return type->kind == Kind::name ? type->to<Name>().text : "";
    }
  }
}

// Methods are given as "Type.name".
std::vector<std::string> declared_names(const Decl& declaration) {
  if (const auto* type = declaration.as<TypeDecl>()) return {std::string(type->name->text)};
  if (const auto* function = declaration.as<FuncDecl>()) {
    std::string name;
    if (function->receiver != nullptr) name.append(receiver_type_name(function->receiver->type)).append(".");
    return {name.append(function->name->text)};
  }
  std::vector<std::string> names;
  const auto* variable = declaration.as<VarDecl>();
  for (const Name* name : variable != nullptr ? variable->names : declaration.to<ConstDecl>().names) {
    names.emplace_back(name->text);
  }
  return names;
}

void remove_unused_imports(File& file) {
  std::set<std::string_view> qualifiers = {"_", "."};
  for (const Decl* declaration : file.declarations) {
    walk(*declaration, [&](const Node& node) {
      const auto* selector = node.as<Selector>();
      if (selector != nullptr && selector->operand->kind == Kind::name) {
        qualifiers.insert(selector->operand->to<Name>().text);
      }
      return true;
    });
  }
  std::erase_if(file.imports, [&](const ImportDecl* import) {
    if (import->local_name != nullptr) return !qualifiers.contains(import->local_name->text);
    const std::string path = string_value(import->path->text);
    llvm::StringRef unversioned = path;
    unversioned.consume_back("/v2");
    return !qualifiers.contains(file_name(unversioned));
  });
}

// A directive such as "go:linkname local other" goes with the declaration of `local`.
std::string_view linked_name(const Pragma& linkname) {
  return llvm::getToken(llvm::getToken(linkname.text).second).first;
}

}  // namespace

std::vector<std::string> go_files_in(const std::string& folder) {
  std::vector<std::string> files = files_in(folder);
  std::erase_if(files, [](const std::string& path) { return !path.ends_with(".go"); });
  return files;
}

std::optional<LibraryFiles> find_library_package(const Config& config, const std::string& import_path) {
  const std::string top = import_path.substr(0, import_path.find('/'));
  if (top == "cmd" || top.find('.') != std::string::npos) return std::nullopt;

  const std::string overlay = config.overlay + "/" + import_path;
  const std::string upstream = config.upstream_goroot + "/src/" + import_path;
  LibraryFiles files{overlay, go_files_in(overlay), go_files_in(upstream)};
  if (files.upstream.empty() && config.generated_package) {
    if (const std::optional<std::string> generated = config.generated_package(import_path)) {
      files.folder = *generated;
      files.upstream = go_files_in(*generated);
      return files;
    }
  }

  if (const std::string list_path = overlay + "/upstream.txt"; is_file(list_path)) {
    const std::string list = read_file(list_path);
    std::erase_if(files.upstream, [&](const std::string& path) { return !is_kept(list, file_name(path)); });
  } else if (!files.overlay.empty()) {
    files.upstream.clear();
  }
  if (!files.upstream.empty()) files.folder = upstream;
  if (files.overlay.empty() && files.upstream.empty()) return std::nullopt;
  return files;
}

void remove_replaced_declarations(std::span<const std::unique_ptr<File>> overlay,
                                  std::span<const std::unique_ptr<File>> upstream) {
  if (overlay.empty() || upstream.empty()) return;
  std::set<std::string, std::less<>> replaced;
  for (const auto& file : overlay) {
    for (const Decl* declaration : file->declarations) {
      for (std::string& name : declared_names(*declaration)) replaced.insert(std::move(name));
    }
  }
  // An `init` in the overlay replaces all of Go's.
  replaced.erase("_");

  for (const auto& file : upstream) {
    if (is_external_test(*file)) continue;
    const size_t removed = std::erase_if(file->declarations, [&](const Decl* declaration) {
      return std::ranges::all_of(declared_names(*declaration),
                                 [&](const std::string& name) { return replaced.contains(name); });
    });
    if (removed == 0) continue;
    std::erase_if(file->linknames,
                  [&](const Pragma& pragma) { return replaced.contains(linked_name(pragma)); });
    remove_unused_imports(*file);
  }
}

Skips remove_skipped_tests(const Config& config, Package& package) {
  Skips skips;
  const std::string list = read_file(config.overlay + "/skipped_tests.txt");
  for (const llvm::StringRef line : llvm::split(list, '\n')) {
    const auto [names, reason] = line.split(": ");
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(names, words);
    if (words.empty() || words.front() != package.path) continue;
    for (const llvm::StringRef name : llvm::drop_begin(words)) skips[name.str()] = reason.trim();
  }
  for (const auto& file : package.files) {
    const size_t removed = std::erase_if(file->declarations, [&](const Decl* declaration) {
      return declaration->kind == Kind::func_decl && skips.contains(declared_names(*declaration).front());
    });
    if (removed != 0) remove_unused_imports(*file);
  }
  return skips;
}

}  // namespace vole::load
