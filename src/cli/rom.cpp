#include <llvm/ADT/StringExtras.h>

#include "cli/build_flags.h"
#include "cli/commands.h"
#include "rom/make.h"
#include "support/text.h"

namespace vole::cli {
namespace {

void add_range(Flags& flags, const std::string& name, const std::string& help, rom::Range& range) {
  flags.add(name, "ADDRESS:SIZE", help, [name, &range](const std::string& text) {
    const auto [address, size] = llvm::StringRef(text).split(':');
    const std::optional<uint32_t> start = parse_byte_size(address);
    const std::optional<uint32_t> bytes = parse_byte_size(size);
    if (!start || !bytes)
      throw Error("-" + name + " needs an address and a size of 32 bits, such as 0x30000:32kb, not \"" +
                  text + "\"");
    range = {*start, *bytes};
  });
}

}  // namespace

int rom_command(Flags& flags, const Arguments& arguments) {
  CodeFlags code_flags(flags);
  rom::MakeOptions options;
  std::string folder;
  flags.add("o", "FOLDER", "where to put the image, the wrappers and the manifest", folder);
  flags.add("index", "FILE", "the jump table's slots; several files are read as one",
            [&](const std::string& path) { options.index_files.push_back(path); });
  add_range(flags, "code", "where the ROM is", options.code);
  add_range(flags, "data", "the RAM that programs leave to the library", options.data);
  flags.add("previous", "FOLDER|MANIFEST",
            "refuse any change that programs built for that ROM would not survive",
            [&](const std::string& path) { options.previous.push_back(path); });
  flags.add("opaque", "STRUCT", "programs hold only pointers to this struct, so its layout may change",
            [&](const std::string& name) { options.opaque.insert(name); });
  flags.add_switch("route-patches", "let a patch reach the ROM's own calls too, through RAM",
                   options.route_patches);
  flags.add_switch("no-data", "refuse a library that has writable data", options.forbid_data);
  flags.add_switch("bti", "on AArch64, mark the targets of indirect branches", options.bti);
  code_flags.apply(flags.parse(arguments), target::load_cpu, options.build);
  if (options.index_files.empty()) throw Error("name the index file with -index");
  if (options.code.size == 0) throw Error("say where the ROM is, and how large, with -code=ADDRESS:SIZE");
  if (folder.empty()) throw Error("name a folder for the output with -o");
  rom::write_rom(folder, rom::make_rom(options));
  return 0;
}

}  // namespace vole::cli
