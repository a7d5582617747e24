#include "cgo/translate.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

#include "cgo/bindings.h"
#include "cgo/directives.h"
#include "cgo/exports.h"
#include "cgo/preamble.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"
#include "syntax/parser.h"
#include "syntax/walk.h"

namespace vole::cgo {
namespace {

struct Reference {
  syntax::Selector* selector = nullptr;
  Use use = Use::plain;
};

// The call in `a, b = f()`, if the node has that form.
const syntax::Call* call_with_two_targets(const syntax::Node& node) {
  const syntax::Expr* value = nullptr;
  if (const auto* assignment = node.as<syntax::AssignStmt>()) {
    if (assignment->left.size() == 2 && assignment->right.size() == 1) value = assignment->right[0];
  } else if (const auto* variables = node.as<syntax::VarDecl>()) {
    if (variables->names.size() == 2 && variables->values.size() == 1) value = variables->values[0];
  }
  return value ? syntax::unparen(value)->as<syntax::Call>() : nullptr;
}

std::vector<Reference> references_in(const syntax::File& file) {
  std::vector<Reference> references;
  std::map<const syntax::Node*, Use> callees;
  const auto visit = [&](const syntax::Node& node) {
    if (const syntax::Call* call = call_with_two_targets(node))
      callees.emplace(syntax::unparen(call->callee), Use::call_with_errno);
    if (const auto* call = node.as<syntax::Call>()) callees.emplace(syntax::unparen(call->callee), Use::call);
    if (c_name_in(node))
      references.push_back({const_cast<syntax::Selector*>(node.as<syntax::Selector>()), callees[&node]});
    return true;
  };
  for (const syntax::Decl* declaration : file.declarations) syntax::walk(*declaration, visit);
  return references;
}

// A computed C.name becomes f().name.
void redirect(syntax::Selector& selector, const Binding& binding, Arena& nodes) {
  if (!binding.is_computed) {
    if (!binding.name.empty()) selector.name->text = *nodes.make<std::string>(binding.name);
    return;
  }
  auto* function = nodes.make<syntax::Name>();
  function->text = *nodes.make<std::string>(go_name(binding.name));
  auto* call = nodes.make<syntax::Call>();
  call->callee = function;
  call->position = call->closing = function->position = selector.operand->position;
  selector.operand = call;
}

// The preamble as a piece of a C file, whose messages and debug information point into the Go file.
std::string with_line_numbers(const syntax::File& file, const Preamble& preamble) {
  const std::string path =
      replace_all(replace_all(absolute_path(file.source->path), "\\", "\\\\"), "\"", "\\\"");
  return "#line 1 \"" + path + "\"\n" + preamble.code + "#line 1 \"cgo-generated\"\n" + standard_includes;
}

class Translator {
 public:
  Translator(load::Package& package, const Config& config, Sources& sources, Diagnostics& diagnostics)
      : package_(package), config_(config), sources_(sources), diagnostics_(diagnostics) {}

  Translation run() && {
    std::vector<std::pair<syntax::File*, Preamble>> files;
    std::vector<Directive> lines;
    for (const auto& file : package_.files) {
      if (!imports_c(*file)) continue;
      append(lines, files.emplace_back(file.get(), read_preamble(*file)).second.directives);
    }
    Directives directives = apply_directives(lines, package_.folder, config_.build_tags, diagnostics_);
    result_.flags = std::move(directives.flags);
    for (Strings* flags : {&result_.flags.c, &result_.flags.cxx}) {
      flags->insert(flags->begin(), {"-I", package_.folder, "-fmacro-prefix-map=" + package_.folder + "/="});
    }

    Bindings bindings(package_.path, std::move(directives.noescape));
    for (const auto& [file, preamble] : files) {
      // Without the declarations, each use of a C name would be one more error.
      if (!translate_file(*file, preamble, bindings)) return {};
    }
    result_.files["_cgo_export.h"] =
        "#pragma once\n#ifdef __cplusplus\n#include <stdbool.h>\n#define _Bool bool\nextern \"C\" "
        "{\n#endif\n" +
        std::string(standard_includes) + exports_ + "#ifdef __cplusplus\n}\n#endif\n";
    const std::string path = files[0].first->source->path + ".generated";
    const SourceFile& source = sources_.add(path, bindings.go_source(files[0].first->package_name->text));
    package_.files.push_back(syntax::parse_file(source, diagnostics_));
    return std::move(result_);
  }

 private:
  bool translate_file(syntax::File& file, const Preamble& preamble, Bindings& bindings) {
    const std::vector<Reference> references = references_in(file);
    std::set<std::string> names = Bindings::names_always_needed();
    for (const Reference& reference : references) names.emplace(reference.selector->name->text);
    Strings arguments = config_.clang_arguments;
    append(arguments, result_.flags.c);
    const CUnit& unit = units_.emplace_back(*file.source, preamble.code, names, arguments);
    if (unit.report_errors(sources_, diagnostics_)) return false;

    bindings.begin_file(unit);
    const std::string prototypes = bind_exports(file, unit, bindings, diagnostics_);
    if (!prototypes.empty()) exports_ += with_line_numbers(file, preamble) + prototypes;
    Position at = file.package_name->position;
    try {
      for (const auto& [selector, use] : references) {
        at = selector->position;
        redirect(*selector, bindings.bind(std::string(selector->name->text), use), file.nodes);
      }
      result_.files[file_name(file.source->path) + ".c"] =
          with_line_numbers(file, preamble) + "#pragma clang diagnostic ignored \"-Weverything\"\n" +
          bindings.end_file();
    } catch (const Error& fault) {
      diagnostics_.error(at, "cgo", fault.what());
      return false;
    }
    return true;
  }

  load::Package& package_;
  const Config& config_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  std::deque<CUnit> units_;  // The bindings keep types of theirs.
  std::string exports_;
  Translation result_;
};

}  // namespace

Translation translate(load::Package& package, const Config& config, Sources& sources,
                      Diagnostics& diagnostics) {
  if (llvm::any_of(package.files, [](const auto& file) { return file->has_syntax_errors; })) return {};
  return Translator(package, config, sources, diagnostics).run();
}

}  // namespace vole::cgo
