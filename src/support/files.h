#pragma once

#include <string>
#include <string_view>

namespace vole {

// The file's bytes. Throws Error, naming the file and the cause.
std::string read_file(const std::string& path);

// Replaces the file in one step, so that a failure leaves the old content. Throws Error.
void write_file(const std::string& path, std::string_view content);

}  // namespace vole
