// Measures the programs in bench/programs. See docs/performance.md.
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <sstream>

#include "build_time.h"
#include "cli/flags.h"
#include "firmware_cost.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vole::bench {
namespace {

constexpr double allowed_growth = 1.02;
const std::string programs = PROGRAMS "/";

struct Row {
  std::string name;
  uint64_t flash = 0;
  uint64_t instructions = 0;
};

std::vector<Row> read_table(const std::string& name) {
  std::istringstream lines(read_file(programs + name));
  std::string heading;
  std::getline(lines, heading);
  std::vector<Row> rows;
  for (Row row; lines >> row.name >> row.flash >> row.instructions;) rows.push_back(row);
  return rows;
}

void write_table(const std::string& name, const std::vector<Row>& rows) {
  std::ostringstream lines;
  lines << "program\tflash\tinstructions\n";
  for (const Row& row : rows) lines << row.name << "\t" << row.flash << "\t" << row.instructions << "\n";
  write_file(programs + name, lines.str());
}

double ratio(uint64_t a, uint64_t b) { return static_cast<double>(a) / static_cast<double>(b); }

double geometric_mean(const std::vector<double>& ratios) {
  double sum = 0;
  for (const double each : ratios) sum += std::log(each);
  return std::exp(sum / static_cast<double>(ratios.size()));
}

void print_profile(const FirmwareCost& cost) {
  std::multimap<uint64_t, std::string, std::greater<>> busiest;
  for (const auto& [name, count] : cost.instructions_by_function) busiest.emplace(count, name);
  for (const auto& [count, name] : busiest) {
    const double percent = 100 * ratio(count, cost.instructions);
    if (percent >= 1) std::printf("    %5.1f%% %s\n", percent, name.c_str());
  }
}

std::vector<Row> compare_with_peer(const cli::Arguments& names, const cli::Arguments& flags, bool profiles) {
  std::vector<Row> rows;
  std::vector<double> sizes;
  std::vector<double> speeds;
  for (const Row& peer : read_table("peer.tsv")) {
    if (!names.empty() && std::ranges::count(names, peer.name) == 0) continue;
    const FirmwareCost cost = measure_firmware(programs + peer.name, flags);
    if (cost.console != read_file(programs + peer.name + "/expected.txt"))
      throw Error(peer.name + " printed:\n" + cost.console);
    rows.push_back({peer.name, cost.flash, cost.instructions});
    sizes.push_back(ratio(cost.flash, peer.flash));
    const double speed = ratio(cost.instructions, peer.instructions);
    if (peer.name != "hello") speeds.push_back(speed);  // Start-up alone: its ratio would swamp the mean.
    std::printf("%-10s %7lu B %5.2fx %11lu instructions %5.2fx\n", peer.name.c_str(), cost.flash,
                sizes.back(), cost.instructions, speed);
    if (profiles) print_profile(cost);
    std::fflush(stdout);
  }
  if (rows.empty()) throw Error("no program has such a name");
  if (!names.empty()) return rows;
  std::printf("flash %.2fx, instructions %.2fx of TinyGo's\n", geometric_mean(sizes), geometric_mean(speeds));
  // The program counts aloud until the heap is full.
  std::istringstream counts(measure_firmware(programs + "parked", flags).console);
  int parked = 0;
  for (int count = 0; counts >> count;) parked = count;
  std::printf("%d goroutines parked\n", parked);
  return rows;
}

bool keeps_to_record(const std::vector<Row>& rows) {
  const std::vector<Row> record = read_table("record.tsv");
  bool keeps = true;
  for (const Row& row : rows) {
    const auto before = std::ranges::find(record, row.name, &Row::name);
    if (before == record.end()) throw Error("record.tsv lacks " + row.name);
    for (const auto& [what, figure] :
         {std::pair("flash", &Row::flash), {"instructions", &Row::instructions}}) {
      const double growth = ratio(row.*figure, *before.*figure);
      if (growth <= allowed_growth) continue;
      std::printf("%s: %s grew by %.1f%%, from %lu\n", row.name.c_str(), what, 100 * (growth - 1),
                  *before.*figure);
      keeps = false;
    }
  }
  return keeps;
}

int run(const cli::Arguments& arguments) {
  std::string build_flags;
  bool checks = false;
  bool records = false;
  bool profiles = false;
  bool times_builds = false;
  cli::Flags flags("bench", "[PROGRAM...]", "Prints flash and instructions beside TinyGo's.");
  flags.add("flags", "FLAGS", "more flags for vole", build_flags);
  flags.add_switch("check", "exit with 1 if a figure is over 2% above record.tsv", checks);
  flags.add_switch("record", "write the figures to record.tsv", records);
  flags.add_switch("profile", "list the functions that take 1% of the instructions or more", profiles);
  flags.add_switch("build-time", "measure the time and memory of builds instead", times_builds);
  const cli::Arguments names = flags.parse(arguments);
  if (records && (!names.empty() || !build_flags.empty()))
    throw Error("the record is of all programs, with default flags");
  if (times_builds) {
    print_build_times();
    return 0;
  }
  const std::vector<Row> rows = compare_with_peer(names, split_command(build_flags), profiles);
  if (records) write_table("record.tsv", rows);
  return !checks || keeps_to_record(rows) ? 0 : 1;
}

}  // namespace
}  // namespace vole::bench

int main(int count, char** words) {
  try {
    return vole::bench::run({words + 1, words + count});
  } catch (const vole::cli::HelpShown&) {
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
