// In a program, whichever toolchain links it: the check at boot. Nothing here may call a library, since
// even memcpy may be in the ROM, and nothing in the ROM runs until the check has passed.
#include "rom/start.h"

namespace rom_lib {
namespace {

[[gnu::noinline]] void write(const char* text) {
  for (; *text != 0; ++text) rom_lib_write(text, 1);
}

[[noreturn]] void refuse(const char* reason) {
  write("fatal error: ROM mismatch: ");
  write(reason);
  write("\n");
  rom_lib_exit(2);
}

const Identity& find_identity(const Interface& expected) {
  const Word room = expected.code_end - expected.code_start - sizeof(Identity);
  for (Word offset = 0; offset <= room && offset <= longest_table; offset += sizeof(Word)) {
    // A ROM may start at address 0.
    const auto* words = at<const volatile Word>(expected.code_start + offset);
    if (words[0] == magic[0] && words[1] == magic[1])
      return *at<const Identity>(expected.code_start + offset);
  }
  refuse("no library is there");
}

// Programs keep clear only of the ranges that they know.
bool fits(const Interface& found, const Interface& expected) {
  const bool has_data = found.data_start != found.data_end;
  return found.abi == expected.abi && found.code_start == expected.code_start &&
         found.code_end <= expected.code_end &&
         (!has_data || (found.data_start >= expected.data_start && found.data_end <= expected.data_end));
}

const Word* fingerprints(const Identity& rom) { return reinterpret_cast<const Word*>(&rom + 1); }

bool has_expected_functions(const Identity& rom) {
  Word digest = 0;
  for (Word slot = 0; slot != rom_lib_expected.interface.slot_count; ++slot) {
    if ((rom_lib_filled_slots[slot / 32] >> slot % 32 & 1) == 0) continue;
    if (slot >= rom.interface.slot_count) return false;
    digest = add_to_digest(digest, fingerprints(rom)[slot]);
  }
  return digest == rom_lib_expected.digest;
}

void install(const Identity& rom, const Patch& patch) {
  const auto* route = reinterpret_cast<const Route*>(fingerprints(rom) + rom.interface.slot_count);
  for (Word left = rom.route_count; left != 0; --left, ++route) {
    if (route->slot != patch.slot) continue;
    *at<Word>(route->address) = patch.function;
    return;
  }
  refuse("a patch has no route");
}

// Before any constructor. Start-up code that runs none must call rom_lib_init itself.
[[gnu::used, gnu::section(".preinit_array")]] int (*const at_start)() = rom_lib_init;

}  // namespace
}  // namespace rom_lib

int rom_lib_init() {
  using namespace rom_lib;
  if (rom_lib_load != nullptr) rom_lib_load();
  const Identity& rom = find_identity(rom_lib_expected.interface);
  if (!fits(rom.interface, rom_lib_expected.interface)) refuse("CPU or ranges differ");
  if (!has_expected_functions(rom)) refuse("functions differ");
  if (rom_lib_expected.build != 0 && rom_lib_expected.build != rom.build) refuse("direct addresses differ");

  at<void()>(rom.set_up_data)();
  if (rom.services != 0) {
    at<volatile Services>(rom.services)->write = rom_lib_write;
    at<volatile Services>(rom.services)->exit = rom_lib_exit;
  }
  for (Word index = 0; index != rom_lib_expected.patch_count; ++index) {
    if (const Patch& patch = rom_lib_patches[index]; patch.function != patch.unpatched) install(rom, patch);
  }
  at<void()>(rom.construct)();
  return 1;
}
