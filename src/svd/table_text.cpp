// The stored form of a register table: one item a line, led by its keyword. Indentation is only for readers.
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>
#include <span>

#include "support/error.h"
#include "support/text.h"
#include "svd/table.h"

namespace vole::svd {
namespace {

constexpr uint32_t format_version = 1;
// In the order of Access and of WriteEffect.
constexpr std::array<std::string_view, 3> access_words = {"rw", "ro", "wo"};
constexpr std::array<std::string_view, 7> effect_words = {"store", "w1c", "w1s", "w1t", "w0c", "w0s", "w0t"};
constexpr std::string_view read_effect_word = "read-effect";

std::string hex(uint32_t value) { return value ? "0x" + llvm::utohexstr(value, /*LowerCase=*/true) : "0"; }
std::string word(Access access) { return std::string(access_words[static_cast<size_t>(access)]); }

std::string format_field(const Field& field) {
  std::string line = "field " + field.name + " " + std::to_string(field.lsb) + " " +
                     std::to_string(field.width) + " " + word(field.access);
  if (field.write_effect != WriteEffect::store) {
    line += " " + std::string(effect_words[static_cast<size_t>(field.write_effect)]);
  }
  if (field.read_has_effect) line += " " + std::string(read_effect_word);
  for (const NamedValue& value : field.values) line += " " + value.name + "=" + std::to_string(value.value);
  return line;
}

void format_registers(const std::vector<Register>& registers, const std::string& indent, std::string& out) {
  for (auto item = registers.begin(); item != registers.end(); ++item) {
    out += indent + (item->is_cluster() ? "cluster " : "register ") + item->name + " " + hex(item->offset);
    if (!item->is_cluster()) {
      out += " " + std::to_string(item->bits) + " " + word(item->access) + " " + hex(item->reset);
    }
    if (item->count) out += " array " + std::to_string(item->count) + " " + hex(item->stride);
    if (item->is_cluster()) {
      out += "\n";
      format_registers(item->members, indent + " ", out);
      out += indent + "end\n";
      continue;
    }
    auto twin = std::ranges::find(registers.begin(), item, item->fields, &Register::fields);
    if (!item->fields.empty() && twin != item &&
        std::ranges::find(registers, twin->name, &Register::name) == twin) {
      out += " like " + twin->name + "\n";
      continue;
    }
    out += "\n";
    for (const Field& field : item->fields) out += indent + " " + format_field(field) + "\n";
  }
}

class TableReader {
 public:
  explicit TableReader(const std::string& path) : path_(path) {}

  Table read(llvm::StringRef text) {
    text = without_byte_order_mark(text);
    bool versioned = false;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      ++line_;
      words_.clear();
      next_ = 0;
      llvm::SplitString(line.split('#').first, words_);
      if (words_.empty()) continue;
      if (versioned) {
        read_item();
      } else {
        read_version();
        versioned = true;
      }
      if (next_ < words_.size()) fail("unexpected \"" + take() + "\"");
    }
    if (!versioned) fail("not a register table");
    if (open_.size() > 1) fail("a cluster lacks its end");
    validate(table_, path_);
    return std::move(table_);
  }

 private:
  [[noreturn]] void fail(const std::string& why) const {
    throw Error(path_ + ":" + std::to_string(line_) + ": " + why);
  }

  std::string take() {
    if (next_ == words_.size()) fail("the line ends too soon");
    return words_[next_++].str();
  }

  bool accept(std::string_view wanted) {
    if (next_ == words_.size() || std::string_view(words_[next_]) != wanted) return false;
    ++next_;
    return true;
  }

  uint32_t to_number(llvm::StringRef text) const {
    uint32_t value = 0;
    if (text.getAsInteger(0, value)) fail("\"" + text.str() + "\" is not a 32-bit number");
    return value;
  }

  uint32_t number() { return to_number(take()); }

  Access access() {
    for (size_t index = 0; index < access_words.size(); ++index) {
      if (accept(access_words[index])) return static_cast<Access>(index);
    }
    fail("expected rw, ro or wo");
  }

