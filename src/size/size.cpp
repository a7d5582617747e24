#include "size/size.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

#include "image/elf.h"

namespace vole::size {
namespace {

constexpr size_t listed_symbols = 30;

Usage usage_in(const image::Section& section, uint64_t bytes) {
  if (!section.has_content) return {.zeroed = bytes};
  // Lists of constructors are marked as writable, yet stay in flash.
  if (section.writable && !section.name.ends_with("_array")) return {.data = bytes};
  return section.executable ? Usage{.code = bytes} : Usage{.constants = bytes};
}

void count(Report& report, const std::string& package, const std::string& symbol, const Usage& usage) {
  report.total += usage;
  report.packages[package].usage += usage;
  report.packages[package].symbols[symbol] += usage;
}

// LLVM tells symbols of one name apart by a number at the end.
llvm::StringRef without_number(llvm::StringRef name) {
  llvm::StringRef stem = name.rtrim("0123456789");
  return stem.size() < name.size() && stem.consume_back(".") ? stem : name;
}

std::string row(const Usage& usage, const std::string& name) {
  return llvm::formatv("{0,7} {1,7} {2,7} {3,7} | {4,7} {5,7} | {6}\n", usage.code, usage.constants,
                       usage.data, usage.zeroed, usage.flash(), usage.ram(), name);
}

std::string heading(const char* name) {
  return std::string("   code  rodata    data     bss |   flash     ram | ") + name + "\n";
}

constexpr const char* rule = "------------------------------- | --------------- | -------\n";

}  // namespace

Usage& Usage::operator+=(const Usage& other) {
  code += other.code;
  constants += other.constants;
  data += other.data;
  zeroed += other.zeroed;
  return *this;
}

std::string package_of(std::string_view symbol) {
  llvm::StringRef name = without_number(symbol);
  if (name == "vole_go_main") return "main";  // It has usually swallowed main.main.
  if (name.starts_with("OUTLINED_FUNCTION_")) return "(code shared by functions)";
  if (name.starts_with("vole_") || name.starts_with("vole.") ||
      (name.starts_with("_Z") && name.contains("4vole"))) {
    return "(kernel and drivers)";
  }
  if (name.starts_with("type:")) return "(Go types)";
  if (name == "go.bytes" || name == "go.empty") return "(Go strings)";
  // The table of a literal has "go." before the name of its function.
  if (name.ends_with("$data") || name.ends_with("$files") || name.ends_with("$list"))
    name.consume_front("go.");
  // What the compiler writes for a method or a type is named like "String$entry$time.Month".
  if (name.contains('$') && !name.split('$').first.contains('.')) return "(Go wrappers)";
  // Go's are "path/to/package.Name", perhaps with a receiver in parentheses or type arguments in brackets.
  llvm::StringRef qualified =
      name.ltrim("(*").take_until([](char c) { return c == '[' || c == '(' || c == ' ' || c == '$'; });
  size_t slash = qualified.rfind('/');
  size_t dot = qualified.find('.', slash == llvm::StringRef::npos ? 0 : slash);
  if (dot == llvm::StringRef::npos || dot == 0 || name.starts_with("_")) return "(C and C++)";
  return qualified.take_front(dot).str();
}

Report measure(std::string_view elf) {
  std::vector<image::Section> sections = image::read_sections(elf, "the program");
  std::vector<uint64_t> counted_to(sections.size());
  std::vector<uint64_t> counted(sections.size());
  Report report;
  // In address order, so that a second name for the same bytes adds nothing.
  for (const image::Symbol& symbol : image::read_symbols(elf, "the program")) {
    const image::Section& section = sections[symbol.section];
    uint64_t start = std::max<uint64_t>(symbol.address, counted_to[symbol.section]);
    uint64_t end = uint64_t{symbol.address} + symbol.size;
    bool is_inside = symbol.address >= section.address && end <= uint64_t{section.address} + section.size;
    if (!section.in_memory || !is_inside || end <= start) continue;
    counted_to[symbol.section] = end;
    counted[symbol.section] += end - start;
    count(report, package_of(symbol.name), llvm::demangle(symbol.name), usage_in(section, end - start));
  }
  for (size_t index = 0; index < sections.size(); ++index) {
    const image::Section& section = sections[index];
    if (!section.in_memory || counted[index] == section.size || section.name == ".tbss") continue;
    count(report, "(unnamed data and padding)", section.name,
          usage_in(section, section.size - counted[index]));
  }
  return report;
}

std::string format_summary(const Report& report) {
  const Usage& total = report.total;
  return llvm::formatv("   code    data     bss |   flash     ram\n{0,7} {1,7} {2,7} | {3,7} {4,7}\n",
                       total.code + total.constants, total.data, total.zeroed, total.flash(), total.ram());
}

std::string format_table(const Report& report) {
  std::string text = heading("package") + rule;
  std::vector<std::pair<std::string, Usage>> symbols;
  for (const auto& [name, package] : report.packages) {
    text += row(package.usage, name);
    symbols.insert(symbols.end(), package.symbols.begin(), package.symbols.end());
  }
  text += rule + row(report.total, "total") + "\n" + heading("largest symbols") + rule;
  std::ranges::stable_sort(symbols, std::greater(),
                           [](const auto& symbol) { return symbol.second.flash() + symbol.second.zeroed; });
  symbols.resize(std::min(symbols.size(), listed_symbols));
  for (const auto& [name, usage] : symbols) text += row(usage, name);
  return text;
}

}  // namespace vole::size
