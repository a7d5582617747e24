#include "rom/make.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include "build/link.h"
#include "image/image.h"
#include "rom/archives.h"
#include "rom/compatibility.h"
#include "rom/contents.h"
#include "rom/generate.h"
#include "rom/linked_rom.h"
#include "rom/objects.h"
#include "rom/signatures.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::rom {
namespace {

using build::Strings;
using llvm::formatv;

void warn(const std::string& text) { llvm::errs() << "warning: " << text << "\n"; }

class Maker {
 public:
  explicit Maker(const MakeOptions& options)
      : options_(options),
        build_(options.build),
        architecture_(architecture_of(build_.target, options.bti)),
        index_(read_index(options.index_files)),
        manifest_{abi_of(build_.target), options.bti, options.code, options.data} {
    if (options.bti) build_.target.cflags.emplace_back("-mbranch-protection=bti");
    for (const std::string& path : options.previous) earlier_.emplace_back(path, read_manifest(path));
  }

  build::GeneratedFiles run() {
    check_ranges();
    plan_slots();
    objects_ = compile_library(build_, index_, options_.opaque);
    const Contents contents(index_, join_objects(), objects_.references);
    has_services_ = contents.has("rom_lib_services");

    // The identity describes the code, so a draft comes first. Only the values of some words then change.
    const build::Linked draft = link();
    const LinkedRom drafted(draft.file);
    check_room(drafted, contents);
    check_data(drafted, contents);
    describe_slots(draft.file, drafted, contents);
    manifest_.build = fingerprint(sha256_text(drafted.image) + all_fingerprints());
    check_against_earlier();

    const build::Linked linked = link();
    llvm::errs() << linked.warnings;
    return outputs(linked);
  }

 private:
  void check_ranges() const {
    const auto fail = [&](const std::string& why) {
      fail_at(index_[0].place, "cannot place the table: " + why);
    };
    for (const auto& [name, range] : {std::pair{"code", options_.code}, std::pair{"data", options_.data}}) {
      const std::string described = formatv("the {0} range, {1},", name, range.text());
      if (range.end() > UINT32_MAX) fail(described + " must end below 4 GiB");
      if (range.start % 4 != 0) fail(described + " must start at a multiple of 4");
    }
    if (options_.code.overlaps(options_.data))
      fail("the code range, " + options_.code.text() + ", overlaps the data range, " + options_.data.text());
  }

  void plan_slots() {
    for (const IndexEntry& entry : index_) {
      if (entry.patch && entry.function == init_function)
        fail_at(entry.place, entry.function + " cannot be patched");
      manifest_.slots.push_back({.library = entry.library,
                                 .function = entry.function,
                                 .patch = entry.patch,
                                 .routed = entry.patch && options_.route_patches});
    }
  }

  Strings root_flags() const {
    Strings flags;
    for (const IndexEntry& entry : index_) {
      if (!entry.is_reserved()) append(flags, {"-u", entry.function});
    }
    return flags;
  }

  // With the members of archives that are needed, and every section still apart.
  std::string join_objects() const {
    Strings flags = {"-r", "--unique", "--strip-debug"};
    append(flags, root_flags());
    return build::run_linker(build_.target, flags, objects_.objects, objects_.libraries).file;
  }

  build::Linked link() const {
    Strings flags = {"--gc-sections",
                     "--nmagic",
                     "--no-check-sections",
                     "--defsym=rom_lib_code_start=" + std::to_string(options_.code.start),
                     "--defsym=rom_lib_data_range=" + std::to_string(options_.data.start),
                     "-T",
                     data_path("firmware/rom/rom.ld")};
    append(flags, root_flags());
    if (options_.bti) append(flags, {"-z", "bti-report=error"});
    for (const Slot& slot : manifest_.slots) {
      if (slot.routed) flags.push_back("--wrap=" + slot.function);
    }
    std::vector<build::ObjectFile> objects = compile_native(
        build_, {generated_file("table.s", table_assembly(manifest_, architecture_, has_services_))});
    append(objects, objects_.objects);
    return build::run_linker(build_.target, flags, objects, objects_.libraries, /*with_map=*/true);
  }

  uint64_t data_size(const LinkedRom& rom) const {
    return rom.addresses.at("rom_lib_data_end") - options_.data.start;
  }

  void check_room(const LinkedRom& rom, const Contents& contents) const {
    if (const uint64_t size = rom.image.size(); size > options_.code.size) {
      const uint64_t table = manifest_.slots.size() * (architecture_.slot_size + 4);
      const uint64_t room = options_.code.size - std::min<uint64_t>(table, options_.code.size);
      const IndexEntry& entry = contents.first_beyond(room, Contents::Memory::rom);
      fail_at(entry.place,
              formatv("the code range is full at {0}: the library needs {1} bytes, and -code gives {2}",
                      entry.function, size, options_.code.size));
    }
    if (const uint64_t size = data_size(rom); size > options_.data.size) {
      const IndexEntry& entry = contents.first_beyond(options_.data.size, Contents::Memory::ram);
      fail_at(entry.place,
              formatv("the data range is full at {0}: the library needs {1} bytes, and -data gives {2}",
                      entry.function, size, options_.data.size));
    }
  }

