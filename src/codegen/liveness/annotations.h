// What the steps of this folder tell each other through LLVM's attributes and metadata.
#pragma once

namespace vole::codegen::liveness {

inline constexpr unsigned word_bytes = 4;

// On a function: the collector may read its caller's frame before it returns.
inline constexpr const char* collects_attribute = "vole-collects";
// On a function: it is the program's own C or C++, whose frames and registers stay as they are.
inline constexpr const char* foreign_attribute = "vole-foreign";

// On an alloca: the offsets of its pointers, or -1 if it has too many to list.
inline constexpr const char* pointers_metadata = "vole.pointers";
// On an alloca: a callee that is given its address forgets that when it returns.
inline constexpr const char* confined_metadata = "vole.confined";
// On an alloca: pairs of an offset and a size, for the parts that a collection may find still unwritten.
inline constexpr const char* unwritten_metadata = "vole.unwritten";

// The text of inline assembly that has no instruction. Clearing waits for it, where a function has it.
inline constexpr const char* frame_fits_text = "/* the frame fits */";

// An object with more words of interest than this is treated as a whole.
inline constexpr unsigned most_separate_words = 32;
// Time and memory grow with a function's size times its locations. Those past this many are not followed.
inline constexpr unsigned most_locations = 2048;

}  // namespace vole::codegen::liveness
