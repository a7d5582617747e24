#include "rom/generate.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

#include "../firmware/rom/identity.h"

namespace vole::rom {
namespace {

using llvm::formatv;

// So that a function may have the name of a register or of a linker's keyword.
std::string quoted(const std::string& name) { return '"' + name + '"'; }

std::string hex(uint64_t value) { return formatv("{0:x}", value); }

std::string words(const std::vector<std::string>& values) {
  return "  .long " + llvm::join(values, ", ") + "\n";
}

std::string section(const std::string& name, const char* flags) {
  return formatv("\n.section {0}, \"{1}\"\n.balign 4\n", quoted(name), flags);
}

std::string data_label(const std::string& name) { return formatv(".global {0}\n{0}:\n", name); }

// Each name is a binding and a symbol.
using Names = std::vector<std::pair<const char*, std::string>>;

std::string function(const Architecture& architecture, const Names& names, const std::string& body) {
  std::string text = section(".text." + names[0].second, "ax");
  std::string sizes;
  for (const auto& [binding, name] : names) {
    text += formatv("{0} {1}\n.type {1}, %function\n{1}:\n", binding, quoted(name));
    sizes += formatv(".size {0}, . - {0}\n", quoted(name));
  }
  return text + architecture.landing + body + sizes;
}

// A program's rom_lib_init is the one that checks the ROM first.
bool is_wrapped(const Slot& slot) { return !slot.is_reserved() && slot.function != init_function; }

std::string unpatched(const Slot& slot) { return "rom_unpatched_" + slot.function; }

Names names_of(const Slot& slot) {
  Names names = {{".weak", slot.function}};
  if (slot.patch) names.emplace_back(".global", unpatched(slot));
  return names;
}

// The linker's --wrap sends the ROM's own calls of a routed function to __wrap_, and __real_ to its code.
std::string code_of(const Slot& slot) {
  if (slot.is_reserved()) return "rom_lib_reserved";
  return quoted((slot.routed ? "__real_" : "") + slot.function);
}

std::string route_of(const Slot& slot) { return "rom_lib_route_" + slot.function; }

// The words of an Interface.
std::string interface_words(const Manifest& manifest) {
  return words({hex(fingerprint(manifest.abi + (manifest.bti ? " bti" : ""))), hex(manifest.code.start),
                hex(manifest.code.end()), hex(manifest.data.start), hex(manifest.data.end()),
                std::to_string(manifest.slots.size())});
}

std::string route_count(const Manifest& manifest) {
  return std::to_string(std::ranges::count_if(manifest.slots, &Slot::routed));
}

std::string identity(const Manifest& manifest, bool has_services) {
  std::string text = section(".rom.identity", "a") + data_label("rom_lib_identity");
  text += words({hex(rom_lib::magic[0]), hex(rom_lib::magic[1])}) + interface_words(manifest);
  text += words({hex(manifest.build), "rom_lib_set_up_data", "rom_lib_construct",
                 has_services ? "rom_lib_services" : "0", route_count(manifest)});
  for (const Slot& slot : manifest.slots) text += words({hex(slot.fingerprint)});
  for (const auto& [number, slot] : llvm::enumerate(manifest.slots)) {
    if (slot.routed) text += words({std::to_string(number), route_of(slot)});
  }
  return text;
}

}  // namespace

std::string table_assembly(const Manifest& manifest, const Architecture& architecture, bool has_services) {
  std::string text = architecture.opening + section(".rom.table", "ax") + data_label("jmptbl");
  for (const Slot& slot : manifest.slots)
    text += architecture.landing + formatv(architecture.slot, code_of(slot)).str();
  text += identity(manifest, has_services);
  for (const Slot& slot : manifest.slots) {
    if (!slot.routed) continue;
    text += function(architecture, {{".global", "__wrap_" + slot.function}},
                     formatv(architecture.jump_through, route_of(slot)));
    text += section(".data." + route_of(slot), "aw") + data_label(route_of(slot)) + words({code_of(slot)});
    text += ".size " + route_of(slot) + ", 4\n";
  }
  return text;
}

std::string expectation_assembly(const Manifest& manifest, const Architecture& architecture, Calls calls) {
  uint32_t digest = 0;
  std::vector<uint32_t> filled((manifest.slots.size() + 31) / 32);
  std::string patches;
  for (const auto& [number, slot] : llvm::enumerate(manifest.slots)) {
    if (slot.is_reserved()) continue;
    digest = rom_lib::add_to_digest(digest, slot.fingerprint);
    filled[number / 32] |= 1U << number % 32;
    if (slot.routed) patches += words({std::to_string(number), quoted(slot.function), unpatched(slot)});
  }
  std::string text =
      architecture.opening + section(".rodata.rom_lib_expected", "a") + data_label("rom_lib_expected");
  text += interface_words(manifest);
  text += words({hex(calls == Calls::direct ? manifest.build : 0), hex(digest), route_count(manifest)});
  text += data_label("rom_lib_filled_slots");
  for (uint32_t bits : filled) text += words({hex(bits)});
  return text + data_label("rom_lib_patches") + patches;
}

std::string functions_assembly(const Manifest& manifest, const Architecture& architecture, Calls calls) {
  // To name rom_lib_init is enough to draw it, and so the check at boot, from an archive.
  std::string text = architecture.opening + (".global " + std::string(init_function)) + "\n";
  for (const auto& [number, slot] : llvm::enumerate(manifest.slots)) {
    if (!is_wrapped(slot)) continue;
    if (calls == Calls::table) {
      const std::string address = hex(manifest.code.start + number * architecture.slot_size);
      text += function(architecture, names_of(slot), formatv(architecture.enter_slot, address));
      continue;
    }
    for (const auto& [binding, name] : names_of(slot))
      text +=
          formatv("{0} {1}\n.type {1}, %function\n.set {1}, {2}\n", binding, quoted(name), hex(slot.address));
  }
  return text;
}

std::string direct_linker_script(const Manifest& manifest) {
  std::string text = formatv(
      "/* The addresses in ROM build {0:x8} alone. libdirect.a checks at boot that it is there. */\n"
      "EXTERN({1})\nINPUT(libdirect.a)\n\n",
      manifest.build, init_function);
  for (const Slot& slot : manifest.slots) {
    if (!is_wrapped(slot)) continue;
    for (const auto& [binding, name] : names_of(slot))
      text += formatv("PROVIDE({0} = {1:x8});\n", quoted(name), slot.address);
  }
  return text;
}

std::string carried_assembly(const std::vector<uint8_t>& image) {
  std::string text = section(".rodata.rom_lib_carried", "a") + data_label("rom_lib_carried");
  for (uint8_t byte : image) text += "  .byte " + std::to_string(byte) + "\n";
  return text + data_label("rom_lib_carried_end");
}

}  // namespace vole::rom
