#pragma once

namespace vole::codegen::liveness {

// From now on, LLVM's code generator clears dead registers and words of the frame in each function that
// mark_collecting_functions has marked.
void install_frame_word_passes();

}  // namespace vole::codegen::liveness
