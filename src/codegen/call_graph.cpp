#include "codegen/call_graph.h"

#include <llvm/ADT/StringSwitch.h>

namespace vole::codegen {
namespace {

// A pointer of C's may lead to the chip's own ROM, whose code the build cannot read. The firmware calls only
// shallow routines there, for flash and arithmetic.
constexpr uint32_t boot_rom_allowance = 192;

// The C library's functions that call only a stream's own through a pointer.
bool is_stream_function(llvm::StringRef name) {
  name.consume_back("_unlocked");
  const bool formats = name.starts_with("__") && (name.ends_with("_vfprintf") || name.ends_with("_vfscanf"));
  return formats || llvm::StringSwitch<bool>(name)
                        .Cases({"vfprintf", "vfscanf", "fputc", "putc", "fputs", "puts", "fwrite", "fflush",
                                "fgetc", "getc", "fread"},
                               true)
                        .Default(false);
}

}  // namespace

uint32_t interrupt_frame(const StackFacts& facts) {
  if (facts.is_riscv) return facts.has_fpu ? 176 : 80;
  return facts.has_fpu ? 108 : 36;
}

uint32_t thread_context(const StackFacts& facts) {
  if (facts.is_riscv) return facts.has_fpu ? 272 : 128;
  return interrupt_frame(facts) + (facts.has_fpu ? 100 : 36);
}

CallGraph::CallGraph(const StackFacts& facts, std::string_view elf)
    : routines(read_routines(elf)), nodes(routines.size()) {
  for (auto [index, routine] : llvm::enumerate(routines)) {
    for (const std::string& name : routine.names) by_name_[name].push_back(index);
  }
  for (size_t index = 0; index < routines.size(); ++index) describe(index, facts);

  // Precompiled code may also take addresses, of its own routines and of those that it can name. The hardware
  // enters these two.
  Nodes taken;
  const Nodes entries = named({"vole_reset", "vole_trap_entry"});
  for (auto [index, routine] : llvm::enumerate(routines)) {
    const auto is_unseen_by_back_end = [&, &node = nodes[index]](uint32_t place) {
      return node.is_precompiled || (node.is_visible && !is_compiled_code(place));
    };
    if (llvm::any_of(routine.address_taken_at, is_unseen_by_back_end) && !llvm::is_contained(entries, index))
      taken.push_back(index);
  }
  const size_t first_list = nodes.size();
  for (const StackFacts::Names& names : facts.target_lists) add_list(named(names));
  const size_t boot_rom = add_list({}, boot_rom_allowance);
  for (size_t index : facts.lists_of_drivers) nodes[first_list + index].callees.insert(boot_rom);
  taken.push_back(boot_rom);
  const size_t precompiled = add_list(taken);
  for (size_t index : facts.lists_of_c) nodes[first_list + index].callees.insert(precompiled);
  const size_t known_to_c = add_list(named(facts.known_to_c));
  const size_t stream_methods = add_list(named(facts.stream_methods));
  const size_t system_call = add_list(named({"vole_system_call"}), interrupt_frame(facts));

  for (auto [index, routine] : llvm::enumerate(routines)) {
    Node& node = nodes[index];
    for (size_t list : node.pointer_calls) node.callees.insert(first_list + list);
    for (const std::string& name : node.direct_calls) node.callees.insert_range(named({name}));
    if (routine.makes_system_call) node.callees.insert(system_call);
    if (routine.calls_through_pointer && (node.is_precompiled || node.assembly_calls)) {
      node.callees.insert(llvm::any_of(routine.names, is_stream_function) ? stream_methods : known_to_c);
      node.callees.insert(precompiled);
    }
    // Compiled code never does, though it may seem to after a trap of its own.
    if (routine.runs_into_next && node.is_precompiled) node.callees.insert(index + 1);
    uint32_t outlined = 0;
    for (uint32_t target : routine.calls) {
      const size_t callee = routine_at(routines, target);
      if (callee == routines.size()) {
        node.calls_outside |= target != 0;  // That of a weak function that nothing defines.
        continue;
      }
      node.callees.insert(callee);
      // LLVM may have moved one of the function's calls through a pointer there.
      if (routines[callee].calls_through_pointer && nodes[callee].name.starts_with("OUTLINED_FUNCTION"))
        outlined = std::max(outlined, routines[callee].frame);
    }
    node.frame += outlined;
  }
  for (const auto& [list, names] : facts.cast_targets) add_unless_ring(first_list + list, named(names));
}

bool CallGraph::is_compiled_code(uint32_t address) const {
  const size_t index = routine_at(routines, address);
  return index != routines.size() && !nodes[index].is_precompiled;
}

// No trace of a cast is left, and few pointers are cast. To take each for a possible recursion would leave
// hardly any program with callbacks a bound.
void CallGraph::add_unless_ring(size_t caller, const Nodes& callees) {
  if (callees.empty()) return;
  std::vector<Nodes> callers(nodes.size());
  for (auto [index, node] : llvm::enumerate(nodes)) {
    for (size_t callee : node.callees) callers[callee].push_back(index);
  }
  llvm::SetVector<size_t> above;
  above.insert(caller);
  for (size_t index = 0; index < above.size(); ++index) above.insert_range(callers[above[index]]);
  for (size_t callee : callees) {
    if (!above.contains(callee)) nodes[caller].callees.insert(callee);
  }
}

void CallGraph::describe(size_t index, const StackFacts& facts) {
  const Routine& routine = routines[index];
  Node& node = nodes[index];
  node.name = routine.names[0];
  node.calls_outside = routine.calls_outside;
  node.is_precompiled = !node.name.starts_with("OUTLINED_FUNCTION");
  for (const std::string& name : routine.names) {
    node.is_checked_call |= facts.checked_calls.contains(name);
    const auto known = facts.functions.find(name);
    if (known == facts.functions.end()) continue;
    node.name = name;
    if (by_name_[name].size() == 1) {
      static_cast<StackFacts::Function&>(node) = known->second;
      node.is_precompiled = false;
    } else {
      node.frame = known->second.frame;
      node.alignment = known->second.alignment;
      node.pointer_calls = known->second.pointer_calls;
      node.direct_calls = known->second.direct_calls;
    }
  }
  // LLVM's figure leaves out the arguments of a large call, and what inline assembly pushes.
  // Neither figure has the bytes that go in aligning the frame, except that the reader follows RISC-V's way.
  node.frame = std::max(node.frame + node.alignment, routine.frame + (facts.is_riscv ? 0 : node.alignment));
  node.frame_varies |= node.is_precompiled && routine.frame_varies;
}

size_t CallGraph::add_list(const Nodes& targets, uint32_t frame) {
  Node& list = nodes.emplace_back();
  list.frame = frame;
  list.callees.insert_range(targets);
  return nodes.size() - 1;
}

CallGraph::Nodes CallGraph::named(const StackFacts::Names& names) const {
  Nodes found;
  for (const std::string& name : names) llvm::append_range(found, by_name_.lookup(name));
  return found;
}

}  // namespace vole::codegen
