#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "cli/commands.h"
#include "image/bl602_header.h"
#include "image/bl602_partitions.h"
#include "image/image.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::cli {
namespace {

using namespace image::bl602;

std::span<const uint8_t> bytes_of(const std::string& content) {
  return {reinterpret_cast<const uint8_t*>(content.data()), content.size()};
}

// The image readers give only the reason.
template <typename Read>
auto naming(const std::string& path, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw Error(path + ": " + error.what());
  }
}

PartitionTable load_table(const std::string& path) {
  const std::string content = read_file(path);
  if (extension(path) == ".toml") return parse_partition_toml(content, path);
  const std::span<const uint8_t> bytes = bytes_of(content);
  const bool is_whole_flash = !is_partition_table(bytes) && bytes.size() > table_offsets[0];
  return naming(
      path, [&] { return read_partition_table(is_whole_flash ? bytes.subspan(table_offsets[0]) : bytes); });
}

void list(const PartitionTable& table) {
  llvm::outs() << "name      type  address0  size0     address1  size1     active\n";
  for (const Partition& partition : table.partitions)
    llvm::outs() << llvm::formatv("{0,-9} {1,-5} {2:x6}  {3:x6}  {4:x6}  {5:x6}  {6}\n", partition.name,
                                  unsigned{partition.type}, partition.addresses[0], partition.sizes[0],
                                  partition.addresses[1], partition.sizes[1],
                                  unsigned{partition.active_slot});
}

void put(image::Image& flash, const PartitionTable& table, llvm::StringRef assignment) {
  const auto [name, file] = assignment.split('=');
  const auto partition = std::ranges::find(table.partitions, name.str(), &Partition::name);
  if (file.empty()) throw Error("-put needs NAME=FILE, not " + assignment.str());
  if (partition == table.partitions.end()) throw Error("the table has no partition named " + name.str());
  const std::string content = read_file(file.str());
  const uint32_t room = partition->sizes[partition->active_slot];
  if (content.size() > room)
    throw Error(
        llvm::formatv("{0} has {1} bytes, and partition {2} holds {3}", file, content.size(), name, room)
            .str());
  if (partition->type == firmware_partition)
    naming(file.str() + " is not a firmware partition, which `vole build -partition` writes",
           [&] { return read_boot_image(bytes_of(content), partition_body_offset); });
  flash.add(partition->addresses[partition->active_slot], bytes_of(content));
}

std::string whole_flash(const PartitionTable& table, const std::string& boot2_path,
                        const Arguments& contents) {
  const std::string boot2 = read_file(boot2_path);
  naming(boot2_path, [&] { return read_boot_image(bytes_of(boot2)); });
  if (boot2.size() > table_offsets[0]) throw Error(boot2_path + " runs into the partition table at 0xE000");
  image::Image flash;
  flash.add(0, bytes_of(boot2));
  for (const uint32_t offset : table_offsets) flash.add(offset, bytes_of(write_partition_table(table)));
  for (const std::string& assignment : contents) put(flash, table, assignment);
  return image::write_binary(flash);
}

}  // namespace

int partitions_command(Flags& flags, const Arguments& arguments) {
  std::string output;
  std::string boot2;
  Arguments contents;
  flags.add("o", "FILE", "write the table in binary, instead of listing it", output);
  flags.add("boot2", "FILE",
            "write all of flash: this bootloader with its header, both tables, and what -put gives", boot2);
  flags.add("put", "NAME=FILE", "the content of a partition",
            [&](const std::string& text) { contents.push_back(text); });
  const Arguments files = flags.parse(arguments);
  if (files.size() != 1)
    throw Error("vole partitions takes one table: a .toml file, a binary table, or an image of all of flash");
  if (!contents.empty() && boot2.empty()) throw Error("-put needs -boot2");
  if (!boot2.empty() && output.empty()) throw Error("-boot2 needs -o");
  const PartitionTable table = load_table(files[0]);
  if (output.empty())
    list(table);
  else
    write_file(output, boot2.empty() ? write_partition_table(table) : whole_flash(table, boot2, contents));
  return 0;
}

}  // namespace vole::cli
