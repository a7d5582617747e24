#include "cgo/exports.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "syntax/print.h"

namespace vole::cgo {
namespace {

// Empty if the Go type, as written, has no counterpart.
std::string c_type_of(const syntax::Expr& written) {
  static const std::map<std::string, std::string> basic_types{
      {"bool", "_Bool"},           {"byte", "uint8_t"},      {"rune", "int32_t"},    {"int", "int"},
      {"int8", "int8_t"},          {"int16", "int16_t"},     {"int32", "int32_t"},   {"int64", "int64_t"},
      {"uint", "unsigned"},        {"uint8", "uint8_t"},     {"uint16", "uint16_t"}, {"uint32", "uint32_t"},
      {"uint64", "uint64_t"},      {"uintptr", "uintptr_t"}, {"float32", "float"},   {"float64", "double"},
      {"unsafe.Pointer", "void *"}};
  const syntax::Expr& type = *syntax::unparen(&written);
  if (const syntax::Name* name = c_name_in(type)) return c_spelling(std::string(name->text));
  if (const auto* pointer = type.as<syntax::Unary>()) {
    const std::string base = c_type_of(*pointer->operand);
    return (base.empty() ? "void" : base) + " *";
  }
  const auto found = basic_types.find(syntax::to_source(type));
  return found == basic_types.end() ? "" : found->second;
}

bool is_c_record(const syntax::Field& field, const CUnit& unit) {
  const syntax::Name* name = c_name_in(*syntax::unparen(field.type));
  const std::optional<CXType> type = name ? unit.meaning_of(std::string(name->text)).type : std::nullopt;
  return type && clang_getCanonicalType(*type).kind == CXType_Record;
}

bool is_export(const syntax::Pragma& pragma) {
  const llvm::StringRef word = llvm::getToken(pragma.text).first;
  return word == "export" || word == "go:export";
}

}  // namespace

const syntax::Name* c_name_in(const syntax::Node& node) {
  const auto* selector = node.as<syntax::Selector>();
  const auto* qualifier = selector ? selector->operand->as<syntax::Name>() : nullptr;
  return qualifier && qualifier->text == "C" ? selector->name : nullptr;
}

std::string bind_exports(syntax::File& file, const CUnit& unit, Bindings& bindings,
                         Diagnostics& diagnostics) {
  std::string prototypes;
  for (syntax::Decl* declaration : file.declarations) {
    const auto* function = declaration->as<syntax::FuncDecl>();
    const auto pragma = std::ranges::find_if(declaration->pragmas, is_export);
    if (!function || !function->body || function->receiver || pragma == declaration->pragmas.end()) continue;
    const std::string symbol = llvm::getToken(llvm::getToken(pragma->text).second).first.str();
    const syntax::FuncType& signature = *function->signature;

    Strings parameters;
    for (const syntax::Field& field : signature.parameters) parameters.push_back(c_type_of(*field.type));
    const std::string result = signature.results.empty() ? "void" : c_type_of(*signature.results[0].type);
    const bool has_c_types = !symbol.empty() && signature.results.size() <= 1 && !result.empty() &&
                             std::ranges::count(parameters, "") == 0;
    if (has_c_types) {
      prototypes +=
          result + " " + symbol + "(" + (parameters.empty() ? "void" : llvm::join(parameters, ", ")) + ");\n";
    }

    const auto is_record = [&](const syntax::Field& field) { return is_c_record(field, unit); };
    if (std::ranges::none_of(signature.parameters, is_record) &&
        std::ranges::none_of(signature.results, is_record))
      continue;
    if (has_c_types) {
      bindings.bind_export(std::string(function->name->text), symbol, parameters, result);
      declaration->pragmas.erase(pragma);
    } else {
      diagnostics.error(
          function->name->position, "cgo", "cannot export " + std::string(function->name->text) + " to C",
          "beside a C struct, use only C's types, numbers and pointers, and at most one result");
    }
  }
  return prototypes;
}

}  // namespace vole::cgo
