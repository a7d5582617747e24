#include "rom/use.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "image/image.h"
#include "rom/generate.h"
#include "rom/objects.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::rom {
namespace {

std::vector<uint8_t> read_image(const std::string& folder, const Manifest& manifest) {
  const std::string path = folder + "/rom.hex";
  const image::Image image = image::load_image(path, 0);
  const std::vector<image::Segment>& segments = image.segments();
  if (segments.size() != 1 || segments[0].address != manifest.code.start ||
      sha256_text(segments[0].bytes) != manifest.image_sha256)
    throw Error(path + " is not the image that the manifest beside it describes");
  return segments[0].bytes;
}

void review_patches(const Manifest& manifest, const std::vector<std::string>& defined) {
  const std::set<std::string> names(defined.begin(), defined.end());
  if (names.contains(std::string(init_function)))
    throw Error("the program defines " + std::string(init_function) + ", which comes with the ROM");
  for (const Slot& slot : manifest.slots) {
    if (!names.contains(slot.function)) continue;
    if (!slot.patch)
      throw Error("the program defines " + slot.function +
                  ", which is in ROM and not marked patch in its index");
    if (slot.routed || slot.callers.empty()) continue;
    llvm::errs() << "warning: the program patches " << slot.function
                 << ", but the old code is still called in ROM by " << llvm::join(slot.callers, ", ") << "\n";
  }
}

}  // namespace

build::RomUse use_rom(const target::Target& target, const UseOptions& options) {
  if (!is_folder(options.folder))
    throw Error("-rom needs the folder that `vole rom` wrote, and " + options.folder + " is none");
  const Manifest manifest = read_manifest(options.folder);
  if (manifest.abi != abi_of(target)) {
    throw Error("the ROM in " + options.folder + " is for " + manifest.abi + ", and target " + target.name +
                " is " + abi_of(target));
  }
  const Calls calls = options.direct ? Calls::direct : Calls::table;
  build::RomUse use{manifest.code, manifest.data, read_image(options.folder, manifest)};
  use.carried = options.in_ram;
  const Architecture architecture = architecture_of(target, manifest.bti);
  use.sources = {generated_file("wrappers.s", functions_assembly(manifest, architecture, calls)),
                 generated_file("expected.s", expectation_assembly(manifest, architecture, calls)),
                 data_path("firmware/rom/start.native.cpp"), data_path("firmware/rom/kernel.cpp")};
  if (use.carried) {
    append(use.sources, {generated_file("carried.s", carried_assembly(use.bytes)),
                         data_path("firmware/rom/carry.native.cpp")});
  }
  for (const Slot& slot : manifest.slots) {
    if (!slot.is_reserved()) use.functions.push_back(slot.function);
  }
  use.review = [manifest](const std::vector<std::string>& defined) { review_patches(manifest, defined); };
  return use;
}

}  // namespace vole::rom
