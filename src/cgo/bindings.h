#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cgo/c_unit.h"
#include "cgo/go_types.h"

namespace vole::cgo {

// How Go code uses a C name.
enum class Use : uint8_t { plain, call, call_with_errno };

struct Binding {
  std::string name;  // For go_name. Empty if the C name means nothing.
  // The declaration is a function that computes the value, and returns it in a field with the C name.
  bool is_computed = false;
};

// The generated Go and C that stand between one package and its C code.
class Bindings {
 public:
  Bindings(const std::string& package_path, std::set<std::string> noescape);

  // Between these two calls, all concerns one Go file. The result is C to follow its preamble.
  void begin_file(const CUnit& unit);
  std::string end_file();

  // These throw Error for what Go cannot use.
  Binding bind(const std::string& name, Use use);
  // Makes C's calls of a Go function go through Clang's calling convention. The types are written in C.
  void bind_export(const std::string& function, const std::string& symbol, const Strings& parameters,
                   const std::string& result);

  std::string go_source(std::string_view package_name) const;

  // Every unit must be able to tell what these mean.
  static std::set<std::string> names_always_needed() { return {"char", "int", "size_t"}; }

 private:
  struct Parameter {
    GoType go;
    std::string c;
  };
  // A Go function that has C evaluate `callee(parameters)`, or just `callee` if it is a value.
  struct Bridge {
    std::string name;
    std::string callee;
    bool is_call = true;
    std::vector<Parameter> parameters;
    std::string result;  // In Go. Empty for void.
    bool keeps_pointers = true;
    bool returns_errno = false;
  };

  // Finds the name under which a declaration that `identity` describes is, or will be, known. Files may give
  // one name different meanings. Returns whether the declaration is yet to be written.
  bool claim(std::string& name, const std::string& identity);
  std::string identity_of(CXCursor declaration, const std::string& type) const;
  Binding declare(const char* keyword, std::string name, const std::string& value);
  Binding bind_value(const std::string& name, CXCursor expression);
  Binding bind_variable(std::string name, CXCursor variable);
  Binding bind_call(const std::string& name, CXCursor expression, Use use);
  void write_go_side(const Bridge& bridge);
  void write_c_side(const Bridge& bridge);

  std::string symbol_prefix_;
  std::set<std::string> noescape_;
  GoTypes types_;
  std::map<std::string, std::string> identities_;
  const CUnit* unit_ = nullptr;
  int file_number_ = 0;
  bool uses_errno_ = false;
  bool file_uses_errno_ = false;
  std::string go_;
  std::string c_;
};

}  // namespace vole::cgo
