// How imports are followed, judged and put in order.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "load/embed.h"
#include "load/graph.h"
#include "support/error.h"
#include "syntax/literals.h"

namespace vole::load {
namespace {

// See "Import declarations" in the specification. Empty if the path is well formed.
std::string import_path_fault(const std::string& path) {
  if (path.empty()) return "the import path is empty";
  if (path.starts_with('/')) return "an import path cannot be absolute";
  if (path == "." || path == ".." || path.starts_with("./") || path.starts_with("../")) {
    return "an import path cannot be relative; start it with the module's path";
  }
  constexpr std::string_view forbidden = "!\"#$%&'()*,:;<=>?[\\]^`{|}\x7F";
  const auto is_forbidden = [&](char byte) {
    return static_cast<unsigned char>(byte) <= ' ' || forbidden.find(byte) != std::string_view::npos;
  };
  if (std::ranges::any_of(path, is_forbidden)) return "the import path has an invalid character";
  const auto is_odd = [](llvm::StringRef part) {
    return part.empty() || part == "." || part == ".." || part == "...";
  };
  if (path.starts_with('-') || llvm::any_of(llvm::split(path, '/'), is_odd)) return "malformed import path";
  return "";
}

// For a/b/internal/c this is "a/b/". Empty if the path is not internal.
std::optional<std::string> internal_owner(const std::string& path) {
  const size_t at = ("/" + path + "/").rfind("/internal/");
  if (at == std::string::npos) return std::nullopt;
  return path.substr(0, at);
}

std::string_view name_of(const Package& package) {
  for (const auto& file : package.files) {
    if (file->package_name != nullptr) return file->package_name->text;
  }
  return "";
}

bool imports_c(const Package& package) {
  const auto is_c = [](const syntax::ImportDecl* import) {
    return syntax::string_value(import->path->text) == "C";
  };
  return llvm::any_of(package.files, [&](const auto& file) { return llvm::any_of(file->imports, is_c); });
}

void collect_imported(Package* package, std::set<Package*>& found) {
  if (!found.insert(package).second) return;
  for (const auto& [path, imported] : package->imports) collect_imported(imported, found);
}

}  // namespace

void Graph::check_package_names(Package& package) {
  const std::string expected(name_of(package));
  for (const auto& file : package.files) {
    if (file->package_name == nullptr || file->package_name->text == expected) continue;
    diagnostics_.error(file->package_name->position, "package-name",
                       "found package " + std::string(file->package_name->text) +
                           ", but other files in this folder are in package " + expected);
  }
}

void Graph::refuse(const Import& import, const std::string& message, const std::string& hint) {
  diagnostics_.error(import.declaration->path->position, "import", message, hint);
}

std::vector<Graph::Import> Graph::imports_of(Package& package) {
  std::vector<Import> imports;
  for (const auto& file : package.files) {
    for (const syntax::ImportDecl* declaration : file->imports) {
      const std::string written = syntax::string_value(declaration->path->text);
      Import import{&package, declaration, written, written};
      if (written == "unsafe" || written == "C") continue;
      if (const std::string fault = import_path_fault(written); !fault.empty()) {
        refuse(import, fault);
      } else {
        if (entry_of(package).from_library && written.starts_with("golang.org/"))
          import.path = "vendor/" + written;
        imports.push_back(std::move(import));
      }
    }
  }
  return imports;
}

void Graph::load_imported(const std::vector<Import>& imports) {
  std::vector<std::string> in_modules;
  for (const Import& import : imports) {
    const std::string& path = import.path;
    if (entries_.contains(path) || faults_.contains(path) || llvm::is_contained(in_modules, path)) continue;
    if (const std::optional<LibraryFiles> files = find_library_package(config_, path)) {
      add_from_library(path, *files, false);
    } else if (modules_) {
      in_modules.push_back(path);
    } else {
      faults_[path] = "it is not in the library";
    }
  }
  if (modules_) {
    for (const auto& [path, found] : modules_->find(in_modules)) {
      if (found.fault.empty()) {
        add_from_folder(path, found, false);
      } else {
        faults_[path] = found.fault;
      }
    }
  }
  parse_unparsed();
}

void Graph::link(const Import& import) {
  if (const auto fault = faults_.find(import.path); fault != faults_.end()) {
    refuse(import, "cannot find package " + import.written + ": " + fault->second);
    return;
  }
  const Entry& imported = entries_.at(import.path);
  Package& importer = *import.importer;
  if (imported.package->files.empty()) {
    refuse(import, "build constraints exclude all Go files of package " + import.written + " on this target");
    return;
  }

  // The packages made for tests stand where the requested package stands.
  const bool is_beside_requested = importer.folder == requested_->folder;
  const bool is_under_test = is_beside_requested && imported.package->folder == importer.folder;
  if (name_of(*imported.package) == "main" && !is_under_test) {
    refuse(import, import.written + " is a program, not an importable package");
    return;
  }
  if (const std::optional<std::string> owner = internal_owner(import.path); owner && !is_under_test) {
    const std::string importer_path =
        is_beside_requested && modules_ ? modules_->path_of(importer.folder).value_or("") : importer.path;
    if (imported.from_library ? !entry_of(importer).from_library
                              : !(importer_path + "/").starts_with(*owner)) {
      refuse(import, "use of internal package " + import.written + " not allowed");
    }
  }
  importer.imports[import.written] = imported.package.get();
  entry_of(importer).imports.push_back(import);
}

// Reports and removes each import that closes a cycle.
void Graph::break_cycles(Package& package, std::vector<const Package*>& trail,
                         std::set<const Package*>& done) {
  if (done.contains(&package)) return;
  trail.push_back(&package);
  for (const Import& import : entry_of(package).imports) {
    Package& imported = *entries_.at(import.path).package;
    auto step = std::ranges::find(trail, &imported);
    if (step == trail.end()) {
      break_cycles(imported, trail, done);
      continue;
    }
    std::string message = "import cycle not allowed: ";
    for (; step != trail.end(); ++step) message += (*step)->path + " imports ";
    refuse(import, message + imported.path);
    package.imports.erase(import.written);
  }
  trail.pop_back();
  done.insert(&package);
}

// See "Program initialization": always the first package, by path, whose imports are ready.
std::vector<Package*> Graph::initialization_order(Package& last) {
  std::vector<Package*> order;
  std::set<const Package*> placed;
  const auto place = [&](Package* root) {
    std::set<Package*> wanted;
    collect_imported(root, wanted);
    std::vector<Package*> waiting;
    for (const auto& [path, entry] : entries_) {
      Package* package = entry.package.get();
      if (wanted.contains(package) && !placed.contains(package)) waiting.push_back(package);
    }
    while (!waiting.empty()) {
      const auto ready = std::ranges::find_if(waiting, [&](const Package* package) {
        return llvm::all_of(package->imports,
                            [&](const auto& import) { return placed.contains(import.second); });
      });
      placed.insert(order.emplace_back(*ready));
      waiting.erase(ready);
    }
  };
  place(entries_.at("runtime").package.get());
  place(&last);
  return order;
}

Program Graph::complete(Package& last) {
  if (!entries_.contains("runtime")) {
    const std::optional<LibraryFiles> files = find_library_package(config_, "runtime");
    if (!files) throw Error("cannot find package runtime in " + config_.overlay);
    add_from_library("runtime", *files, false);
    parse_unparsed();
  }
  while (!unvisited_.empty()) {
    std::vector<Import> imports;
    for (Package* package : std::exchange(unvisited_, {})) {
      check_package_names(*package);
      if (config_.translate_c && imports_c(*package)) config_.translate_c(*package, sources_, diagnostics_);
      read_embedded_files(*package, diagnostics_);
      llvm::append_range(imports, imports_of(*package));
    }
    load_imported(imports);
    for (const Import& import : imports) link(import);
  }

  std::vector<const Package*> trail;
  std::set<const Package*> done;
  break_cycles(last, trail, done);
  break_cycles(*entries_.at("runtime").package, trail, done);

  Program program;
  for (const Package* package : initialization_order(last)) {
    program.packages.push_back(std::move(entry_of(*package).package));
  }
  if (name_of(last) == "main") last.path = "main";
  return program;
}

}  // namespace vole::load