  void read_version() {
    if (!accept("vole-registers")) fail("not a register table");
    if (uint32_t version = number(); version != format_version) {
      fail("this release cannot read version " + std::to_string(version) + " of the register table");
    }
  }

  void read_item() {
    if (accept("field")) return read_field();
    if (accept("register")) return read_register();
    if (accept("cluster")) return read_cluster();
    if (accept("end")) return end_cluster();
    if (accept("block")) return read_block();
    if (accept("peripheral")) return read_peripheral();
    if (accept("interrupt")) return table_.interrupts.push_back({take(), number()});
    if (!accept("device")) fail("unknown item \"" + take() + "\"");
    table_.device = take();
  }

  void read_block() {
    if (open_.size() > 1) fail("a cluster lacks its end");
    open_ = {&table_.blocks.emplace_back(Block{take()}).registers};
  }

  void read_peripheral() {
    Peripheral peripheral{take(), number()};
    std::string name = take();
    auto block = std::ranges::find(table_.blocks, name, &Block::name);
    if (block == table_.blocks.end()) fail("no block " + name + " comes before this line");
    peripheral.block = block - table_.blocks.begin();
    table_.peripherals.push_back(std::move(peripheral));
  }

  std::vector<Register>& siblings() {
    if (open_.empty()) fail("expected a block first");
    return *open_.back();
  }

  void read_array(Register& item) {
    if (!accept("array")) return;
    item.count = number();
    item.stride = number();
  }

  void read_cluster() {
    if (open_.size() > max_cluster_depth) fail("clusters are nested too deeply");
    Register& cluster = siblings().emplace_back(Register{take(), number()});
    read_array(cluster);
    open_.push_back(&cluster.members);
  }

  void end_cluster() {
    if (open_.size() < 2 || siblings().empty()) fail("end must follow a cluster's registers");
    open_.pop_back();
  }

  void read_register() {
    Register item{
        .name = take(), .offset = number(), .bits = number(), .access = access(), .reset = number()};
    read_array(item);
    if (accept("like")) {
      std::string name = take();
      auto twin = std::ranges::find(siblings(), name, &Register::name);
      if (twin == siblings().end()) fail("no register " + name + " comes before this line");
      item.fields = twin->fields;
    }
    siblings().push_back(std::move(item));
  }

  void read_field() {
    if (siblings().empty() || siblings().back().is_cluster()) fail("a field must follow its register");
    Field field{take(), number(), number(), access()};
    for (size_t index = 0; index < effect_words.size(); ++index) {
      if (accept(effect_words[index])) field.write_effect = static_cast<WriteEffect>(index);
    }
    field.read_has_effect = accept(read_effect_word);
    while (next_ < words_.size()) {
      auto [name, value] = words_[next_++].split('=');
      field.values.push_back({name.str(), to_number(value)});
    }
    siblings().back().fields.push_back(std::move(field));
  }

  const std::string& path_;
  Table table_;
  std::vector<std::vector<Register>*> open_;  // The current block's list, then each open cluster's.
  llvm::SmallVector<llvm::StringRef, 16> words_;
  size_t next_ = 0;
  size_t line_ = 0;
};

}  // namespace

Table parse_table(std::string_view text, const std::string& path) { return TableReader(path).read(text); }

std::string format_table(const Table& table) {
  std::string out = "vole-registers " + std::to_string(format_version) + "\ndevice " + table.device + "\n";
  for (const NamedValue& interrupt : table.interrupts) {
    out += "interrupt " + interrupt.name + " " + std::to_string(interrupt.value) + "\n";
  }
  for (const Block& block : table.blocks) {
    out += "block " + block.name + "\n";
    format_registers(block.registers, "", out);
  }
  for (const Peripheral& peripheral : table.peripherals) {
    out += "peripheral " + peripheral.name + " " + hex(peripheral.base) + " " +
           table.blocks[peripheral.block].name + "\n";
  }
  return out;
}

}  // namespace vole::svd
