// Vole IR as text. ir/parse.h describes the form, and reads it.
#pragma once

#include <string>
#include <string_view>

namespace vole::ir {

struct Function;
struct Instruction;
class Program;

// The text as a Go string literal.
std::string quote(std::string_view text);

std::string print(const Instruction& instruction);  // With no indent or newline.
std::string print(const Function& function);
std::string print(const Program& program);  // Its live globals and functions.

}  // namespace vole::ir
