#include "codegen/stack_bounds.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>

#include "codegen/call_graph.h"
#include "support/text.h"

namespace vole::codegen {
namespace {

using Node = CallGraph::Node;
using Nodes = CallGraph::Nodes;

// The guard in the interrupt stack's lowest bytes, on ARMv7-M.
constexpr uint32_t interrupt_guard = 64;
// As end_mark_words in firmware/kernel/stack.h.
constexpr uint32_t end_mark = 64;
// A function that checks its frame has written no more than this of it by then.
constexpr uint32_t largest_prologue = 128;

uint32_t rounded(uint64_t bytes) { return llvm::alignTo(std::min<uint64_t>(bytes, 1U << 30), 16); }

std::string name_of(const Node& node) {
  if (node.name == "vole_go_main") return "main.main";
  llvm::ItaniumPartialDemangler demangler;
  // LLVM adds a dot and a number to a name that is taken.
  const std::string mangled = node.name.substr(0, node.name.find('.'));
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction()) return node.name;
  const std::unique_ptr<char, decltype(&free)> without_parameters(demangler.getFunctionName(nullptr, nullptr),
                                                                  free);
  return replace_all(without_parameters.get(), "(anonymous namespace)::", "");
}

// Where a path ends, besides at a function that calls nothing.
enum class Until : uint8_t { the_end, room_check, frame_check };

class Depths {
 public:
  Depths(const CallGraph& graph, const StackFacts& facts, Until until)
      : graph_(graph), facts_(facts), until_(until), depths_(graph.nodes.size()) {}

  // The deepest path that starts with the node, whose own check does not end it.
  uint64_t from(size_t node) { return measure(node).bytes; }
  uint64_t below(size_t node) { return from(node) - graph_.nodes[node].frame; }

  // The deepest path that starts with a call of any of these.
  uint64_t entering(const Nodes& nodes) {
    uint64_t deepest = 0;
    for (size_t node : nodes) deepest = std::max(deepest, entering(node));
    return deepest;
  }

  // All that calls of these may lead to, whatever ends a path.
  llvm::SetVector<size_t> reached_from(const Nodes& roots) const {
    llvm::SetVector<size_t> reached(llvm::from_range, roots);
    for (size_t index = 0; index < reached.size(); ++index) {
      const Node& node = graph_.nodes[reached[index]];
      reached.insert_range(node.callees);
      if (node.runs_deferred) reached.insert_range(graph_.named(facts_.pending));
    }
    return reached;
  }

  // No path enters a ring that turns a limited number of times. This is for all the turns of all those rings.
  uint64_t limited_rings(const Nodes& roots) {
    uint64_t bytes = 0;
    bool runs_deferred = false;
    for (size_t node : reached_from(roots)) {
      if (const uint32_t turns = graph_.nodes[node].most_active_calls) bytes += turns * entering(node);
      runs_deferred |= graph_.nodes[node].runs_deferred;
    }
    if (!runs_deferred) return bytes;
    std::vector<uint64_t> pending;
    for (const std::string& name : facts_.pending) pending.push_back(entering(graph_.named({name})));
    llvm::sort(pending, std::greater());
    for (uint64_t depth : llvm::ArrayRef(pending).take_front(facts_.most_pending)) bytes += depth;
    return bytes;
  }

  // What prevents a bound, if anything.
  std::string obstacle(const Nodes& roots) {
    for (size_t node : reached_from(roots)) {
      if (const size_t found = measure(node).obstacle; found != none) return obstacles_[found];
    }
    return {};
  }

  std::string deepest_chain(const Nodes& roots) {
    const auto deepest = llvm::max_element(roots, [&](size_t a, size_t b) { return from(a) < from(b); });
    std::vector<std::string> chain;
    for (size_t step = deepest == roots.end() ? none : *deepest; step != none;
         step = measure(step).deepest_callee) {
      const Node& node = graph_.nodes[step];
      if (!node.name.empty()) chain.push_back(llvm::formatv("{0} ({1})", name_of(node), node.frame));
    }
    return llvm::join(chain, " -> ");
  }

 private:
  static constexpr size_t none = SIZE_MAX;

  struct Depth {
    enum class State : uint8_t { unseen, on_path, done } state = State::unseen;
    uint64_t bytes = 0;
    size_t deepest_callee = none;
    size_t obstacle = none;  // Indexes `obstacles_`.
  };

