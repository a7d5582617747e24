// What is generated from a target's register table, and kept in the cache.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "target/target.h"

namespace vole::build {

// The folder to search for "registers/<block>.h". It is empty until generate_register_headers has run.
std::string register_headers_folder(const target::Target& target);
void generate_register_headers(const target::Target& target);

// The folder of the Go package, if `import_path` is the target's device/<name>.
std::optional<std::string> device_package(const target::Target& target, const std::string& import_path);

// Interrupt numbers by the names that CMSIS gives their handlers.
std::map<std::string, int> named_handlers(const target::Target& target);

}  // namespace vole::build
