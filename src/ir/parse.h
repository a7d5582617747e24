// Reads Vole IR in the form that ir/print.h writes, so that a pass can be tested on a few lines:
//
//   type main.T struct { p *int }
//   var @table [4]uint8 = "\x01\x02"               // or `const`, or `object` if an initialiser allocated it
//   var @slice []uint8 [0]=@table+1                // the word at offset 0 is an address
//   foreign func @send(%w readonly *uint8) () noescape
//   func @first(%t *main.T) *int export            // or `closure func() *int`
//   b0:
//     %p = field <main.T> %t, 0                    // the subject stands in angle brackets
//     %v = load %p : *int                          // the result is an unsafe.Pointer unless it says
//     otherwise store @table, 7<uint8>                       // a number is an int unless it says otherwise
//     return %v
#pragma once

#include <string_view>

namespace vole::ir {

class Program;

// Adds the symbols to the program, as live ones. The function @main becomes its main. Throws Error.
void parse(std::string_view text, Program& program);

}  // namespace vole::ir
