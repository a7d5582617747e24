// Source code made from a register table. docs/registers.md describes the names.
#pragma once

#include <map>
#include <string>

#include "svd/table.h"

namespace vole::svd {

// Part of the cache's key: raise it whenever the output for a given table changes.
inline constexpr const char* generator_version = "1";

// One Go file, with TinyGo's names.
std::string generate_go(const Table& table, const std::string& package);

// Headers by their path: "registers/<block>.h" and "registers/interrupts.h".
std::map<std::string, std::string> generate_cxx(const Table& table, const std::string& name_space);

}  // namespace vole::svd