  // The words that Vole adds for routes and the console were asked for, and do not count.
  void check_data(const LinkedRom& rom, const Contents& contents) const {
    uint64_t own = 0;
    Strings names;
    for (const auto& [name, size] : rom.variables) {
      if (name.starts_with("rom_lib_")) {
        own += llvm::alignTo(size, 8);
      } else {
        names.push_back(formatv("{0} ({1} bytes)", llvm::demangle(name), size));
      }
    }
    if (names.empty() && data_size(rom) <= own) return;
    const std::string text =
        "the library has writable data, whose RAM every program must leave free: " +
        (names.empty() ? std::to_string(data_size(rom)) + " bytes without a name" : llvm::join(names, ", "));
    if (options_.forbid_data)
      fail_at(contents.first_beyond(0, Contents::Memory::ram).place, text + "; -no-data forbids it");
    warn(text);
  }

  void describe_slots(const std::string& elf, const LinkedRom& rom, const Contents& contents) {
    std::vector<uint64_t> addresses;
    for (const Slot& slot : manifest_.slots)
      addresses.push_back(slot.is_reserved() ? 0 : rom.addresses.at(slot.function));
    std::vector<Signature> signatures = read_signatures(elf, addresses, options_.opaque);
    Strings unchecked;
    Strings prebuilt;
    for (const auto& [number, slot] : llvm::enumerate(manifest_.slots)) {
      if (slot.is_reserved()) continue;
      slot.address = addresses[number];
      const auto from_go = objects_.go_signatures.find(slot.function);
      slot.signature =
          from_go != objects_.go_signatures.end() ? from_go->second : std::move(signatures[number]);
      if (slot.function == init_function) slot.signature = {"i32 ()"};
      slot.fingerprint = fingerprint(slot);
      if (slot.patch) slot.callers = contents.callers_of(slot.function);
      if (slot.signature.text.empty()) unchecked.push_back(slot.function);
      if (slot.patch && !objects_.references.contains(slot.function)) prebuilt.push_back(slot.function);
    }
    if (!unchecked.empty())
      warn("without debug information, a change of signature cannot be caught in " +
           llvm::join(unchecked, ", "));
    if (!prebuilt.empty()) {
      warn("a patch cannot reach the copies that another compiler may have inlined of " +
           llvm::join(prebuilt, ", ") + "; give the source instead");
    }
  }

  std::string all_fingerprints() const {
    std::string text;
    for (const Slot& slot : manifest_.slots) text += " " + std::to_string(slot.fingerprint);
    return text;
  }

  void check_against_earlier() const {
    for (const auto& [path, earlier] : earlier_) {
      if (const std::string errors = find_incompatibilities(earlier, manifest_, index_); !errors.empty())
        throw build::SourceErrors(errors + "note: programs built for " + path + " would refuse this ROM\n");
    }
  }

  std::string map_text(const LinkedRom& rom, const std::string& linker_map) const {
    std::string text =
        formatv("Code: {0} bytes of {1}\nData: {2} bytes of {3}\n\nSlot  Entry       Code        Function\n",
                rom.image.size(), options_.code.text(), data_size(rom), options_.data.text());
    for (const auto& [number, slot] : llvm::enumerate(manifest_.slots)) {
      text += formatv("{0,4}  {1:x8}  ", number, options_.code.start + number * architecture_.slot_size);
      text +=
          slot.is_reserved()
              ? "            reserved\n"
              : formatv("{0:x8}  {1}{2}\n", slot.address, slot.function, slot.patch ? " patch" : "").str();
    }
    return text + "\n" + linker_map;
  }

  build::GeneratedFiles outputs(const build::Linked& linked) {
    const LinkedRom rom(linked.file);
    manifest_.image_sha256 = sha256_text(rom.image);
    image::Image image;
    image.add(options_.code.start, rom.image);
    return {{"rom.elf", linked.file},
            {"rom.bin", image::write_binary(image)},
            {"rom.hex", image::write_hex(image)},
            {"rom.map", map_text(rom, linked.map)},
            {"libwrapper.a", program_archive(build_, manifest_, Calls::table)},
            {"libdirect.a", program_archive(build_, manifest_, Calls::direct)},
            {"direct.ld", direct_linker_script(manifest_)},
            {"manifest.json", format_manifest(manifest_)}};
  }

  const MakeOptions& options_;
  build::Options build_;
  Architecture architecture_;
  Index index_;
  Manifest manifest_;
  std::vector<std::pair<std::string, Manifest>> earlier_;
  Objects objects_;
  bool has_services_ = false;
};

}  // namespace

build::GeneratedFiles make_rom(const MakeOptions& options) { return Maker(options).run(); }

void write_rom(const std::string& folder, const build::GeneratedFiles& files) {
  make_folder(folder);
  const auto staged = [&](const std::string& name) { return folder + "/." + name + ".new"; };
  const llvm::scope_exit clean_up([&] {
    for (const auto& [name, content] : files) std::ignore = llvm::sys::fs::remove(staged(name));
  });
  for (const auto& [name, content] : files) {
    if (is_folder(folder + "/" + name))
      throw Error("cannot write " + folder + "/" + name + ": it is a folder");
    write_file(staged(name), content);
  }
  for (const auto& [name, content] : files) {
    if (const std::error_code failure = llvm::sys::fs::rename(staged(name), folder + "/" + name))
      throw Error("cannot write " + folder + "/" + name + ": " + failure.message());
  }
}

}  // namespace vole::rom
