#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vole {

// `; did you mean "x"?` for the candidate nearest to a misspelt name, or empty if none is near.
std::string suggestion(std::string_view misspelt, const std::vector<std::string>& candidates);

// A number of bytes, such as "4096", "0x1000", "8kb" or "2MiB". A kilobyte is 1024 bytes.
std::optional<uint32_t> parse_byte_size(std::string_view text);

// Splits at spaces, except inside quotes or after a backslash. Nothing is expanded.
std::vector<std::string> split_command(std::string_view command);

// Some editors put one at the start of UTF-8 text.
std::string_view without_byte_order_mark(std::string_view text);

std::string replace_all(std::string_view text, std::string_view old_part, std::string_view new_part);

template <typename T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace vole
