// The board walks through a scenario's window one instruction at a time. At each place it takes a snapshot,
// and from that runs the rest of the scenario once for each cut that can be made there. So no interleaving
// repeats the boot, the set-up or the walk.
#include "search.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "debug/trace_filter.h"
#include "sim/host/source_lines.h"
#include "support/error.h"

namespace vole::explore {

Search::Search(const std::string& machine, std::string elf, Plan plan)
    : elf_(std::move(elf)), plan_(std::move(plan)), board_(Board::make(machine, elf_, plan_.seed)) {
  board_.boot();
  if (board_.failed()) throw Error("the scenarios do not start: " + symptoms());
  scenarios_ = board_.scenarios();
  booted_.save();
}

Outcome Search::explore(uint32_t scenario) {
  outcome_ = {};
  // The choices depend on the name alone, so they stay the same when other scenarios come and go.
  std::vector<uint32_t> seeds(scenarios_[scenario].name.begin(), scenarios_[scenario].name.end());
  seeds.push_back(plan_.seed);
  std::seed_seq sequence(seeds.begin(), seeds.end());
  random_.seed(sequence);
  for (variant_ = 0; variant_ < scenarios_[scenario].variants && !outcome_.failure; ++variant_) {
    if (plan_.variant && variant_ != *plan_.variant) continue;
    booted_.restore();
    if (!board_.set_up(scenario, variant_)) continue;
    if (plan_.cuts) {
      replay(*plan_.cuts);
      conclude(*plan_.cuts);
    } else {
      sweep();
    }
  }
  return outcome_;
}

void Search::sweep() {
  // First comes the run with no cut, so that a scenario which always fails is reported as that.
  place_.save();
  const uint64_t length = board_.run(UINT64_MAX);
  conclude({});
  place_.restore();
  if (std::ranges::none_of(all_cuts(), [&](const Cut& cut) { return board_.allows(cut); })) return;

  // The cost grows with the square of a window's length, and a long one is mostly loops.
  constexpr uint64_t later_rounds_tried = 500;
  std::unordered_set<uint32_t> visited;
  for (uint64_t place = 0; !outcome_.failure; ++place) {
    if (length <= plan_.longest || visited.insert(board_.cores().front()->next_pc()).second ||
        random_() % length < later_rounds_tried)
      try_cuts_at(place);
    if (board_.run(1) == 0) break;
  }
  // Two cores take shorter turns in the walk than in the first run, so the walk can fail by itself.
  if (board_.failed() && !outcome_.failure) conclude({{.kind = Cut::Kind::swap, .after = UINT32_MAX}});
}

// Where both intrusions can cut in from one context, the seed picks one. Often they are the same action.
void Search::try_cuts_at(uint64_t place) {
  const unsigned favoured = random_() % most_intrusions;
  bool saved = false;
  for (Cut cut : all_cuts()) {
    if (outcome_.failure || !board_.allows(cut) || board_.puts_off(cut)) continue;
    const bool gives_way =
        cut.kind < Cut::Kind::delay && cut.intrusion != favoured && board_.allows({cut.kind, favoured});
    if (gives_way || random_() % plan_.one_in != 0) continue;
    if (!std::exchange(saved, true)) place_.save();
    cut.after = place;
    try_cut(cut);
    place_.restore();
  }
}

void Search::try_cut(const Cut& first) {
  board_.make_cut(first);
  const uint64_t instructions_left = board_.run(UINT64_MAX);
  const uint64_t instructions_alone = board_.instructions_alone();
  conclude({first});
  const uint64_t pairs = (plan_.pairs + (random_() % 100)) / 100;
  for (uint64_t pair = 0; pair < pairs && instructions_left != 0 && !outcome_.failure; ++pair) {
    place_.restore();
    try_pair(first, instructions_left, instructions_alone);
  }
}

void Search::try_pair(const Cut& first, uint64_t instructions_left, uint64_t instructions_alone) {
  board_.make_cut(first);
  Cuts choices;
  std::ranges::copy_if(all_cuts(), std::back_inserter(choices),
                       [&](const Cut& cut) { return board_.allows(cut); });
  if (choices.empty()) return;
  Cut second = choices[random_() % choices.size()];
  const uint64_t reach = second.kind == Cut::Kind::swap ? instructions_alone : instructions_left;
  second.after = 1 + (random_() % std::max<uint64_t>(reach, 1));
  board_.run(second.after);
  if (board_.allows(second))
    board_.make_cut(second);
  else if (!board_.failed())
    return;
  conclude({first, second});
}

// Makes the same calls as the search did, since two cores' turns depend on how a run is divided.
std::string Search::replay(const Cuts& cuts) {
  std::string story;
  for (const Cut& cut : cuts) {
    if (&cut == &cuts.front()) {
      for (uint64_t place = 0; place < cut.after && board_.run(1) != 0;) ++place;
    } else {
      board_.run(cut.after);
    }
    if (board_.failed() || !board_.allows(cut)) continue;
    story += "\n" + format_cuts({cut}) + " comes with" + whereabouts();
    board_.make_cut(cut);
  }
  return story;
}

void Search::conclude(const Cuts& cuts) {
  board_.finish();
  ++(cuts.size() < 2 ? outcome_.singles : outcome_.pairs);
  if (board_.failed()) outcome_.failure = {.variant = variant_, .cuts = cuts};
}

std::string Search::explain(uint32_t scenario, const Failure& failure) {
  booted_.restore();
  board_.set_up(scenario, failure.variant);
  const std::string story = replay(failure.cuts);
  board_.finish();
  return (board_.failed() ? symptoms() : "it passed when it was repeated") + story;
}

std::string Search::whereabouts() const {
  std::string text;
  for (unsigned number = 0; sim::Core* core : board_.cores()) {
    if (number == 0 || core->awake())
      text += (number == 0 ? " core 0" : "\nand core 1") + sim::describe_code(elf_, core->next_pc());
    ++number;
  }
  return text;
}

std::string Search::symptoms() const {
  std::string text;
  const auto add = [&](std::string_view part) { text += part; };
  debug::TraceFilter filter(elf_, add, add);
  filter.write(board_.console());
  filter.finish();
  while (text.ends_with('\n')) text.pop_back();
  return text.empty() ? board_.failure() + ", with" + whereabouts() : text;
}

}  // namespace vole::explore
