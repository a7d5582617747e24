#pragma once

#include <string>

#include "support/process.h"

namespace vole::conformance {

// What is wrong with the result of `vole run` or `vole check` on the test at `path`; empty if it passed.

// The program must exit with 0 and print its .out file, or nothing if there is none.
std::string run_fault(const std::string& path, const ProcessResult& result);

// There must be errors on exactly the lines that are marked ERROR.
std::string errorcheck_fault(const std::string& path, const ProcessResult& result);

}  // namespace vole::conformance
