// Gives a place and first values to the sections that Vole's linker scripts do not name.
#pragma once

#include <string>
#include <vector>

#include "build/link.h"

namespace vole::build {

// Both take a trial link, and return a linker script to follow the target's. It is empty if there is nothing
// to do, or if the target's script is not built on targets/sections.ld. They throw Error.

// Places the sections that no script names. The trial needs --orphan-handling=warn and --emit-relocs.
std::string place_orphans(const Linked& trial);
// Has the heap and the free flash give way to the sections that the user's script places, and has start-up
// give those their first values. The trial must have no orphans.
std::string make_room_for_own_sections(const std::string& trial);

// A trial fails if the linker puts a section that no script names where there is no room. This takes its
// messages, and returns a script with which another trial gets as far as to show what those sections hold.
std::string set_orphans_aside(const std::string& messages);

// Throws Error if anything in the program lies over a stack or the heap, or if a variable of these inputs
// has a first value that the program would never give it.
void check_layout(const std::string& elf, const std::vector<ObjectFile>& objects,
                  const std::vector<ObjectFile>& libraries);

}  // namespace vole::build
