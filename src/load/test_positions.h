// Firmware has no line table, yet a test's messages start with a file and a line. So each statement of a test
// file that may log is preceded by a call that tells package testing where it stands. Functions that call
// Helper get none, which leaves their callers' positions in force.
#pragma once

#include <vector>

#include "load/loader.h"

namespace vole::load {

// `packages` are the tested package and its external tests.
void note_test_positions(const std::vector<Package*>& packages, const Sources& sources);

}  // namespace vole::load
