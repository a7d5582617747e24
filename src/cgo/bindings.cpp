#include "cgo/bindings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

#include "cgo/support_code.h"
#include "support/error.h"

namespace vole::cgo {
namespace {

using llvm::formatv;

std::string spelling_of(CXCursor cursor) { return take_string(clang_getCursorSpelling(cursor)); }

// The declaration that the expression names, if it is just a name.
CXCursor named_by(CXCursor expression) {
  return expression.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(expression)
                                                 : clang_getNullCursor();
}

// As a Go literal. Empty if the expression is not a constant that Go can write.
std::string constant_value(CXCursor expression) {
  // Clang spells a string with escapes that Go has too.
  if (expression.kind == CXCursor_StringLiteral) {
    const std::string literal = spelling_of(expression);
    return literal.starts_with("u8") ? literal.substr(2) : literal.starts_with('"') ? literal : "";
  }
  const std::unique_ptr<void, void (*)(CXEvalResult)> result(clang_Cursor_Evaluate(expression),
                                                             clang_EvalResult_dispose);
  const CXEvalResultKind kind = result ? clang_EvalResult_getKind(result.get()) : CXEval_UnExposed;
  if (kind == CXEval_Int) {
    return clang_EvalResult_isUnsignedInt(result.get())
               ? std::to_string(clang_EvalResult_getAsUnsigned(result.get()))
               : std::to_string(clang_EvalResult_getAsLongLong(result.get()));
  }
  std::string literal;
  if (kind == CXEval_Float && std::isfinite(clang_EvalResult_getAsDouble(result.get()))) {
    llvm::raw_string_ostream(literal) << llvm::format("%a", clang_EvalResult_getAsDouble(result.get()));
  }
  return literal;
}

// A C type that is passed as `type` is, and can be written in a cast.
std::string c_type_passed_as(CXType type, const GoType& go) {
  const CXType canonical = clang_getCanonicalType(type);
  if (canonical.kind != CXType_Record && go.has_pointers) return "void *";
  // Clang declares the C library's functions with names that no source may use, such as __size_t.
  const bool is_builtin = canonical.kind >= CXType_FirstBuiltin && canonical.kind <= CXType_LastBuiltin;
  return "__typeof__(" + take_string(clang_getTypeSpelling(is_builtin ? canonical : type)) + ")";
}

// `format` applied to each number below `count`, joined by commas.
std::string numbered(size_t count, const char* format) {
  Strings items;
  for (size_t i = 0; i < count; ++i) items.push_back(formatv(false, format, i));
  return llvm::join(items, ", ");
}

}  // namespace

Bindings::Bindings(const std::string& package_path, std::set<std::string> noescape)
    : symbol_prefix_("_Cgo_" + llvm::utohexstr(llvm::xxh3_64bits(package_path), true) + "_"),
      noescape_(std::move(noescape)) {}

void Bindings::begin_file(const CUnit& unit) {
  unit_ = &unit;
  ++file_number_;
  for (const std::string& name : names_always_needed()) bind(name, Use::plain);
}

std::string Bindings::end_file() {
  types_.finish_records();
  uses_errno_ |= file_uses_errno_;
  return (std::exchange(file_uses_errno_, false) ? c_errno_code() : "") + std::exchange(c_, {});
}

std::string Bindings::go_source(std::string_view package_name) const {
  std::string text = "package " + std::string(package_name) + "\n\nimport \"unsafe\"\n";
  if (uses_errno_) text += "import _Cgo__syscall \"syscall\"\n";
  return text + go_support_code() + "\n" + types_.declarations() + "\n" + go_;
}

bool Bindings::claim(std::string& name, const std::string& identity) {
  const std::string plain = name;
  for (int number = 2;; ++number) {
    const auto [entry, is_new] = identities_.try_emplace(name, identity);
    if (entry->second == identity) return is_new;
    name = plain + "_C" + std::to_string(number);
  }
}

// What has external linkage is the same thing in every file that gives it the same type.
std::string Bindings::identity_of(CXCursor declaration, const std::string& type) const {
  const bool is_shared = clang_getCursorLinkage(declaration) == CXLinkage_External;
  return is_shared ? spelling_of(declaration) + " " + type : std::to_string(file_number_);
}

Binding Bindings::declare(const char* keyword, std::string name, const std::string& value) {
  if (value != go_name(name) && claim(name, keyword + value))
    go_ += formatv("{0} {1} = {2}\n", keyword, go_name(name), value).str();
  return {name};
}

Binding Bindings::bind(const std::string& name, Use use) {
  if (is_provided(name)) return {name};
  const Meaning& meaning = unit_->meaning_of(name);
  if (meaning.type) return declare("type", name, types_.of(*meaning.type).text);
  // Go lets a program call malloc without including its header.
  if (!meaning.expression) return {name == "malloc" ? "_malloc" : ""};
  return use == Use::plain ? bind_value(name, *meaning.expression)
                           : bind_call(name, *meaning.expression, use);
}

Binding Bindings::bind_value(const std::string& name, CXCursor expression) {
  const CXCursor declaration = named_by(expression);
  if (declaration.kind == CXCursor_VarDecl) return bind_variable(name, declaration);
  if (const std::string value = constant_value(expression); !value.empty()) {
    return declare("const", name,
                   name.starts_with("sizeof_") ? go_name("size_t") + "(" + value + ")" : value);
  }
  const CXType type = clang_getCursorType(expression);
  if (clang_getCanonicalType(type).kind == CXType_Void) throw Error("C." + name + " has no value");
  // A function's address converts to any type of function pointer.
  const std::string go_type =
      declaration.kind == CXCursor_FunctionDecl ? "unsafe.Pointer" : types_.of_passed(type).text;
  Bridge bridge{.name = name + "_Cvalue",
                .callee = name,
                .is_call = false,
                .result = "struct{ " + name + " " + go_type + " }"};
  if (claim(bridge.name, identity_of(declaration, go_type))) {
    write_go_side(bridge);
    write_c_side(bridge);
  }
  return {bridge.name, true};
}

Binding Bindings::bind_variable(std::string name, CXCursor variable) {
  if (clang_getCursorTLSKind(variable) != CXTLS_None) {
    throw Error("C." + name + " is thread-local, and Go can reach it only through a C function" +
                (name == "errno" ? " or the second result of a call" : ""));
  }
  const std::string type = types_.of(clang_getCursorType(variable)).text;
  if (!claim(name, identity_of(variable, type))) return {name};
  std::string symbol = take_string(clang_Cursor_getMangling(variable));
  if (clang_getCursorLinkage(variable) != CXLinkage_External) {
    c_ += formatv("extern __typeof__({0}) {1} __attribute__((alias(\"{2}\")));\n", spelling_of(variable),
                  symbol_prefix_ + name, symbol)
              .str();
    symbol = symbol_prefix_ + name;
  }
  go_ += formatv("//go:extern {0}\nvar {1} {2}\n", symbol, go_name(name), type).str();
  return {name};
}

Binding Bindings::bind_call(const std::string& name, CXCursor expression, Use use) {
  const CXType function = function_type_of(clang_getCursorType(expression));
  // The type checker says that the rest cannot be called.
  if (function.kind == CXType_Invalid) return bind_value(name, expression);

  Bridge bridge{.name = use == Use::call ? name : name + "_Cerrno",
                .callee = name,
                .keeps_pointers = !noescape_.contains(name),
                .returns_errno = use == Use::call_with_errno};
  std::string signature;
  for (int i = 0; i < clang_getNumArgTypes(function); ++i) {
    const CXType parameter = clang_getArgType(function, i);
    const GoType go = types_.of_passed(parameter);
    bridge.parameters.push_back({go, c_type_passed_as(parameter, go)});
    signature += go.text + ",";
  }
  const CXType result = clang_getResultType(function);
  if (clang_getCanonicalType(result).kind != CXType_Void) bridge.result = types_.of(result).text;
  if (claim(bridge.name, identity_of(named_by(expression), signature + bridge.result))) {
    write_go_side(bridge);
    write_c_side(bridge);
  }
  return {bridge.name};
}

void Bindings::write_go_side(const Bridge& bridge) {
  Strings parameters;
  Strings addresses;
  std::string keep;
  for (const Parameter& parameter : bridge.parameters) {
    const std::string name = "a" + std::to_string(parameters.size());
    parameters.push_back(name + " " + parameter.go.text);
    addresses.push_back("unsafe.Pointer(&" + name + ")");
    if (!bridge.keeps_pointers || !parameter.go.has_pointers) continue;
    keep += formatv("\tif _Cgo__kept != nil {{ *(*{0})(_Cgo__kept) = {1} }\n", parameter.go.text, name).str();
  }
  addresses.emplace_back(bridge.result.empty() ? "nil" : "unsafe.Pointer(&r)");

  const std::string name = go_name(bridge.name);
  go_ += formatv("\n//export {0}\n//go:noescape\nfunc {1}_Cbridge({2} unsafe.Pointer){3}\n",
                 symbol_prefix_ + bridge.name, name, numbered(addresses.size(), "p{0}"),
                 bridge.returns_errno ? " int32" : "")
             .str();
  std::string call = name + "_Cbridge(" + llvm::join(addresses, ", ") + ")";
  std::string results = bridge.result.empty() ? "" : "r " + bridge.result;
  if (bridge.returns_errno) {
    call = "if number := " + call + "; number != 0 { err = _Cgo__syscall.Errno(number) }";
    results = (results.empty() ? "_ [0]byte" : results) + ", err error";
  }
  go_ += formatv("func {0}({1}) ({2}) {{\n{3}\t{4}\n\treturn\n}\n", name, llvm::join(parameters, ", "),
                 results, keep, call)
             .str();
}

void Bindings::write_c_side(const Bridge& bridge) {
  Strings arguments;
  for (const Parameter& parameter : bridge.parameters) {
    arguments.push_back(formatv("*({0} *)_Cgo_p{1}", parameter.c, arguments.size()));
  }
  const size_t count = arguments.size();
  std::string body =
      "(" + bridge.callee + ")" + (bridge.is_call ? "(" + llvm::join(arguments, ", ") + ");" : ";");
  if (!bridge.result.empty()) {
    body =
        formatv("__auto_type _Cgo_r = {0} __builtin_memcpy(_Cgo_p{1}, &_Cgo_r, sizeof _Cgo_r);", body, count);
  }
  if (bridge.returns_errno) body = "errno = 0; { " + body + " } return _Cgo_errno();";
  file_uses_errno_ |= bridge.returns_errno;
  c_ += formatv("{0} {1}({2}) {{ {3} }\n", bridge.returns_errno ? "int" : "void",
                symbol_prefix_ + bridge.name, numbered(count + 1, "void *_Cgo_p{0}"), body)
            .str();
}

void Bindings::bind_export(const std::string& function, const std::string& symbol, const Strings& parameters,
                           const std::string& result) {
  const size_t count = parameters.size();
  const bool has_result = result != "void";
  const std::string entry = symbol_prefix_ + symbol + "_Centry";

  // Inference supplies the Go types, which may mention packages that the generated file does not import.
  const size_t pointers = count + (has_result ? 1 : 0);
  const std::string last = std::to_string(count);
  go_ += formatv("\nfunc {0}_Ccall[{1} any](f func({2}) {3}, {4} unsafe.Pointer) {{ {5}f({6}) }\n",
                 go_name(function), numbered(pointers, "T{0}"), numbered(count, "T{0}"),
                 has_result ? "T" + last : "", numbered(pointers, "p{0}"),
                 has_result ? "*(*T" + last + ")(p" + last + ") = " : "", numbered(count, "*(*T{0})(p{0})"))
             .str();
  go_ += formatv("//export {0}\nfunc {1}_Centry({2} unsafe.Pointer) {{ {1}_Ccall({3}, {2}) }\n", entry,
                 go_name(function), numbered(pointers, "p{0}"), function)
             .str();

  Strings declared;
  for (const std::string& type : parameters)
    declared.push_back(type + " _Cgo_p" + std::to_string(declared.size()));
  // Under a name of its own, so that the preamble's prototype may have other pointer types.
  const std::string head = formatv("{0} {1}_Cexport({2})", result, symbol_prefix_ + symbol,
                                   declared.empty() ? "void" : llvm::join(declared, ", "));
  c_ += formatv("void {0}({1});\n{2} __asm__(\"{3}\");\n{2} {{ {4}{0}({5});{6} }\n", entry,
                numbered(pointers, "__attribute__((noescape)) void *"), head, symbol,
                has_result ? result + " _Cgo_p" + last + "; " : "", numbered(pointers, "&_Cgo_p{0}"),
                has_result ? " return _Cgo_p" + last + ";" : "")
            .str();
}

}  // namespace vole::cgo
