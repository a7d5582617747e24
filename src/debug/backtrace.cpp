#include "debug/backtrace.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace vole::debug {
namespace {

// One function's part of a backtrace.
struct Entry {
  SourcePlace place;
  std::string text;

  bool operator==(const Entry&) const = default;
};

std::string file_and_line(const SourcePlace& place) {
  return place.line == 0 ? place.file : place.file + ":" + std::to_string(place.line);
}

// What the compiler makes itself has no line to lose.
bool is_generated(const SourcePlace& place) { return place.file == "<go>"; }
bool lacks_line(const SourcePlace& place) { return place.line == 0 && !is_generated(place); }

// Code that several lines share, such as the call for every failed nil check of a function, has no line of
// its own. The branches that lead there have theirs.
std::vector<InlinedPlaces> possible_places(uint32_t address, const SourceMap& map, ControlFlow& flow) {
  std::vector<InlinedPlaces> found;
  std::set<uint32_t> seen{address};
  for (std::set<uint32_t> work{address}; !work.empty();) {
    const uint32_t next = work.extract(work.begin()).value();
    InlinedPlaces places = map.places_of(next);
    if (places.front().file.empty()) continue;
    if (llvm::none_of(places, lacks_line)) {
      if (!llvm::is_contained(found, places)) found.push_back(std::move(places));
      continue;
    }
    for (const uint32_t earlier : flow.predecessors(next))
      if (seen.insert(earlier).second) work.insert(earlier);
  }
  if (found.empty()) found.push_back(map.places_of(address));
  llvm::stable_sort(found, [](const InlinedPlaces& a, const InlinedPlaces& b) {
    return std::lexicographical_compare(
        a.rbegin(), a.rend(), b.rbegin(), b.rend(),
        [](const SourcePlace& x, const SourcePlace& y) { return x.line < y.line; });
  });
  return found;
}

Entry entry_for(const SourcePlace& place, uint32_t address) {
  const std::string where =
      place.file.empty() ? llvm::formatv("{0:x8}", address).str() : file_and_line(place);
  return {place, (place.function.empty() ? "?" : place.function) + "\n\t" + where + "\n"};
}

// The callers that all the possibilities agree on get an entry each. The function in which they part lists
// them.
void add_entries(std::vector<InlinedPlaces> choices, uint32_t address, std::vector<Entry>& entries) {
  const size_t first = entries.size();
  const auto agree = [&] {
    return llvm::all_of(choices, [&](const InlinedPlaces& choice) {
      return choice.back() == choices.front().back() && (choice.size() > 1 || choices.size() == 1);
    });
  };
  while (!choices.front().empty() && agree()) {
    entries.push_back(entry_for(choices.front().back(), address));
    for (InlinedPlaces& choice : choices) choice.pop_back();
  }
  if (!choices.front().empty()) {
    Entry& entry = entries.emplace_back(choices.front().back(), choices.front().back().function + "\n");
    for (const InlinedPlaces& choice : choices) {
      entry.text += (&choice == &choices.front() ? "\t" : "\tor ") + file_and_line(choice.back());
      if (choice.size() > 1)
        entry.text += ", in " + choice.front().function + " at " + file_and_line(choice.front());
      entry.text += "\n";
    }
  }
  std::reverse(entries.begin() + static_cast<ptrdiff_t>(first), entries.end());
}

bool is_start_up(const Entry& entry) {
  return llvm::is_contained({"vole_reset", "vole_boot", "vole_start", "vole_go_main"}, entry.place.function);
}

// Leaves out what is the same in every backtrace: start-up, and the runtime's way from a panic to its report.
void trim(std::vector<Entry>& entries, bool is_fault) {
  if (entries.empty()) return;
  entries.erase(std::find_if(entries.begin() + 1, entries.end(), is_start_up), entries.end());
  entries.erase(std::remove_if(entries.begin() + (is_fault ? 1 : 0), entries.end(),
                               [](const Entry& entry) { return is_generated(entry.place); }),
                entries.end());
  const auto first_of_program = llvm::find_if(entries, [](const Entry& entry) {
    return !entry.place.function.starts_with("runtime.") && !entry.place.file.starts_with("./firmware/");
  });
  if (!is_fault && first_of_program != entries.end()) entries.erase(entries.begin(), first_of_program);
}

// Recursion is shown for one round.
std::string join(llvm::ArrayRef<Entry> entries) {
  constexpr size_t longest_round = 16, least_rounds = 4;
  std::string text;
  while (!entries.empty()) {
    size_t round = 1;
    size_t rounds = 1;
    for (size_t length = 1; length <= longest_round && rounds == 1; ++length) {
      size_t count = 1;
      while ((count + 1) * length <= entries.size() &&
             entries.slice(count * length, length) == entries.take_front(length))
        ++count;
      if (count >= least_rounds) std::tie(round, rounds) = std::pair(length, count);
    }
    for (const Entry& entry : entries.take_front(round)) text += entry.text;
    if (rounds > 1)
      text +=
          llvm::formatv("...{0} {1} more times\n",
                        round == 1 ? "the same" : "the last " + std::to_string(round) + " calls", rounds - 1);
    entries = entries.drop_front(round * rounds);
  }
  return text;
}

}  // namespace

std::string describe_trace(const Trace& trace, const std::string& elf) {
  const SourceMap map(elf);
  ControlFlow flow(map);
  const CallStack calls = unwind(trace, map, flow);
  std::vector<Entry> entries;
  for (const uint32_t address : calls.addresses) {
    // The optimiser makes these of instructions that several functions have in common.
    const image::Symbol* function = map.function_at(address);
    if (function != nullptr && function->name.starts_with("OUTLINED_FUNCTION") && calls.addresses.size() > 1)
      continue;
    add_entries(possible_places(address, map, flow), address, entries);
  }
  trim(entries, trace.fault_address.has_value());
  if (entries.empty()) return {};
  std::string text = join(entries);
  if (calls.cut_short) text += "...and calls from further up the stack than the trace goes\n";
  if (calls.guessed)
    text += "note: the debug information does not describe every frame, so some callers are guesses\n";
  return text;
}

}  // namespace vole::debug
