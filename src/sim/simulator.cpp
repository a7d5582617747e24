#include "sim/simulator.h"

#include "sim/board/machine.h"
#include "sim/host/simulation.h"
#include "sim/machines.h"
#include "support/error.h"
#include "support/files.h"

namespace vole::sim {
namespace {

constexpr uint8_t elf_arm = 40, elf_riscv = 243;

struct MachineKind {
  const char* name;
  std::unique_ptr<Machine> (*make)(const Options&);
  uint8_t elf_machine;
  uint32_t binary_address;
  std::optional<uint32_t> uf2_family;
};

constexpr std::array<MachineKind, 7> machine_kinds{{
    {"rp2040", make_rp2040, elf_arm, 0x10000000, 0xe48bff56},
    {"nrf52840", make_nrf52840, elf_arm, 0, 0xada52840},
    {"bl602", make_bl602, elf_riscv, 0, 0xde1270b7},
    {"lm3s6965evb", make_lm3s6965evb, elf_arm, 0, {}},
    {"microbit", make_microbit, elf_arm, 0, {}},
    {"mps2-an386", make_mps2_an386, elf_arm, 0, {}},
    {"virt", make_virt, elf_riscv, 0x80000000, {}},
}};

const MachineKind& find_kind(const std::string& name) {
  for (const MachineKind& kind : machine_kinds)
    if (name == kind.name) return kind;
  std::string known;
  for (const std::string& other : machine_names()) known += (known.empty() ? "" : ", ") + other;
  throw Error("the simulator has no machine \"" + name + "\"; it has " + known);
}

// `elf` is empty for the other formats.
void check_kinship(const MachineKind& kind, const image::Image& image, const std::string& elf) {
  if (image.segments().empty()) throw Error("it is empty");
  if (image.uf2_family && image.uf2_family != kind.uf2_family)
    throw Error("its UF2 family, " + hex(*image.uf2_family) + ", is that of another chip");
  constexpr size_t machine_offset = 18;
  if (!elf.empty() && static_cast<uint8_t>(elf.at(machine_offset)) != kind.elf_machine)
    throw Error(std::string("its code is not for ") + (kind.elf_machine == elf_arm ? "ARM" : "RISC-V"));
}

std::unique_ptr<Machine> load(const MachineKind& kind, const image::Image& image, const std::string& elf,
                              const std::string& name, const Options& options) {
  if (!options.boot_rom.empty() && kind.make != make_bl602)
    throw Error("only the BL602's model can run a dump of its boot ROM");
  std::unique_ptr<Machine> machine = kind.make(options);
  try {
    check_kinship(kind, image, elf);
    machine->load(image);
  } catch (const Error& error) {
    throw Error(name + " cannot run on " + kind.name + ": " + error.what());
  }
  return machine;
}

}  // namespace

std::vector<std::string> machine_names() {
  std::vector<std::string> names;
  names.reserve(machine_kinds.size());
  for (const MachineKind& kind : machine_kinds) names.emplace_back(kind.name);
  return names;
}

int simulate_file(const std::string& machine, const std::string& path, const Options& options) {
  if (image::format_of(path) == image::Format::elf)
    return simulate_elf(machine, read_file(path), path, options);
  const MachineKind& kind = find_kind(machine);
  return run_simulation(*load(kind, image::load_image(path, kind.binary_address), "", path, options), "");
}

int simulate_elf(const std::string& machine, const std::string& elf, const std::string& name,
                 const Options& options) {
  return run_simulation(*load_machine(machine, elf, name, options), elf);
}

std::unique_ptr<Machine> load_machine(const std::string& machine, const std::string& elf,
                                      const std::string& name, const Options& options) {
  return load(find_kind(machine), image::read_elf(elf, name), elf, name, options);
}

}  // namespace vole::sim
