// Every reader of images. What one accepts must come back the same from Intel HEX.
#include "image/image.h"

#include "fuzzer.h"
#include "image/bl602_header.h"
#include "image/bl602_partitions.h"
#include "image/elf.h"

void vole::fuzz::take(std::string_view input) {
  using namespace image;
  for (const auto reader : {read_elf, read_uf2, read_hex}) {
    Image image;
    if (!accepts([&] { image = reader(input, "input"); }) || image.segments().empty()) continue;
    require(read_hex(write_hex(image), "copy").segments() == image.segments(), "HEX keeps every byte");
    accepts([&] { write_uf2(image, image.uf2_family); });
  }
  accepts([&] { read_symbols(input, "input"); });
  accepts([&] { read_sections(input, "input"); });

  const std::span bytes(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  accepts([&] { bl602::read_boot_image(bytes); });
  accepts([&] { bl602::read_partition_table(bytes); });
  accepts([&] { bl602::write_partition_table(bl602::parse_partition_toml(input, "input")); });
}
