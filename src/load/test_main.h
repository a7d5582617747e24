#pragma once

#include <string>
#include <vector>

#include "load/library.h"

namespace vole::load {

bool is_test_file(const syntax::File& file);
// Whether it is a test file of the package whose name ends in _test.
bool is_external_test(const syntax::File& file);

// The text as a Go string literal.
std::string go_string(std::string_view text);

// The source of a main package that hands the tests, benchmarks and examples of `packages` to package
// testing.
std::string write_test_main(const std::string& tested_path, const std::vector<Package*>& packages,
                            const TestOptions& options, const Skips& skips, Diagnostics& diagnostics);

}  // namespace vole::load
