#include "codegen/liveness/clearing_plan.h"

#include <llvm/ADT/STLExtras.h>

namespace vole::codegen::liveness {
namespace {

using llvm::BitVector;

void add(BitVector& set, const Locations& locations) {
  for (const unsigned location : locations) set.set(location);
}

void remove(BitVector& set, const Locations& locations) {
  for (const unsigned location : locations) set.reset(location);
}

// What lies ahead of a point in the function.
struct Ahead {
  BitVector live;
  BitVector exposed;  // On some path, a collection sees the present value while it is dead.

  bool operator==(const Ahead&) const = default;
};

// What lies behind one.
struct Behind {
  BitVector dirty;
  BitVector absent;  // On some path, it has not begun or has ended.

  bool operator==(const Behind&) const = default;
};

class Planner {
 public:
  explicit Planner(const Flow& flow)
      : flow_(flow), none_(flow.locations), unseen_(none_), ahead_(flow.blocks.size(), {none_, none_}) {
    add(unseen_, flow.read_unseen);
    look_ahead(/*finds_exposed=*/false);
    for (unsigned block = 0; block < flow.blocks.size(); ++block) note_reentries(block);
    look_ahead(/*finds_exposed=*/true);
    for (unsigned block = 0; block < flow.blocks.size(); ++block) find_clearable(block);
  }

  // Clearing just before a collection spares the paths that have none. Clearing as soon as the value dies
  // takes one instruction for many calls, and stays out of later loops. Each location gets the cheaper way.
  std::vector<Clearing> plan() const {
    const std::vector<double> late = costs(place(none_));
    const std::vector<double> early = costs(place(BitVector(flow_.locations, true)));
    BitVector eager = none_;
    for (unsigned location = 0; location < flow_.locations; ++location)
      eager[location] = early[location] < late[location];
    remove(eager, flow_.dead_only_at_calls);
    return place(eager);
  }

 private:
  Ahead after(unsigned block) const {
    Ahead ahead{none_, none_};
    for (const unsigned successor : flow_.blocks[block].successors) {
      ahead.live |= ahead_[successor].live;
      ahead.exposed |= ahead_[successor].exposed;
    }
    return ahead;
  }

  static void step_back(Ahead& ahead, const Step& step, bool finds_exposed) {
    remove(ahead.live, step.overwrites);
    remove(ahead.live, step.begins);
    // A read after the end is only a suspected one, and it may have hidden a collection that sees the value.
    for (const unsigned location : step.ends) {
      if (finds_exposed && ahead.live[location]) ahead.exposed.set(location);
      ahead.live.reset(location);
    }
    add(ahead.live, step.reads);
    if (!finds_exposed) return;
    remove(ahead.exposed, step.overwrites);
    if (step.collects) ahead.exposed.set().reset(ahead.live);
  }

  void look_ahead(bool finds_exposed) {
    for (bool changed = true; changed;) {
      changed = false;
      for (unsigned block = flow_.blocks.size(); block-- > 0;) {
        Ahead ahead = after(block);
        for (const Step& step : llvm::reverse(flow_.blocks[block].steps))
          step_back(ahead, step, finds_exposed);
        changed |= ahead != ahead_[block];
        ahead_[block] = std::move(ahead);
      }
    }
  }

  // The jumps to a reentry are not among the function's edges, so what is live there is live everywhere.
  void note_reentries(unsigned block) {
    Ahead ahead = after(block);
    for (const Step& step : llvm::reverse(flow_.blocks[block].steps)) {
      step_back(ahead, step, /*finds_exposed=*/false);
      if (!step.is_reentry) continue;
      has_reentry_ = true;
      unseen_ |= BitVector(ahead.live).reset(0, flow_.registers);
    }
  }

  void find_clearable(unsigned block) {
    const std::vector<Step>& steps = flow_.blocks[block].steps;
    std::vector<BitVector>& clearable = clearable_.emplace_back(steps.size());
    Ahead ahead = after(block);
    for (size_t index = steps.size(); index-- > 0;) {
      step_back(ahead, steps[index], /*finds_exposed=*/true);
      if (!steps[index].is_place) continue;
      clearable[index] = BitVector(ahead.exposed).reset(ahead.live).reset(unseen_);
      for (const unsigned location : steps[index].ends) {
        if (ahead.exposed[location] && !has_reentry_) clearable[index].set(location);
      }
    }
  }

  void walk(unsigned block, Behind& behind, const BitVector& eager, std::vector<Clearing>& clearings) const {
    BitVector due;
    for (const auto& [index, step] : llvm::enumerate(flow_.blocks[block].steps)) {
      const BitVector& clearable = clearable_[block][index];
      if (clearable.anyCommon(behind.dirty)) {
        due = eager;
        if (step.collects) due.set();
        add(due, step.ends);
        due &= clearable;
        due &= behind.dirty;
        due.reset(behind.absent);
        behind.dirty.reset(due);
        if (due.any()) clearings.push_back({block, static_cast<unsigned>(index), Locations(due.set_bits())});
      }
      const bool spreads =
          llvm::any_of(step.sources, [&](unsigned source) { return behind.dirty.test(source); });
      for (const unsigned location : step.overwrites) behind.dirty[location] = spreads;
      add(behind.dirty, step.dirties);
      remove(behind.absent, step.begins);
      add(behind.absent, step.ends);
    }
  }

  std::vector<Clearing> place(const BitVector& eager) const {
    std::vector<Behind> entries(flow_.blocks.size(), {none_, none_});
    add(entries[0].dirty, flow_.dirty_at_entry);
    for (const FlowBlock& block : flow_.blocks) {
      for (const Step& step : block.steps) add(entries[0].absent, step.begins);
    }
    std::vector<Clearing> clearings;
    for (bool changed = true; changed;) {
      changed = false;
      clearings.clear();
      for (unsigned block = 0; block < flow_.blocks.size(); ++block) {
        Behind behind = entries[block];
        walk(block, behind, eager, clearings);
        for (const unsigned successor : flow_.blocks[block].successors) {
          const Behind before = entries[successor];
          entries[successor].dirty |= behind.dirty;
          entries[successor].absent |= behind.absent;
          changed |= successor <= block && before != entries[successor];
        }
      }
    }
    return clearings;
  }

  // An instruction in flash weighs as much as one that is run on each call.
  std::vector<double> costs(const std::vector<Clearing>& clearings) const {
    std::vector<double> costs(flow_.locations);
    for (const Clearing& clearing : clearings) {
      for (const unsigned location : clearing.locations)
        costs[location] += 1 + flow_.blocks[clearing.block].frequency;
    }
    return costs;
  }

  const Flow& flow_;
  const BitVector none_;
  BitVector unseen_;
  bool has_reentry_ = false;
  std::vector<Ahead> ahead_;                       // At the start of each block.
  std::vector<std::vector<BitVector>> clearable_;  // In front of each step: dead and exposed.
};

}  // namespace

std::vector<Clearing> plan_clearings(const Flow& flow) {
  return flow.locations == 0 ? std::vector<Clearing>{} : Planner(flow).plan();
}

}  // namespace vole::codegen::liveness
