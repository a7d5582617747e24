#pragma once

#include <string>
#include <vector>

#include "load/loader.h"

namespace vole::load {

bool is_test_file(const syntax::File& file);

// The source of a main package that hands the tests, benchmarks and examples of `packages` to package
// testing.
std::string write_test_main(const std::string& tested_path, const std::vector<const Package*>& packages,
                            const TestOptions& options, Diagnostics& diagnostics);

}  // namespace vole::load
