// Reads CMSIS-SVD. Two mechanisms hand properties on: `derivedFrom` copies them from a named element, and
// size, access and reset value pass down from the device through peripherals and clusters to registers.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "support/error.h"
#include "svd/table.h"

namespace vole::svd {
namespace {

using Node = pugi::xml_node;

constexpr int max_derivations = 16;

struct Defaults {
  uint32_t bits = 32;
  Access access = Access::read_write;
  uint32_t reset = 0;
};

llvm::StringRef text_of(Node node) { return llvm::StringRef(node.child_value()).trim(); }
llvm::StringRef name_of(Node node) { return text_of(node.child("name")); }

// Vendors' names sometimes hold spaces and punctuation.
std::string identifier(llvm::StringRef text) {
  std::string name = text.str();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

std::string with_index(llvm::StringRef pattern, const std::string& index) {
  auto [before, after] = pattern.split("%s");
  return identifier(pattern.contains("%s") ? before.str() + index + after.str() : pattern.str() + index);
}

// The element of that name among the children, or among those of a list such as <registers>.
Node named_child(Node parent, llvm::StringRef name) {
  for (Node list : {parent, parent.child("peripherals"), parent.child("registers"), parent.child("fields")}) {
    if (Node found = list.find_child([&](Node child) { return name_of(child) == name; })) return found;
  }
  return {};
}

class SvdReader {
 public:
  SvdReader(std::string_view xml, const std::string& path) : xml_(xml), path_(path) {}

  Table read() {
    pugi::xml_parse_result parsed = document_.load_buffer(xml_.data(), xml_.size());
    if (!parsed) fail_at(parsed.offset, std::string("not well-formed XML: ") + parsed.description());
    Node device = document_.child("device");
    if (!device.child("peripherals"))
      throw Error(path_ + ": not an SVD file: no <device> with <peripherals>");
    table_.device = identifier(text_of(required(device, "name")));
    for (Node node : device.child("peripherals").children("peripheral"))
      read_peripheral(node, inherit({}, device));
    std::ranges::stable_sort(table_.interrupts, {}, &NamedValue::value);
    validate(table_, path_);
    return std::move(table_);
  }

 private:
  [[noreturn]] void fail_at(ptrdiff_t offset, const std::string& why) const {
    auto line = std::ranges::count(xml_.substr(0, std::max<ptrdiff_t>(offset, 0)), '\n') + 1;
    throw Error(path_ + ":" + std::to_string(line) + ": " + why);
  }
  [[noreturn]] void fail(Node node, const std::string& why) const { fail_at(node.offset_debug(), why); }

  // Derivation can multiply a small file, so everything that is read counts against one limit.
  void spend(Node node, uint64_t items) {
    spent_ += items;
    if (spent_ > max_registers) {
      fail(node, "more than " + std::to_string(max_registers) + " registers, fields and values");
    }
  }

  // What `derivedFrom` names: a dotted path, which starts in any enclosing scope.
  Node origin(Node node) const {
    llvm::StringRef path = node.attribute("derivedFrom").value();
    if (path.empty()) return {};
    for (Node scope = node.parent(); scope; scope = scope.parent()) {
      Node found = scope;
      for (llvm::StringRef part : llvm::split(path, '.')) found = named_child(found, part);
      if (!found && std::string_view(node.name()) == "enumeratedValues") {
        found = scope.find_node([&](Node other) {
          return std::string_view(other.name()) == node.name() && name_of(other) == path;
        });
      }
      if (found && found != node) return found;
    }
    fail(node, "derivedFrom names \"" + path.str() + "\", which does not exist");
  }

  // The child element, from the node itself or from what it derives from.
  Node property(Node node, const char* name) const {
    Node holder = node;
    for (int step = 0; holder; ++step, holder = origin(holder)) {
      if (step == max_derivations) fail(node, "derivedFrom forms a cycle or too long a chain");
      if (Node child = holder.child(name)) return child;
    }
    return {};
  }

  Node required(Node node, const char* name) const {
    Node child = property(node, name);
    if (!child) fail(node, std::string("<") + node.name() + "> lacks <" + name + ">");
    return child;
  }

  uint32_t to_number(Node node, llvm::StringRef text) const {
    llvm::StringRef digits = text.trim().ltrim('+');
    unsigned radix = 10;
    if (digits.consume_front_insensitive("0x")) radix = 16;
    if (radix == 10 && (digits.consume_front("#") || digits.consume_front("0b"))) radix = 2;
    uint32_t value = 0;
    if (digits.getAsInteger(radix, value)) fail(node, "\"" + text.str() + "\" is not a 32-bit number");
    return value;
  }

  uint32_t number(Node node) const { return to_number(node, text_of(node)); }

  Access access(Node node, Access otherwise) const {
    Node child = property(node, "access");
    if (!child) return otherwise;
    std::string text = text_of(child).lower();
    if (text == "read-only") return Access::read_only;
    return text == "write-only" || text == "writeonce" ? Access::write_only : Access::read_write;
  }

  Defaults inherit(Defaults defaults, Node node) const {
    if (Node size = property(node, "size")) defaults.bits = number(size);
    if (Node reset = property(node, "resetValue")) defaults.reset = number(reset);
    defaults.access = access(node, defaults.access);
    return defaults;
  }

  struct Copy {
    std::string name;
    uint32_t distance;
  };

  // The elements that <dim> makes of one, each under a name of its own.
  std::vector<Copy> copies(Node node) {
    llvm::StringRef name = text_of(required(node, "name"));
    Node dim = property(node, "dim");
    spend(node, dim ? number(dim) : 1);
    if (!dim) return {{identifier(name), 0}};

    std::string pattern = name.consume_back("[%s]") ? name.str() + "%s" : name.str();
    llvm::StringRef indices = text_of(property(node, "dimIndex"));
    llvm::SmallVector<llvm::StringRef> listed;
    if (!indices.contains('-')) llvm::SplitString(indices, listed, ", \t\r\n");
    if (!listed.empty() && listed.size() != number(dim)) fail(dim, "<dimIndex> does not match <dim>");
    llvm::StringRef first = indices.contains('-') ? indices.split('-').first : "0";
    bool lettered = first.size() == 1 && llvm::isAlpha(first[0]);

    std::vector<Copy> result;
    uint32_t stride = number(required(node, "dimIncrement"));
    for (uint32_t index = 0, count = number(dim); index < count; ++index) {
      std::string label = !listed.empty() ? listed[index].str()
                          : lettered      ? std::string(1, static_cast<char>(first[0] + index))
                                          : std::to_string(to_number(node, first) + index);
      result.push_back({with_index(pattern, label), index * stride});
    }
    return result;
  }

  void read_position(Node node, Field& field) const {
    uint32_t msb = 0;
    if (Node offset = property(node, "bitOffset")) {
      Node width = property(node, "bitWidth");
      field.lsb = number(offset);
      msb = field.lsb + (width ? number(width) : 1) - 1;
    } else if (Node range = property(node, "bitRange")) {
      auto [high, low] = text_of(range).trim("[]").split(':');
      field.lsb = to_number(range, low);
      msb = to_number(range, high);
    } else {
      field.lsb = number(required(node, "lsb"));
      msb = number(required(node, "msb"));
    }
    field.width = msb - field.lsb + 1;
  }

  void read_values(Node node, Field& field) {
    for (Node list = property(node, "enumeratedValues"); list; list = list.next_sibling("enumeratedValues")) {
      for (Node item = property(list, "enumeratedValue"); item; item = item.next_sibling("enumeratedValue")) {
        spend(item, 1);
        llvm::StringRef value = text_of(item.child("value"));
        // A default, or a pattern with bits that do not matter, stands for no one number.
        if (value.empty() || (value.starts_with("#") && value.contains_insensitive('x'))) continue;
        std::string name = identifier(text_of(required(item, "name")));
        if (std::ranges::find(field.values, name, &NamedValue::name) == field.values.end()) {
          field.values.push_back({name, to_number(item, value)});
        }
      }
    }
  }

  void read_field(Node node, Node owner, Register& item) {
    auto own_or_owners = [&](const char* name) {
      Node own = property(node, name);
      return own ? own : property(owner, name);
    };
    Field field{.access = access(node, item.access)};
    read_position(node, field);
    field.read_has_effect = !own_or_owners("readAction").empty();
    field.write_effect = llvm::StringSwitch<WriteEffect>(text_of(own_or_owners("modifiedWriteValues")))
                             .Case("oneToClear", WriteEffect::one_clears)
                             .Case("oneToSet", WriteEffect::one_sets)
                             .Case("oneToToggle", WriteEffect::one_toggles)
                             .Case("zeroToClear", WriteEffect::zero_clears)
                             .Case("zeroToSet", WriteEffect::zero_sets)
                             .Case("zeroToToggle", WriteEffect::zero_toggles)
                             .Default(WriteEffect::store);
    read_values(node, field);
    for (const Copy& copy : copies(node)) {
      spend(node, field.values.size());
      Field& added = item.fields.emplace_back(field);
      added.name = copy.name;
      added.lsb += copy.distance;
    }
  }

  Register read_register(Node node, Defaults defaults, int depth) {
    defaults = inherit(defaults, node);
    Register item{.offset = number(required(node, "addressOffset"))};
    if (std::string_view(node.name()) == "cluster") {
      if (depth == max_cluster_depth) fail(node, "clusters are nested too deeply");
      Node first = property(node, "register");
      item.members =
          read_registers((first ? first : required(node, "cluster")).parent(), defaults, depth + 1);
      return item;
    }
    item.bits = defaults.bits;
    item.access = defaults.access;
    item.reset = defaults.reset;
    for (Node field : property(node, "fields").children("field")) read_field(field, node, item);
    std::ranges::stable_sort(item.fields, {}, &Field::lsb);
    return item;
  }

  std::vector<Register> read_registers(Node list, Defaults defaults, int depth) {
    std::vector<Register> registers;
    for (Node node : list.children()) {
      if (std::string_view kind = node.name(); kind != "register" && kind != "cluster") continue;
      uint64_t before = spent_;
      Register item = read_register(node, defaults, depth);
      uint64_t cost = spent_ - before;
      if (llvm::StringRef name = name_of(node); name.consume_back("[%s]")) {
        spend(node, 1);
        item.name = identifier(name);
        item.count = number(required(node, "dim"));
        item.stride = item.count ? number(required(node, "dimIncrement")) : 0;
        registers.push_back(std::move(item));
        continue;
      }
      for (const Copy& copy : copies(node)) {
        spend(node, cost);
        Register& added = registers.emplace_back(item);
        added.name = copy.name;
        added.offset += copy.distance;
      }
    }
    std::ranges::stable_sort(registers, {}, &Register::offset);
    return registers;
  }

  size_t block_of(Node peripheral, Defaults defaults) {
    Node list = property(peripheral, "registers");
    if (auto known = blocks_.find(list); list && known != blocks_.end()) return known->second;
    Node owner = list ? list.parent() : peripheral;
    Block block{identifier(text_of(owner.child("groupName"))),
                read_registers(list, inherit(defaults, owner), 0)};
    size_t index = std::ranges::find(table_.blocks, block) - table_.blocks.begin();
    if (index == table_.blocks.size()) {
      auto taken = [&] {
        return std::ranges::find(table_.blocks, block.name, &Block::name) != table_.blocks.end();
      };
      if (block.name.empty() || taken()) block.name = with_index(name_of(owner), "");
      while (taken()) block.name += "_";
      table_.blocks.push_back(std::move(block));
    }
    return blocks_[list] = index;
  }

  void read_peripheral(Node node, Defaults defaults) {
    size_t block = block_of(node, defaults);
    uint32_t base = number(required(node, "baseAddress"));
    for (const Copy& copy : copies(node))
      table_.peripherals.push_back({copy.name, base + copy.distance, block});
    for (Node interrupt : node.children("interrupt")) {
      std::string name = identifier(text_of(required(interrupt, "name")));
      if (std::ranges::find(table_.interrupts, name, &NamedValue::name) == table_.interrupts.end()) {
        table_.interrupts.push_back({name, number(required(interrupt, "value"))});
      }
    }
  }

  std::string_view xml_;
  const std::string& path_;
  pugi::xml_document document_;
  Table table_;
  std::map<Node, size_t> blocks_;  // By their <registers> element.
  uint64_t spent_ = 0;
};

}  // namespace

Table parse_svd(std::string_view xml, const std::string& path) { return SvdReader(xml, path).read(); }

}  // namespace vole::svd
