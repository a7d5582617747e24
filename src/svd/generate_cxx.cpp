// One header for each block, so that a driver parses only its own registers. firmware/register.h has the
// types.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "svd/generate.h"

namespace vole::svd {
namespace {

// Keywords, macros of the C library, and what the base classes have.
constexpr std::string_view reserved_words =
    " address alignas alignof and asm assert auto bits bool break case catch char class compl concept const "
    "continue "
    "default delete do double else enum errno explicit export extern false float for friend goto if inline "
    "int "
    "linux long lsb mask mutable namespace new not operator or private protected public register requires "
    "return "
    "short signed sizeof static stderr stdin stdout struct switch template this throw true try typedef "
    "typename "
    "union unix unsigned using value virtual void volatile while xor ";

std::string hex(uint32_t value) { return "0x" + llvm::utohexstr(value); }

std::string snake_case(const std::string& name) {
  std::string result = llvm::convertToSnakeFromCamelCase(name);
  if (llvm::isDigit(result[0])) return "_" + result;
  return reserved_words.find(" " + result + " ") == std::string_view::npos ? result : result + "_";
}

// Names of registers are all in one case, and digits do not end their words: I2C0 is i2c0.
std::string member_name(const std::string& name) { return snake_case(llvm::StringRef(name).lower()); }

std::string camel_case(const std::string& name) {
  std::string result;
  for (llvm::StringRef word : llvm::split(name, '_')) {
    if (word.empty()) continue;
    // Keep GPIO1_2 apart from GPIO12.
    if (llvm::isDigit(word[0]) && (result.empty() || llvm::isDigit(result.back()))) result += '_';
    result += llvm::toUpper(word[0]) + word.drop_front().lower();
  }
  return result.empty() || result == "Block" || result == "Tag" ? result + "_" : result;
}

class Scope {
 public:
  std::string unique(std::string name) {
    while (!taken_.insert(name).second) name += '_';
    return name;
  }

 private:
  llvm::StringSet<> taken_;
};

const char* access_name(Access access) {
  if (access == Access::read_write) return "vole::Access::read_write";
  return access == Access::read_only ? "vole::Access::read_only" : "vole::Access::write_only";
}

void write_fields(const Register& item, std::string& out) {
  uint32_t inert_as_zero = 0;
  uint32_t inert_as_one = 0;
  for (const Field& field : item.fields) {
    if (field.write_effect == WriteEffect::store) continue;
    (field.write_effect <= WriteEffect::one_toggles ? inert_as_zero : inert_as_one) |= field.mask();
  }
  out += "struct Tag { static constexpr uint32_t inert_as_zero = " + hex(inert_as_zero) +
         ", inert_as_one = " + hex(inert_as_one) + "; };\n";
  Scope fields;
  for (const Field& field : item.fields) {
    out += "struct " + fields.unique(camel_case(field.name)) + " : vole::Field<Tag, " +
           std::to_string(field.lsb) + ", " + std::to_string(field.width) + ", " + access_name(field.access) +
           "> {";
    Scope values;
    for (const NamedValue& value : field.values) {
      bool one_case = llvm::none_of(value.name, llvm::isLower);
      out += "\n  static constexpr Self " +
             values.unique(one_case ? member_name(value.name) : snake_case(value.name)) + "{" +
             hex(value.value) + "};";
    }
    out += "};\n";
  }
}

void write_block(const std::vector<Register>& registers, std::string& out) {
  Scope types;
  Scope members;
  std::string accessors;
  for (const Register& item : registers) {
    std::string name = types.unique(camel_case(item.name));
    out += "namespace " + name + " {\n";
    if (item.is_cluster()) {
      write_block(item.members, out);
    } else {
      write_fields(item, out);
    }
    out += "}\n";
    std::string type = item.is_cluster()
                           ? name + "::Block"
                           : "vole::Register<" + name + "::Tag, uint" + std::to_string(item.bits) + "_t, " +
                                 access_name(item.access) + ">";
    accessors += "  [[gnu::always_inline]] constexpr " + type + " " + members.unique(member_name(item.name)) +
                 (item.count ? "(uint32_t index)" : "()") + " const { return {address + " + hex(item.offset) +
                 (item.count ? " + index * " + hex(item.stride) : "") + "}; }\n";
  }
  out += "struct Block {\n  uintptr_t address;\n" + accessors + "};\n";
}

}  // namespace

std::map<std::string, std::string> generate_cxx(const Table& table, const std::string& name_space) {
  std::string opening = "// Generated from the register table of the " + table.device + ".\n#pragma once\n\n";
  std::map<std::string, std::string> headers;
  Scope names;
  for (size_t index = 0; index < table.blocks.size(); ++index) {
    const Block& block = table.blocks[index];
    std::string name = names.unique(camel_case(block.name));
    std::string& out = headers["registers/" + llvm::StringRef(block.name).lower() + ".h"];
    out += opening;
    out += "#include <register.h>\n\nnamespace " + name_space + " {\n";
    out += "namespace " + name + " {\n";
    write_block(block.registers, out);
    out += "}\n";
    for (const Peripheral& peripheral : table.peripherals) {
      if (peripheral.block != index) continue;
      out += "inline constexpr " + name + "::Block " + names.unique(member_name(peripheral.name)) + "{" +
             hex(peripheral.base) + "};\n";
    }
    out += "}\n";
  }
  std::string& out = headers["registers/interrupts.h"];
  out = opening + "namespace " + name_space + "::irq {\n";
  for (const NamedValue& interrupt : table.interrupts) {
    out += "inline constexpr int " + member_name(interrupt.name) + " = " + std::to_string(interrupt.value) +
           ";\n";
  }
  out += "}\n";
  return headers;
}

}  // namespace vole::svd
