#pragma once

#include <string>
#include <string_view>

namespace vole::ir {

struct Function;
class Program;

// The text as a Go string literal.
std::string quote(std::string_view text);

std::string print(const Function& function);
std::string print(const Program& program);  // Its live globals and functions.

}  // namespace vole::ir
