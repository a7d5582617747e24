// The parts of the generated code that are the same in every package.
#pragma once

#include <string>

namespace vole::cgo {

// Whether cgo itself provides C.name, as it does C.CString.
bool is_provided(const std::string& name);

std::string go_support_code();
// Defines `int _Cgo_errno(void)`, which gives errno by the numbers of package syscall.
std::string c_errno_code();

}  // namespace vole::cgo
