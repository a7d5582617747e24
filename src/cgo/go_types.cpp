#include "cgo/go_types.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "cgo/c_unit.h"
#include "support/error.h"

namespace vole::cgo {
namespace {

constexpr int64_t pointer_size = 4;

// The next type on the way from how a type is written to what it is.
std::optional<CXType> look_through(CXType type) {
  switch (type.kind) {
    case CXType_Typedef: return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    case CXType_Elaborated: return clang_Type_getNamedType(type);
    case CXType_Attributed: return clang_Type_getModifiedType(type);
    case CXType_Atomic: return clang_Type_getValueType(type);
    case CXType_Enum: return clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type));
    default: break;
  }
  const CXType canonical = clang_getCanonicalType(type);
  return canonical.kind == type.kind ? std::nullopt : std::optional(canonical);
}

// As in TinyGo, the types of <stdint.h> are Go's own.
std::optional<GoType> fixed_width_type(CXType type) {
  if (type.kind != CXType_Typedef) return std::nullopt;
  const std::string name = take_string(clang_getTypedefName(type));
  for (const char* go :
       {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "uintptr"}) {
    if (name == std::string(go) + "_t") return GoType{go, clang_Type_getSizeOf(type)};
  }
  return std::nullopt;
}

// Looks through as far as the type's own structure, or a type of <stdint.h>.
CXType structure_of(CXType type) {
  while (!fixed_width_type(type)) {
    const std::optional<CXType> next = look_through(type);
    if (!next) break;
    type = *next;
  }
  return type;
}

bool is_function(CXType type) {
  return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

struct IntegerName {
  CXTypeKind kind;
  const char* name;
  bool is_signed;
};

constexpr IntegerName integer_names[] = {
    {CXType_Char_S, "char", true},       {CXType_Char_U, "char", false},
    {CXType_SChar, "schar", true},       {CXType_UChar, "uchar", false},
    {CXType_Short, "short", true},       {CXType_UShort, "ushort", false},
    {CXType_Int, "int", true},           {CXType_UInt, "uint", false},
    {CXType_Long, "long", true},         {CXType_ULong, "ulong", false},
    {CXType_LongLong, "longlong", true}, {CXType_ULongLong, "ulonglong", false}};

}  // namespace

CXType function_type_of(CXType type) {
  type = structure_of(type);
  if (type.kind == CXType_Pointer) type = structure_of(clang_getPointeeType(type));
  return is_function(type) ? type : CXType{CXType_Invalid};
}

GoType GoTypes::of(CXType type) {
  type = structure_of(type);
  if (std::optional<GoType> fixed = fixed_width_type(type)) return *fixed;
  switch (type.kind) {
    case CXType_Void: return {"[0]byte"};
    case CXType_Record: return of_record(clang_getUnqualifiedType(clang_getCanonicalType(type)));
    case CXType_Pointer: {
      const CXType base = clang_getPointeeType(type);
      return structure_of(base).kind == CXType_Void ? GoType{"unsafe.Pointer", pointer_size, true}
                                                    : pointer_to(base);
    }
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray: {
      GoType array = of(clang_getArrayElementType(type));
      array.text = "[" + std::to_string(std::max<int64_t>(clang_getArraySize(type), 0)) + "]" + array.text;
      return array;
    }
    default: return is_function(type) ? GoType{"[0]byte"} : of_number(type);
  }
}

GoType GoTypes::of_passed(CXType type) {
  const CXType structure = structure_of(type);
  if (is_function(structure)) return {"*[0]byte", pointer_size, true};
  const CXType element = clang_getArrayElementType(structure);
  return element.kind == CXType_Invalid ? of(type) : pointer_to(element);
}

// The base may hold, by value, a record that is being laid out now. So it gets only its name, and waits.
GoType GoTypes::pointer_to(CXType base) {
  const bool was_naming = std::exchange(only_naming_, true);
  GoType pointer{"*" + of(base).text, pointer_size, true};
  only_naming_ = was_naming;
  return pointer;
}

void GoTypes::finish_records() {
  while (!waiting_.empty()) {
    for (const CXType record : std::exchange(waiting_, {})) of_record(record);
  }
}

GoType GoTypes::of_number(CXType canonical) {
  const int64_t size = std::max<int64_t>(clang_Type_getSizeOf(canonical), 0);
  const std::string bits = std::to_string(8 * size);
  for (const auto& [kind, name, is_signed] : integer_names) {
    if (kind != canonical.kind) continue;
    numbers_[go_name(name)] = (is_signed ? "int" : "uint") + bits;
    return {go_name(name), size};
  }
  const CXTypeKind part =
      canonical.kind == CXType_Complex ? clang_getElementType(canonical).kind : canonical.kind;
  if (part == CXType_Float || part == CXType_Double) {
    return canonical.kind == CXType_Complex ? GoType{"complex" + bits, size / 2}
                                            : GoType{"float" + bits, size};
  }
  // Go has no counterpart for the rest, such as long double, but can hold their bytes.
  return {canonical.kind == CXType_Bool ? "bool" : "[" + std::to_string(size) + "]byte"};
}

std::string GoTypes::name_of_record(CXCursor declaration) {
  const std::string keyword = declaration.kind == CXCursor_UnionDecl ? "union" : "struct";
  if (clang_Cursor_isAnonymous(declaration)) {
    // Clang's identifier may be the same for several members of one record, and the place for several files.
    const std::string key = take_string(clang_getCursorUSR(declaration)) +
                            take_string(clang_getTypeSpelling(clang_getCursorType(declaration)));
    return unnamed_.try_emplace(key, keyword + "___" + std::to_string(unnamed_.size())).first->second;
  }
  // A record without a tag goes by the name of its typedef.
  const std::string name = take_string(clang_getCursorSpelling(declaration));
  const bool has_tag = take_string(clang_getTypeSpelling(clang_getCursorType(declaration))) != name;
  return has_tag ? keyword + "_" + name : name;
}

GoType GoTypes::of_record(CXType canonical) {
  const std::string name = name_of_record(clang_getTypeDeclaration(canonical));
  Record& record = records_[name];
  record.type.text = go_name(name);
  const bool is_new =
      std::ranges::none_of(record.seen, [&](CXType each) { return clang_equalTypes(each, canonical) != 0; });
  if (!is_new || clang_Type_getSizeOf(canonical) < 0) return record.type;

  if (only_naming_) {
    waiting_.push_back(canonical);
    return record.type;
  }
  record.seen.push_back(canonical);
  GoType type{record.type.text};
  const std::string declaration = declare_record(*this, canonical, type);
  if (!record.declaration.empty() && record.declaration != declaration) {
    throw Error("C." + name + " is defined differently in two files of this package");
  }
  record.declaration = declaration;
  return record.type = type;
}

std::string GoTypes::declarations() const {
  std::string text;
  for (const auto& [name, underlying] : numbers_) text += "type " + name + " " + underlying + "\n";
  for (const auto& [name, record] : records_) {
    text += record.declaration.empty() ? "type " + record.type.text + " struct{}\n" : record.declaration;
  }
  return text;
}

}  // namespace vole::cgo
