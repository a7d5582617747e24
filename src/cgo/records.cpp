// Structs and unions. What a Go struct cannot hold is reached through methods, under TinyGo's names.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <utility>

#include "cgo/c_unit.h"
#include "cgo/go_types.h"

namespace vole::cgo {
namespace {

using llvm::formatv;

constexpr int64_t largest_alignment = 8;

struct Member {
  std::string name;  // As in C. Empty for a bit-field that only pads.
  GoType type;
  int64_t bit_offset = 0;
  int64_t bits = 0;
  int64_t type_size = 0;
  bool is_bit_field = false;
  CXTypeKind integer_kind = CXType_Invalid;

  int64_t offset() const { return bit_offset / 8; }
};

CXTypeKind integer_kind_of(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Enum)
    return integer_kind_of(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  const bool is_integer = (type.kind >= CXType_Bool && type.kind <= CXType_ULongLong) ||
                          (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong);
  return is_integer ? type.kind : CXType_Invalid;
}

std::vector<Member> members_of(GoTypes& types, CXType record) {
  std::vector<CXCursor> fields;
  clang_Type_visitFields(
      record,
      [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
      },
      &fields);
  std::vector<Member> members;
  int anonymous = 0;
  for (const CXCursor field : fields) {
    const CXType type = clang_getCursorType(field);
    Member member{.name = take_string(clang_getCursorSpelling(field)),
                  .type = types.of(type),
                  .bit_offset = clang_Cursor_getOffsetOfField(field),
                  .type_size = std::max<int64_t>(clang_Type_getSizeOf(type), 0),
                  .is_bit_field = clang_Cursor_isBitField(field) != 0,
                  .integer_kind = integer_kind_of(type)};
    member.bits = member.is_bit_field ? clang_getFieldDeclBitWidth(field) : 8 * member.type_size;
    if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type)))
      member.name = "anon" + std::to_string(anonymous++);
    if (!member.name.empty()) members.push_back(std::move(member));
  }
  return members;
}

// A keyword gets a _ in front, and more until no other member has the name.
std::string field_name(const Member& member, const std::vector<Member>& all) {
  const bool is_keyword =
      llvm::is_contained({"chan", "defer", "fallthrough", "func", "go", "import", "interface", "map",
                          "package", "range", "select", "type", "var"},
                         llvm::StringRef(member.name));
  std::string name = member.name;
  while (is_keyword && std::ranges::count(all, name, &Member::name) > 0) name.insert(0, "_");
  return name;
}

class RecordWriter {
 public:
  RecordWriter(GoTypes& types, CXType record, GoType& type)
      : type_(type),
        members_(members_of(types, record)),
        size_(clang_Type_getSizeOf(record)),
        is_union_(clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl) {
    c_alignment_ = std::min<int64_t>(clang_Type_getAlignOf(record), largest_alignment);
    // A typedef may align a record beyond its size.
    while (size_ % c_alignment_ != 0) c_alignment_ /= 2;
  }

  std::string write() {
    for (const Member& member : members_) {
      type_.has_pointers |= member.type.has_pointers;
      const bool is_addressable = !member.is_bit_field && member.offset() % member.type.alignment == 0 &&
                                  size_ % member.type.alignment == 0;
      skipped_member_ |= !is_addressable || (is_union_ && members_.size() > 1);
      if (!is_addressable) {
        if (member.integer_kind != CXType_Invalid) add_bit_field(member);
        continue;
      }
      if (is_union_) add_union_field(member);
      // Go would pad a struct that ends in an empty field.
      const bool is_trailing = member.type_size == 0 && member.offset() == size_;
      if ((!is_union_ || members_.size() == 1) && !is_trailing) add_field(member);
    }
    if (is_union_ && end_ == 0 && type_.has_pointers && c_alignment_ >= 4) {
      // The collector must see whichever member is a pointer.
      fields_ += formatv("\t_Cgo0 [{0}]unsafe.Pointer\n", size_ / 4).str();
      end_ = size_;
    }
    if (type_.alignment < c_alignment_) {
      fields_.insert(0, formatv("\t_ [0]uint{0}\n", 8 * c_alignment_).str());
      type_.alignment = c_alignment_;
    }
    pad_to(size_, type_.alignment);
    return "type " + type_.text + " struct {\n" + fields_ + "}\n" + methods_;
  }

 private:
  // Only where Go would not pad by itself, so that literals without keys work for plain structs.
  void pad_to(int64_t offset, int64_t alignment) {
    const bool is_needed = std::exchange(skipped_member_, false) ||
                           offset != static_cast<int64_t>(llvm::alignTo(end_, alignment));
    if (is_needed && offset > end_) fields_ += formatv("\t_Cgo{0} [{1}]byte\n", end_, offset - end_).str();
  }

  void add_field(const Member& member) {
    pad_to(member.offset(), member.type.alignment);
    fields_ += "\t" + field_name(member, members_) + " " + member.type.text + "\n";
    end_ = member.offset() + member.type_size;
    type_.alignment = std::max(type_.alignment, member.type.alignment);
  }

  void add_union_field(const Member& member) {
    methods_ += formatv("func (u *{0}) unionfield_{1}() *{2} {{ return (*{2})(unsafe.Pointer(u)) }\n",
                        type_.text, member.name, member.type.text)
                    .str();
  }

  // The bits are read and written in units of the declared type, as C does, where the record is aligned for
  // that.
  void add_bit_field(const Member& member) {
    const int64_t unit = 8 * std::min(member.type_size, c_alignment_);
    std::string load = "0";
    std::string store;
    for (int64_t done = 0; done < member.bits;) {
      const int64_t bit = member.bit_offset + done;
      const int64_t count = std::min(member.bits - done, unit - bit % unit);
      const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(count);
      const std::string place =
          formatv("*(*uint{0})(unsafe.Add(unsafe.Pointer(s), {1}))", unit, bit / unit * unit / 8);
      load += formatv(" | uint64({0}>>{1}&{2})<<{3}", place, bit % unit, mask, done).str();
      store += formatv("\t{0} = {0}&^({2}<<{1}) | uint{4}(bits>>{3}&{2})<<{1}\n", place, bit % unit, mask,
                       done, unit)
                   .str();
      done += count;
    }

    const bool is_bool = member.integer_kind == CXType_Bool;
    if (member.integer_kind >= CXType_Char_S) load = formatv("int64({0})<<{1}>>{1}", load, 64 - member.bits);
    methods_ += formatv("func (s *{0}) bitfield_{1}() {2} {{ return {2}({3}{4}) }\n", type_.text, member.name,
                        member.type.text, load, is_bool ? " != 0" : "")
                    .str();
    methods_ += formatv("func (s *{0}) set_bitfield_{1}(value {2}) {{\n\t{3}\n{4}}\n", type_.text,
                        member.name, member.type.text,
                        is_bool ? "var bits uint64; if value { bits = 1 }" : "bits := uint64(value)", store)
                    .str();
  }

  GoType& type_;
  std::vector<Member> members_;
  int64_t size_;
  bool is_union_;
  int64_t c_alignment_ = 1;
  int64_t end_ = 0;  // Of the last Go field.
  bool skipped_member_ =
      false;  // Since then. Its bytes need a field with a name, or Go would not compare them.
  std::string fields_;
  std::string methods_;
};

}  // namespace

std::string declare_record(GoTypes& types, CXType record, GoType& type) {
  return RecordWriter(types, record, type).write();
}

}  // namespace vole::cgo
