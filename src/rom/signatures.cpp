#include "rom/signatures.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>

#include "rom/object_file.h"

namespace vole::rom {
namespace {

using namespace llvm::dwarf;
using Die = llvm::DWARFDie;

Die type_of(Die die) { return die.getAttributeValueAsReferencedDie(DW_AT_type); }
uint64_t number(Die die, Attribute attribute) { return toUnsigned(die.find(attribute), 0); }
std::string name_of(Die die) { return toString(die.find(DW_AT_name), ""); }

bool is_record(Die die) {
  return llvm::is_contained({DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type}, die.getTag());
}

// With its C++ namespaces and classes.
std::string full_name(Die die) {
  std::string name = name_of(die);
  for (Die scope = die.getParent(); !name.empty() && scope; scope = scope.getParent()) {
    if (is_record(scope) || scope.getTag() == DW_TAG_namespace) name = name_of(scope) + "::" + name;
  }
  return name;
}

struct Descriptions {
  std::map<uint64_t, Die> functions;   // By address.
  std::map<std::string, Die> records;  // A unit that only declares a struct may find it in another.
};

// Line tables and assemblers describe functions too, but give them no types.
bool has_types(llvm::DWARFUnit& unit) {
  const uint64_t language = number(unit.getUnitDIE(), DW_AT_language);
  if (language == DW_LANG_Mips_Assembler || language == DW_LANG_Go) return false;
  // A C++ file may have no types to give. Clang's line tables, unlike GCC's, then differ in this attribute.
  const bool is_clang = toStringRef(unit.getUnitDIE().find(DW_AT_producer)).contains("clang");
  return llvm::any_of(unit.dies(), [&](const llvm::DWARFDebugInfoEntry& entry) {
    const Die die(&unit, &entry);
    return die.find({DW_AT_type, DW_AT_prototyped}) || (is_clang && die.find(DW_AT_decl_line));
  });
}

Descriptions collect(llvm::DWARFContext& context) {
  Descriptions found;
  for (const auto& unit : context.compile_units()) {
    if (!has_types(*unit)) continue;
    for (const llvm::DWARFDebugInfoEntry& entry : unit->dies()) {
      const Die die(unit.get(), &entry);
      if (is_record(die) && !die.find(DW_AT_declaration)) found.records.try_emplace(full_name(die), die);
      if (die.getTag() != DW_TAG_subprogram) continue;
      auto ranges = llvm::expectedToOptional(die.getAddressRanges());
      if (ranges && !ranges->empty()) found.functions.try_emplace(ranges->front().LowPC & ~uint64_t{1}, die);
    }
  }
  return found;
}

class Writer {
 public:
  Writer(const Descriptions& descriptions, const std::set<std::string>& opaque)
      : descriptions_(descriptions), opaque_(opaque) {}

  Signature write(Die function) {
    // A copy that was also inlined, or a C++ method, has its types in another entry.
    for (Attribute link : {DW_AT_abstract_origin, DW_AT_specification}) {
      if (Die origin = function.getAttributeValueAsReferencedDie(link)) function = origin;
    }
    signature_.text = function_text(function);
    // Not by recursion, since a chain of pointers may be of any length.
    while (!pending_.empty()) {
      const auto [name, record] = pending_.back();
      pending_.pop_back();
      signature_.layouts[name] = layout_text(record);
    }
    return std::move(signature_);
  }

 private:
  std::string function_text(Die function) {
    std::vector<std::string> parameters;
    for (Die child : function.children()) {
      if (child.getTag() == DW_TAG_formal_parameter) parameters.push_back(text(type_of(child)));
      if (child.getTag() == DW_TAG_unspecified_parameters) parameters.emplace_back("...");
    }
    return text(type_of(function)) + " (" + llvm::join(parameters, ", ") + ")";
  }

  static std::string number_text(Die type) {
    const std::string bits = std::to_string(8 * number(type, DW_AT_byte_size));
    switch (number(type, DW_AT_encoding)) {
      case DW_ATE_boolean: return "bool";
      case DW_ATE_float: return "f" + bits;
      case DW_ATE_complex_float: return "complex" + bits;
      case DW_ATE_signed:
      case DW_ATE_signed_char: return "i" + bits;
      default: return "u" + bits;
    }
  }

  std::string array_text(Die array) {
    std::string result = text(type_of(array));
    for (Die range : array.children()) {
      const std::optional<uint64_t> last = toUnsigned(range.find(DW_AT_upper_bound));
      result += "[" + std::to_string(last ? *last + 1 : number(range, DW_AT_count)) + "]";
    }
    return array.find(DW_AT_GNU_vector) ? "vector " + result : result;
  }

