#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace vole::random {

// Replaces $1 to $9 in the form. C++ evaluates a braced list from left to right, and a call's arguments in
// any order, so parts that throw dice give the same text with every compiler only if they are joined by this.
std::string fill(std::string_view form, std::initializer_list<std::string> parts);

std::string with_commas(const std::vector<std::string>& items);

}  // namespace vole::random
