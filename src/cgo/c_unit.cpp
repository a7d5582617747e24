#include "cgo/c_unit.h"

#include <llvm/ADT/StringRef.h>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::cgo {
namespace {

using llvm::StringRef;

constexpr StringRef type_probe = "_Cgo_type_";
constexpr StringRef value_probe = "_Cgo_value_";

unsigned line_of(CXCursor cursor) {
  unsigned line = 0;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), nullptr, &line, nullptr, nullptr);
  return line;
}

// The NAME in `void probe(void) { (void)(NAME); }`.
std::optional<CXCursor> probed_expression(CXCursor function) {
  CXCursor cursor = function;
  for (int depth = 0;; ++depth) {
    const std::vector<CXCursor> inside = children_of(cursor);
    const bool is_wrapper =
        cursor.kind == CXCursor_ParenExpr || (cursor.kind == CXCursor_UnexposedExpr && inside.size() == 1);
    if (depth >= 3 && !is_wrapper) return cursor;
    if (inside.empty()) return std::nullopt;
    cursor = inside.back();
  }
}

}  // namespace

std::string take_string(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::vector<CXCursor> children_of(CXCursor parent) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

std::string c_spelling(const std::string& name) {
  static const std::map<std::string, std::string> short_names{{"schar", "signed char"},
                                                              {"uchar", "unsigned char"},
                                                              {"ushort", "unsigned short"},
                                                              {"uint", "unsigned int"},
                                                              {"ulong", "unsigned long"},
                                                              {"longlong", "long long"},
                                                              {"ulonglong", "unsigned long long"},
                                                              {"complexfloat", "float _Complex"},
                                                              {"complexdouble", "double _Complex"}};
  if (const auto found = short_names.find(name); found != short_names.end()) return found->second;
  const auto [prefix, rest] = StringRef(name).split('_');
  if (rest.empty()) return name;
  if (prefix == "struct" || prefix == "union" || prefix == "enum") return prefix.str() + " " + rest.str();
  return prefix == "sizeof" ? "sizeof(" + c_spelling(rest.str()) + ")" : name;
}

CUnit::CUnit(const SourceFile& source, const std::string& code, const std::set<std::string>& names,
             const Strings& arguments)
    : source_(source),
      index_(clang_createIndex(0, 0), clang_disposeIndex),
      unit_(nullptr, clang_disposeTranslationUnit) {
  std::string text = code + "typedef int _Cgo_end;\n" + standard_includes;
  const size_t code_size = text.size();
  for (const std::string& name : names) {
    meanings_[name] = {};
    text += "typedef " + c_spelling(name) + " " + type_probe.str() + name + ";\n";
    text += "void " + value_probe.str() + name + "(void) { (void)(" + c_spelling(name) + "); }\n";
  }

  std::vector<const char*> words{"-xc"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.insert(words.end(), {"-w", "-ferror-limit=0", "-Wno-fatal-errors", "-fno-spell-checking"});
  const std::string path = absolute_path(source.path);
  CXUnsavedFile content{path.c_str(), text.data(), text.size()};
  unit_.reset(clang_parseTranslationUnit(index_.get(), path.c_str(), words.data(),
                                         static_cast<int>(words.size()), &content, 1,
                                         CXTranslationUnit_None));
  if (!unit_) throw Error("Clang cannot read the C code of " + source.path + "; check its #cgo flags");

  const std::set<unsigned> failed = collect_faults(code_size);
  // A brace that the preamble leaves open swallows the added lines, and gets its error there.
  bool reached_end = false;
  for (const CXCursor declaration : children_of(clang_getTranslationUnitCursor(unit_.get()))) {
    const std::string spelling = take_string(clang_getCursorSpelling(declaration));
    reached_end |= spelling == "_Cgo_end";
    StringRef name = spelling;
    const bool is_type = name.consume_front(type_probe);
    if ((!is_type && !name.consume_front(value_probe)) || failed.contains(line_of(declaration))) continue;
    Meaning& meaning = meanings_[name.str()];
    if (is_type) {
      meaning.type = clang_getTypedefDeclUnderlyingType(declaration);
    } else {
      meaning.expression = probed_expression(declaration);
    }
  }
  const size_t cut_short = std::erase_if(
      faults_, [&](const Fault& fault) { return fault.file.empty() && fault.offset >= code.size(); });
  if (faults_.empty() && (cut_short > 0 || !reached_end)) {
    faults_.push_back({.offset = static_cast<unsigned>(StringRef(code).rtrim().size()),
                       .message = "the C code ends in the middle of a declaration"});
  }
}

std::set<unsigned> CUnit::collect_faults(size_t code_size) {
  std::set<unsigned> failed;
  CXFile main_file = clang_getFile(unit_.get(), absolute_path(source_.path).c_str());
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit_.get()); ++i) {
    const std::unique_ptr<void, void (*)(CXDiagnostic)> diagnostic(clang_getDiagnostic(unit_.get(), i),
                                                                   clang_disposeDiagnostic);
    if (clang_getDiagnosticSeverity(diagnostic.get()) < CXDiagnostic_Error) continue;
    CXFile file = nullptr;
    unsigned line = 0;
    Fault fault{.message = take_string(clang_getDiagnosticSpelling(diagnostic.get()))};
    clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic.get()), &file, &line, nullptr,
                               &fault.offset);
    if (file && !clang_File_isEqual(file, main_file)) fault.file = take_string(clang_getFileName(file));
    if (fault.file.empty() && fault.offset >= code_size) {
      failed.insert(line);
    } else {
      faults_.push_back(std::move(fault));
    }
  }
  return failed;
}

bool CUnit::report_errors(Sources& sources, Diagnostics& diagnostics) const {
  std::map<std::string, const SourceFile*> files{{"", &source_}};
  for (const Fault& fault : faults_) {
    const SourceFile*& file = files[fault.file];
    if (!file) file = &sources.add(fault.file, read_file(fault.file));
    diagnostics.error(file->position(std::min<size_t>(fault.offset, file->text.size())), "cgo", fault.message,
                      file == &source_ ? "" : "this header is included from " + source_.path);
  }
  return !faults_.empty();
}

}  // namespace vole::cgo