  // A struct without a name takes that of the nearest typedef.
  std::string text(Die type, bool is_pointee = false, const std::string& alias = {}) {
    if (!type) return "void";
    if (is_record(type)) return record_text(type, is_pointee, alias);
    switch (type.getTag()) {
      case DW_TAG_base_type: return number_text(type);
      case DW_TAG_enumeration_type: return "enum" + std::to_string(8 * number(type, DW_AT_byte_size));
      case DW_TAG_pointer_type:
      case DW_TAG_reference_type:
      case DW_TAG_rvalue_reference_type: return text(type_of(type), true) + "*";
      case DW_TAG_ptr_to_member_type: return text(type_of(type), true) + "::*";
      case DW_TAG_array_type: return array_text(type);
      case DW_TAG_subroutine_type: return function_text(type);
      case DW_TAG_typedef: return text(type_of(type), is_pointee, full_name(type));
      case DW_TAG_atomic_type: return "atomic " + text(type_of(type), is_pointee, alias);
      default: return text(type_of(type), is_pointee, alias);
    }
  }

  std::string record_text(Die record, bool is_pointee, const std::string& alias) {
    const std::string keyword = record.getTag() == DW_TAG_union_type ? "union " : "struct ";
    const std::string own_name = full_name(record);
    const std::string& name = own_name.empty() ? alias : own_name;
    if (name.empty()) return keyword + layout_text(record);
    if (record.find(DW_AT_declaration)) {
      const auto definition = descriptions_.records.find(name);
      record = definition == descriptions_.records.end() ? Die() : definition->second;
    }
    const bool is_hidden = is_pointee && (opaque_.contains(name) || opaque_.contains(alias));
    if (record && !is_hidden && signature_.layouts.try_emplace(keyword + name).second)
      pending_.emplace_back(keyword + name, record);
    return keyword + name;
  }

  // In bytes, or for a bit-field as "byte.bit:width".
  static std::string place_text(Die member) {
    const uint64_t offset = number(member, DW_AT_data_member_location);
    const uint64_t width = number(member, DW_AT_bit_size);
    if (width == 0) return std::to_string(offset);
    uint64_t bit = number(member, DW_AT_data_bit_offset);
    // Before version 5, DWARF counts from the top of the word.
    if (const auto from_top = member.find(DW_AT_bit_offset))
      bit = 8 * (offset + number(member, DW_AT_byte_size)) - from_top->getRawUValue() - width;
    return std::to_string(bit / 8) + "." + std::to_string(bit % 8) + ":" + std::to_string(width);
  }

  std::string member_text(Die member) {
    const std::string name = name_of(member);
    if (member.getTag() == DW_TAG_inheritance)
      return "base " + text(type_of(member)) + " @" + place_text(member);
    if (member.getTag() == DW_TAG_subprogram && member.find(DW_AT_virtuality))
      return "virtual " + name + " " + function_text(member);
    if (member.getTag() != DW_TAG_member || member.find(DW_AT_declaration)) return {};
    // Each compiler has its own name and type for this.
    if (member.find(DW_AT_artificial)) return "vtable @" + place_text(member);
    return text(type_of(member)) + (name.empty() ? "" : " " + name) + " @" + place_text(member);
  }

  std::string layout_text(Die record) {
    std::string result = "{";
    for (Die child : record.children()) {
      if (const std::string member = member_text(child); !member.empty()) result += member + "; ";
    }
    // C++ passes a class in another way once it has a destructor or a copy constructor.
    if (number(record, DW_AT_calling_convention) == DW_CC_pass_by_reference) result += "not trivial; ";
    return result + "size " + std::to_string(number(record, DW_AT_byte_size)) + "}";
  }

  const Descriptions& descriptions_;
  const std::set<std::string>& opaque_;
  Signature signature_;
  std::vector<std::pair<std::string, Die>> pending_;
};

}  // namespace

std::vector<Signature> read_signatures(std::string_view elf, const std::vector<uint64_t>& addresses,
                                       const std::set<std::string>& opaque) {
  const auto file = open_object(elf);
  // What cannot be read counts as not described, and the user is told of that.
  const auto ignore = [](llvm::Error failure) { llvm::consumeError(std::move(failure)); };
  const auto context = llvm::DWARFContext::create(*file, llvm::DWARFContext::ProcessDebugRelocations::Ignore,
                                                  nullptr, "", ignore, ignore);
  const Descriptions descriptions = collect(*context);
  std::vector<Signature> signatures;
  for (uint64_t address : addresses) {
    const auto found = descriptions.functions.find(address & ~uint64_t{1});
    signatures.push_back(found == descriptions.functions.end()
                             ? Signature()
                             : Writer(descriptions, opaque).write(found->second));
  }
  return signatures;
}

}  // namespace vole::rom
