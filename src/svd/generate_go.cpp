// For a field TXFF in register UARTFR of block UART0, TinyGo's programs expect the type UART0_Type with a
// member UARTFR, the constants UART0_UARTFR_TXFF, ..._Pos and ..._Msk, and the methods GetUARTFR_TXFF and
// SetUARTFR_TXFF.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

#include "svd/generate.h"

namespace vole::svd {
namespace {

std::string hex(uint32_t value) { return "0x" + llvm::utohexstr(value, /*LowerCase=*/true); }

std::string exported(const std::string& name) {
  std::string upper = llvm::StringRef(name).upper();
  return llvm::isAlpha(upper[0]) ? upper : "X" + upper;
}

class GoWriter {
 public:
  std::string write(const Table& table, const std::string& package) {
    uint32_t last_interrupt = 0;
    for (const NamedValue& interrupt : table.interrupts) {
      constant("IRQ_" + interrupt.name, std::to_string(interrupt.value));
      last_interrupt = std::max(last_interrupt, interrupt.value);
    }
    constant("IRQ_max", std::to_string(last_interrupt));
    constant("Device", "\"" + table.device + "\"");

    std::string variables;
    for (const Peripheral& peripheral : table.peripherals) {
      if (!names_.insert(exported(peripheral.name)).second) continue;
      variables += "\t" + exported(peripheral.name) + " = (*" +
                   exported(table.blocks[peripheral.block].name) + "_Type)(unsafe.Pointer(uintptr(" +
                   hex(peripheral.base) + ")))\n";
    }
    for (const Block& block : table.blocks) write_struct(exported(block.name), block.registers, 0);
    return "// Code generated from the register table of the " + table.device + ". DO NOT EDIT.\n\npackage " +
           package + "\n\nimport (\n\t\"runtime/volatile\"\n\t\"unsafe\"\n)\n\nvar (\n" + variables +
           ")\n\nconst (\n" + constants_ + ")\n" + types_ + "\n" + methods_;
  }

 private:
  void constant(const std::string& name, const std::string& value) {
    if (names_.insert(name).second) constants_ += "\t" + name + " = " + value + "\n";
  }

  void write_constants(const std::string& prefix, const Register& item) {
    for (const Field& field : item.fields) {
      std::string name = prefix + "_" + llvm::StringRef(field.name).upper();
      constant(name + "_Pos", std::to_string(field.lsb));
      constant(name + "_Msk", hex(field.mask()));
      if (field.width == 1) constant(name, hex(field.mask()));
      for (const NamedValue& value : field.values) constant(name + "_" + value.name, hex(value.value));
    }
  }

  void write_accessors(const std::string& type, const std::string& member, const Register& item) {
    std::string word = "uint" + std::to_string(item.bits);
    std::string place = "o." + member + (item.count ? "[i]" : "");
    for (const Field& field : item.fields) {
      bool whole = field.width == item.bits;
      std::string name = whole || exported(field.name) == member
                             ? member
                             : member + "_" + llvm::StringRef(field.name).upper();
      if (!names_.insert(type + "." + name).second) continue;
      std::string shift = std::to_string(field.lsb);
      std::string mask = hex(field.mask() >> field.lsb);
      methods_ += (llvm::Twine("func (o *") + type + ") Set" + name + (item.count ? "(i int, v " : "(v ") +
                   word + ") { " + place +
                   (whole ? ".Set(v)" : ".ReplaceBits(v&" + mask + ", " + mask + ", " + shift + ")") + " }\n")
                      .str();
      methods_ +=
          (llvm::Twine("func (o *") + type + ") Get" + name + (item.count ? "(i int) " : "() ") + word +
           " { return " + place + ".Get()" + (whole ? "" : " >> " + shift + " & " + mask) + " }\n")
              .str();
    }
  }

  // Returns the struct's size, which is at least `stride`.
  uint64_t write_struct(const std::string& prefix, const std::vector<Register>& registers, uint32_t stride) {
    std::string type = prefix + "_Type";
    std::string body;
    llvm::StringSet<> members;
    uint64_t end = 0;
    auto pad_to = [&](uint64_t offset) {
      if (offset > end) body += "\t_ [" + std::to_string(offset - end) + "]byte\n";
      end = std::max(end, offset);
    };
    for (const Register& item : registers) {
      std::string member = exported(item.name);
      std::string full_name = prefix + "_" + llvm::StringRef(item.name).upper();
      if (!members.insert(member).second) continue;
      write_constants(full_name, item);
      // A struct cannot hold a second name for one address, or a register that is not aligned.
      if (item.offset < end || item.offset % (item.bits / 8) != 0) continue;

      uint64_t size = item.is_cluster() ? write_struct(full_name, item.members, item.stride) : item.bits / 8;
      std::string element =
          item.is_cluster() ? full_name + "_Type" : "volatile.Register" + std::to_string(item.bits);
      if (item.count && item.stride != size) {
        // Elements with gaps between them become members of their own.
        for (uint64_t index = 0; index < item.count; ++index) {
          if (item.offset + index * item.stride < end) continue;
          pad_to(item.offset + index * item.stride);
          body += (llvm::Twine("\t") + member + std::to_string(index) + " " + element + "\n").str();
          end += size;
        }
        continue;
      }
      pad_to(item.offset);
      body += (llvm::Twine("\t") + member + " " + (item.count ? "[" + std::to_string(item.count) + "]" : "") +
               element + "\n")
                  .str();
      end += size * std::max(item.count, 1U);
      write_accessors(type, member, item);
    }
    pad_to(stride);
    types_ += "\ntype " + type + " struct {\n" + body + "}\n";
    return end;
  }

  llvm::StringSet<> names_;
  std::string constants_;
  std::string types_;
  std::string methods_;
};

}  // namespace

std::string generate_go(const Table& table, const std::string& package) {
  return GoWriter().write(table, package);
}

}  // namespace vole::svd
