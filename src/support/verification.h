#pragma once

namespace vole {

// Checking the IR after every step adds much to a large program's build time, so it takes VOLE_VERIFY=1.
bool verifies_each_step();

}  // namespace vole
