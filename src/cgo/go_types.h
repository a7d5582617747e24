#pragma once

#include <clang-c/Index.h>

#include <cstdint>
#include <map>

#include <string>
#include <vector>

namespace vole::cgo {

// The generated declaration that C.name stands for.
inline std::string go_name(const std::string& name) { return "_Cgo_" + name; }

// A Go type with the same size as a C type, and its members at the same offsets.
struct GoType {
  std::string text;
  int64_t alignment = 1;  // As Go sees it.
  bool has_pointers = false;
};

// Turns C types into Go types, for all the files of one package.
class GoTypes {
 public:
  // Typedefs are looked through, since they are aliases in Go. Throws Error if two files disagree on a
  // struct.
  GoType of(CXType type);
  // For a parameter or result, where an array or a function is a pointer.
  GoType of_passed(CXType type);

  // Lays out the records that so far were only pointed to. Call it after each file. Throws as `of` does.
  void finish_records();
  // Declares the named types that results so far mention.
  std::string declarations() const;

 private:
  struct Record {
    GoType type;
    std::string declaration;   // Empty while the C type is incomplete.
    std::vector<CXType> seen;  // One for each file.
  };

  GoType pointer_to(CXType base);
  GoType of_number(CXType canonical);
  GoType of_record(CXType canonical);
  std::string name_of_record(CXCursor declaration);

  std::map<std::string, std::string> numbers_;  // The Go type under each of C's own.
  std::map<std::string, Record> records_;
  std::map<std::string, std::string> unnamed_;  // Names made up, by Clang's identifier.
  std::vector<CXType> waiting_;
  bool only_naming_ = false;
};

// The type itself or what it points to, if that is a function. Otherwise an invalid type.
CXType function_type_of(CXType type);

// The Go type and methods for a complete struct or union. Fills in all of `type` but its text.
std::string declare_record(GoTypes& types, CXType record, GoType& type);

}  // namespace vole::cgo
