#include "rom/references.h"

#include <llvm/Object/ELFObjectFile.h>

#include "rom/object_file.h"

namespace vole::rom {

namespace elf = llvm::ELF;
using llvm::object::ELFSectionRef;
using llvm::object::ELFSymbolRef;

class ReferenceGraph::Reader {
 public:
  Reader(ReferenceGraph& graph, std::string_view object) : graph_(graph), file_(open_object(object)) {}

  void read() {
    for (ELFSectionRef section : file_->sections()) add_section(section);
    for (ELFSymbolRef symbol : file_->symbols()) add_symbol(symbol);
    for (ELFSectionRef section : file_->sections()) add_relocations(section);
  }

 private:
  struct Section {
    Id rest;
    std::map<uint64_t, Id> symbols;  // By offset.
  };

  Id add_node(Node node) {
    graph_.nodes_.push_back(std::move(node));
    return graph_.nodes_.size() - 1;
  }

  static Kind kind_of(ELFSectionRef section, llvm::StringRef name) {
    const uint64_t flags = section.getFlags();
    if (flags & elf::SHF_TLS) return Kind::thread_local_data;
    if (name.starts_with(".ramfuncs")) return Kind::ram_code;
    if (flags & elf::SHF_EXECINSTR) return Kind::code;
    if (!(flags & elf::SHF_WRITE) || name.starts_with(".data.rel.ro")) return Kind::constant;
    return section.isBSS() ? Kind::zeros : Kind::data;
  }

  void add_section(ELFSectionRef section) {
    const llvm::StringRef name = checked(section.getName());
    if (!(section.getFlags() & elf::SHF_ALLOC)) return;
    const bool constructs = name.starts_with(".init_array") || name.starts_with(".preinit_array");
    const Id rest =
        add_node({name.str(), constructs ? Kind::constant : kind_of(section, name), section.getSize()});
    sections_[section.getIndex()].rest = rest;
    if (constructs) graph_.constructors_.push_back(rest);
  }

  Section* section_of(llvm::object::section_iterator section) {
    const auto found =
        section == file_->section_end() ? sections_.end() : sections_.find(section->getIndex());
    return found == sections_.end() ? nullptr : &found->second;
  }

  void add_symbol(ELFSymbolRef symbol) {
    const std::string name = checked(symbol.getName()).str();
    const uint32_t flags = checked(symbol.getFlags());
    const bool is_global = flags & ELFSymbolRef::SF_Global;
    Section* section = section_of(checked(symbol.getSection()));
    std::optional<Id> id;
    if (flags & ELFSymbolRef::SF_Undefined) {
      if (is_global && !(flags & ELFSymbolRef::SF_Weak)) id = add_node({name});
    } else if (flags & ELFSymbolRef::SF_Common) {
      id = add_node({name, Kind::zeros, symbol.getSize()});
    } else if (section && (is_global || (symbol.getSize() != 0 && !name.starts_with(".L")))) {
      id = add_definition(*section, name, checked(symbol.getAddress()), symbol.getSize());
    } else if (flags & ELFSymbolRef::SF_Absolute && is_global) {
      id = add_node({name, symbol.getELFType() == elf::STT_FUNC ? Kind::code : Kind::constant});
    }
    if (!id) return;
    symbols_[symbol] = *id;
    if (is_global) graph_.globals_[name] = *id;
  }

  Id add_definition(Section& section, const std::string& name, uint64_t offset, uint64_t size) {
    const Id id = add_node({name, graph_.nodes_[section.rest].kind});
    // An alias leads to the first name of that place, and a label without a size to the whole section.
    const Id owner = size == 0 ? section.rest : section.symbols.try_emplace(offset, id).first->second;
    if (owner != id) {
      graph_.nodes_[id].targets.push_back(owner);
      return id;
    }
    graph_.nodes_[id].size = size;
    graph_.nodes_[id].targets.push_back(section.rest);
    uint64_t& rest_size = graph_.nodes_[section.rest].size;
    rest_size -= std::min(rest_size, size);
    return id;
  }

  Id node_at(const Section& section, uint64_t offset) const {
    auto next = section.symbols.upper_bound(offset);
    if (next == section.symbols.begin()) return section.rest;
    const auto [start, id] = *--next;
    return offset < start + graph_.nodes_[id].size ? id : section.rest;
  }

  void add_relocations(ELFSectionRef relocations) {
    const Section* source = section_of(checked(relocations.getRelocatedSection()));
    if (!source) return;
    for (const llvm::object::RelocationRef& relocation : relocations.relocations()) {
      const llvm::object::symbol_iterator symbol = relocation.getSymbol();
      if (symbol == file_->symbol_end()) continue;
      std::vector<Id>& targets = graph_.nodes_[node_at(*source, relocation.getOffset())].targets;
      if (const auto named = symbols_.find(*symbol); named != symbols_.end()) {
        targets.push_back(named->second);
      } else if (const Section* section = section_of(checked(symbol->getSection()))) {
        add_unnamed_target(targets, *section, *symbol, section == source);
      }
    }
  }

  // A label within the same section is a branch or a literal. Otherwise any symbol there may be meant.
  static void add_unnamed_target(std::vector<Id>& targets, const Section& section, ELFSymbolRef symbol,
                                 bool is_own_section) {
    if (is_own_section && symbol.getELFType() != elf::STT_SECTION) return;
    targets.push_back(section.rest);
    for (const auto& [offset, id] : section.symbols) targets.push_back(id);
  }

  ReferenceGraph& graph_;
  std::unique_ptr<llvm::object::ELFObjectFileBase> file_;
  std::map<uint64_t, Section> sections_;  // By index.
  std::map<llvm::object::SymbolRef, Id> symbols_;
};

ReferenceGraph::ReferenceGraph(std::string_view object) { Reader(*this, object).read(); }

std::optional<ReferenceGraph::Id> ReferenceGraph::find_global(const std::string& name) const {
  const auto found = globals_.find(name);
  return found == globals_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> ReferenceGraph::global_functions() const {
  std::vector<std::string> names;
  for (const auto& [name, id] : globals_) {
    if (nodes_[id].kind == Kind::code) names.push_back(name);
  }
  return names;
}

std::vector<ReferenceGraph::Step> ReferenceGraph::walk(const std::vector<Id>& roots) const {
  std::vector<Step> steps;
  std::vector<bool> seen(nodes_.size());
  const auto reach = [&](Id id, size_t from) {
    if (!seen[id]) steps.push_back({id, from});
    seen[id] = true;
  };
  for (Id root : roots) reach(root, steps.size());
  for (size_t done = 0; done < steps.size(); ++done) {
    for (Id target : nodes_[steps[done].node].targets) reach(target, done);
  }
  return steps;
}

}  // namespace vole::rom