  uint64_t entering(size_t index) {
    const Node& node = graph_.nodes[index];
    if (until_ == Until::room_check && node.checks_room) return node.frame + check_frames;
    if (until_ == Until::frame_check && node.checks_frame)
      return std::min(node.frame, largest_prologue) + check_frames;
    return from(index);
  }

  bool follows(const Node& caller, const Node& callee) const {
    if (until_ != Until::frame_check) return callee.most_active_calls == 0;
    return !callee.is_checked_call || caller.is_precompiled || caller.name.empty();
  }

  size_t add_obstacle(std::string text) {
    obstacles_.push_back(std::move(text));
    return obstacles_.size() - 1;
  }

  size_t add_ring(size_t again) {
    std::vector<std::string> ring;
    for (size_t step : llvm::make_range(llvm::find(path_, again), path_.end())) {
      if (!graph_.nodes[step].name.empty()) ring.push_back(name_of(graph_.nodes[step]));
    }
    return add_obstacle("recursion: " + llvm::join(ring, " -> ") + " -> " + ring.at(0));
  }

  const Depth& measure(size_t index) {
    Depth& depth = depths_[index];
    if (depth.state != Depth::State::unseen) return depth;
    const Node& node = graph_.nodes[index];
    depth.state = Depth::State::on_path;
    path_.push_back(index);
    if (node.frame_varies)
      depth.obstacle = add_obstacle("the frame of " + name_of(node) + ", whose size varies");
    if (node.calls_outside)
      depth.obstacle = add_obstacle("code outside the program, called by " + name_of(node));
    uint64_t below = 0;
    const auto add_callee = [&](size_t callee) {
      if (!follows(node, graph_.nodes[callee])) return;
      const uint64_t bytes = entering(callee);
      if (depth.obstacle == none)
        depth.obstacle =
            depths_[callee].state == Depth::State::on_path ? add_ring(callee) : depths_[callee].obstacle;
      if (bytes <= below) return;
      below = bytes;
      depth.deepest_callee = callee;
    };
    for (size_t callee : node.callees) add_callee(callee);
    if (node.runs_deferred && until_ == Until::frame_check)
      llvm::for_each(graph_.named(facts_.pending), add_callee);
    path_.pop_back();
    depth.bytes = node.frame + below;
    depth.state = Depth::State::done;
    return depth;
  }

  // What a check that fails uses before it leaves the stack.
  static constexpr uint32_t check_frames = 48;

  const CallGraph& graph_;
  const StackFacts& facts_;
  Until until_;
  std::vector<Depth> depths_;
  std::vector<std::string> obstacles_;
  Nodes path_;
};

class Bounder {
 public:
  Bounder(const StackFacts& facts, std::string_view elf, bool has_rom)
      : facts_(facts),
        has_rom_(has_rom),
        graph_(facts, elf),
        whole_(graph_, facts, Until::the_end),
        to_room_check_(graph_, facts, Until::room_check),
        to_frame_check_(graph_, facts, Until::frame_check) {}

  StackBounds run() {
    // On RISC-V an interrupt starts by changing stacks.
    const uint32_t entry = facts_.has_threads ? thread_context(facts_)
                           : facts_.is_riscv  ? 0
                                              : interrupt_frame(facts_);
    const Nodes boot = graph_.named({"vole_boot"});
    StackBounds bounds{.main = bound(boot, entry + mark_bytes()), .handlers = bound_handlers()};
    if (boot.empty()) bounds.main = {.explanation = "start-up code of the program's own"};
    if (!facts_.goroutines.empty())
      bounds.goroutines = bound(graph_.named(facts_.goroutines), entry + mark_bytes());
    // The floor leaves some room for code whose depth is unknown.
    const uint32_t least_reserve = frame_reserve(entry);
    bounds.frame_reserve = std::max(least_reserve, facts_.has_fpu ? 768U : 512U);
    bounds.least_reserve = facts_.has_threads ? least_reserve : bounds.frame_reserve;

    for (const std::string& routine : facts_.checked_calls) {
      const uint32_t bytes =
          rounded(to_frame_check_.entering(graph_.named({routine})) + entry + thread_mark_bytes());
      bounds.symbols[room_symbol(routine)] = bytes - std::min(bytes, bounds.least_reserve);
    }
    for (const std::string& routine : facts_.watched_calls)
      bounds.symbols[unbounded_symbol(routine)] = whole_.obstacle(graph_.named({routine})).empty() ? 0 : 1;
    return bounds;
  }

