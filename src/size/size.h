// Where a program's flash and RAM go.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vole::size {

struct Usage {
  uint64_t code = 0;
  uint64_t constants = 0;
  uint64_t data = 0;  // Takes flash for its first value, and RAM.
  uint64_t zeroed = 0;

  uint64_t flash() const { return code + constants + data; }
  uint64_t ram() const { return data + zeroed; }
  Usage& operator+=(const Usage& other);
};

struct Package {
  Usage usage;
  std::map<std::string, Usage> symbols;
};

// Each byte of the program belongs to exactly one symbol of one package.
struct Report {
  Usage total;
  std::map<std::string, Package> packages;
};

// Throws Error if the file is damaged.
Report measure(std::string_view elf);

// The Go package of a symbol, or a name in parentheses for other code.
std::string package_of(std::string_view symbol);

std::string format_summary(const Report& report);
std::string format_table(const Report& report);
// One page that needs no other file.
std::string format_treemap(const Report& report, const std::string& title);

}  // namespace vole::size
