// What a library in ROM says about itself, and what a program expects of it. src/rom/generate.cpp writes
// both. An Identity ends up in silicon, so its layout can never change: another would need another magic
// number. Addresses are 32 bits wide on every CPU.
#pragma once

namespace rom_lib {

using Word = __UINT32_TYPE__;
using Size = __SIZE_TYPE__;

// "VoleROM1". No slot of any CPU reads as the first word, so a search finds the end of a table of any length.
inline constexpr Word magic[2] = {0x656C6F56, 0x314D4F52};
inline constexpr Word longest_table = 4096 * 8;

struct Interface {
  Word abi;
  Word code_start, code_end;
  Word data_start, data_end;
  Word slot_count;
};

// Follows the jump table. After it come a fingerprint for each slot, zero if reserved, and then the routes.
struct Identity {
  Word magic[2];
  Interface interface;
  Word build;
  Word set_up_data;  // void ()
  Word construct;    // void ()
  Word services;     // The address of its Services, or zero.
  Word route_count;
};

// The word of RAM through which the ROM's own code calls a function that may be patched.
struct Route {
  Word slot;
  Word address;
};

// What the ROM takes from the program that is running.
struct Services {
  void (*write)(const char* bytes, Size count);
  void (*exit)(int status);
};

struct Expectation {
  Interface interface;
  Word build;   // Zero if a later ROM will do.
  Word digest;  // Of the fingerprints of the slots that were filled.
  Word patch_count;
};

// The two addresses differ if the program has replaced the function.
struct Patch {
  Word slot;
  Word function;
  Word unpatched;
};

// Each step can be undone, so one changed fingerprint always changes the digest.
constexpr Word add_to_digest(Word digest, Word fingerprint) { return (digest ^ fingerprint) * 16777619; }

}  // namespace rom_lib