 private:
  // How much of the mark at a stack's end is ever read. Each switch reads one word of a thread's.
  uint32_t mark_bytes() const { return facts_.watched_calls.empty() ? 0 : end_mark; }
  uint32_t thread_mark_bytes() const { return std::max(mark_bytes(), 4U); }

  StackBound bound(const Nodes& roots, uint64_t extra) {
    StackBound result{.explanation = has_rom_ ? "the library in ROM" : whole_.obstacle(roots)};
    const uint64_t rings = whole_.limited_rings(roots);
    const uint64_t bytes = extra + whole_.entering(roots) + rings;
    if (result.explanation.empty() && bytes >= 1U << 30) result.explanation = "frames larger than any memory";
    if (result.explanation.empty()) {
      result.before_checks = result.bytes.emplace(rounded(bytes));
      result.explanation = whole_.deepest_chain(roots);
      if (rings != 0) result.explanation += llvm::formatv(", and {0} for deferred calls and panics", rings);
      return result;
    }
    extra += to_room_check_.limited_rings(roots);
    result.before_checks = rounded(extra + to_room_check_.entering(roots));
    for (size_t index : whole_.reached_from(roots)) {
      const Node& node = graph_.nodes[index];
      if (node.checks_room || node.frame_varies)
        result.reserve = std::max(result.reserve, rounded(extra + to_room_check_.below(index)));
    }
    return result;
  }

  // Any handler may interrupt all the others, and a fault may come on top.
  StackBound bound_handlers() {
    std::vector<Nodes> levels;
    for (const StackFacts::Names& handlers : facts_.handlers) levels.push_back(graph_.named(handlers));
    levels.push_back(graph_.named({"vole_fault", "vole_exception"}));
    if (facts_.is_riscv && facts_.has_threads)
      levels.push_back(graph_.named({"_ZN4vole14switch_threadsEPv"}));
    uint32_t entry = interrupt_frame(facts_);
    for (size_t dispatcher : graph_.named({"vole_dispatch_interrupt"}))
      entry += graph_.nodes[dispatcher].frame;

    StackBound all{.bytes = 0, .before_checks = interrupt_guard + mark_bytes()};
    uint32_t deepest = 0;
    for (const Nodes& roots : levels) {
      const StackBound level = bound(roots, entry);
      if (all.bytes && (!level.bytes || *level.bytes > deepest)) all.explanation = level.explanation;
      if (!level.bytes) all.bytes.reset();
      deepest = std::max(deepest, level.before_checks);
      all.before_checks = rounded(uint64_t{all.before_checks} + level.before_checks);
      all.reserve = std::max(all.reserve, level.reserve);
    }
    if (all.bytes) {
      all.bytes = all.before_checks;
    } else {
      all.reserve += all.before_checks;
    }
    return all;
  }

  uint32_t frame_reserve(uint32_t entry) {
    Nodes roots = graph_.named(facts_.known_to_c);
    llvm::append_range(roots, graph_.named(facts_.goroutines));
    llvm::append_range(roots, graph_.named({"vole_boot"}));
    uint64_t deepest = to_frame_check_.entering(roots);
    for (size_t index : whole_.reached_from(roots)) {
      if (graph_.nodes[index].checks_frame) deepest = std::max(deepest, to_frame_check_.below(index));
    }
    return rounded(deepest + entry + thread_mark_bytes());
  }

  const StackFacts& facts_;
  bool has_rom_;
  CallGraph graph_;
  Depths whole_;
  Depths to_room_check_;
  Depths to_frame_check_;
};

}  // namespace

StackBounds bound_stacks(const StackFacts& facts, std::string_view elf, bool has_rom) {
  return Bounder(facts, elf, has_rom).run();
}

std::string describe(const StackBounds& bounds) {
  auto line = [](const char* stack, const StackBound& bound) -> std::string {
    if (!bound.bytes) return llvm::formatv("{0}: no bound, because of {1}\n", stack, bound.explanation);
    return llvm::formatv("{0}: {1} bytes: {2}\n", stack, *bound.bytes, bound.explanation);
  };
  return line("main", bounds.main) + (bounds.goroutines ? line("goroutines", *bounds.goroutines) : "") +
         line("interrupts", bounds.handlers);
}

}  // namespace vole::codegen
