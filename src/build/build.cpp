#include "build/build.h"

#include <llvm/Support/raw_ostream.h>

#include <ranges>

#include "build/clang.h"
#include "build/device.h"
#include "build/freertos.h"
#include "build/go_program.h"
#include "build/inputs.h"
#include "build/link.h"
#include "build/program_files.h"
#include "build/stacks.h"
#include "codegen/library.h"
#include "codegen/native_symbols.h"
#include "image/bl602_header.h"
#include "image/boot2.h"
#include "image/elf.h"
#include "image/image.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

void write_compile_commands(const Options& options, const Strings& sources) {
  if (options.compile_commands.empty()) return;
  Strings firmware = firmware_sources(options.target);
  append(firmware, files_in(data_path("firmware/libcxx")));
  append(firmware, freertos_sources());
  append(firmware, files_in(data_path("firmware/freertos/config")));
  for (const std::string& path : files_in(data_path("firmware/rom"))) {
    if (language_of(path)) firmware.push_back(path);
  }
  write_file(options.compile_commands, compilation_database(options, sources, firmware));
}

// The names that count if the program defines them, although none of its own files need refer to them.
Strings names_that_the_build_seeks(const Options& options, const Firmware& firmware, bool has_go) {
  const codegen::FileSymbols runtime = codegen::symbols_of(firmware.bitcode, "the firmware");
  Strings names = runtime.defined;
  append(names, runtime.replaceable);
  if (has_go) std::erase(names, "main");
  for (const auto& [name, number] : named_handlers(options.target)) names.push_back(name);
  if (options.rom) append(names, options.rom->functions);
  return names;
}

// Shows the ROM what the program defines, and then adds the code that calls it.
void add_rom(const Options& options, codegen::Program& program, std::vector<ObjectFile>& objects) {
  Strings defined;
  for (const codegen::Bitcode& file : program.bitcode) append(defined, codegen::defined_functions(file));
  codegen::NativeSymbols native;
  for (const ObjectFile& file : objects)
    native.add_objects(codegen::summarize_symbols(file.content, file.name));
  defined.insert(defined.end(), native.object_definitions().begin(), native.object_definitions().end());
  if (program.fill) {
    program.fill = [fill = std::move(program.fill), &rom = *options.rom,
                    defined](llvm::Module& module) mutable {
      fill(module);
      append(defined, codegen::defined_functions(module));
      rom.review(defined);
    };
  } else {
    options.rom->review(defined);
  }
  add_compiled(compile_files(options, options.rom->sources, Origin::firmware), program.bitcode, objects);
}

uint64_t heap_bytes(const std::string& elf) {
  std::map<std::string, uint32_t> addresses;
  for (const image::Symbol& symbol : image::read_symbols(elf, "the linker's output"))
    addresses[symbol.name] = symbol.address;
  return addresses["vole_heap_end"] - addresses["vole_heap_start"];
}

// Gives nothing if the heap is too small for the objects that were to start there.
std::optional<std::string> build_with(Options options, InitialObjects place) {
  uint64_t least_heap = 0;
  Inputs inputs = sort_inputs(options.inputs);
  DumpFolder dumps(options.dump_folder);
  codegen::Program program;
  if (!inputs.go.empty()) {
    GoProgram go = compile_go(options, inputs.go, place, dumps);
    least_heap = go.least_heap;
    program.fill = std::move(go.fill);
    options.source_flags = std::move(go.source_flags);
    append(inputs.objects, go.libraries);
    for (const std::string& path : go.foreign_sources) inputs.foreign.push_back(absolute_path(path));
  }
  append(inputs.foreign, options.target.extra_files);
  write_compile_commands(options, inputs.foreign);

  ProgramFiles files;
  std::vector<CompiledFile> sources = compile_files(options, inputs.foreign, Origin::program);
  const std::optional<std::string> freertos_config = share_freertos_config(options, sources);
  files.add_compiled(std::move(sources));
  for (const std::string& path : inputs.objects) files.add_prebuilt(path);
  add_freertos(options, freertos_config, files);
  add_cxx_library(options, files);
  Firmware firmware = build_firmware(options);
  if (const bool has_go = !inputs.go.empty(); !files.archives.empty())
    files.take_members(names_that_the_build_seeks(options, firmware, has_go), has_go);

  program.bitcode = std::move(files.bitcode);
  std::vector<ObjectFile> objects = std::move(files.objects);
  std::vector<ObjectFile> libraries = std::move(files.archives);
  const size_t own_objects = objects.size();
  if (options.rom) add_rom(options, program, objects);
  codegen::NativeSymbols native;
  for (const ObjectFile& file : objects | std::views::take(own_objects))
    native.add_objects(codegen::summarize_symbols(file.content, file.name));
  for (const ObjectFile& file : objects | std::views::drop(own_objects))
    native.add_stubs(codegen::summarize_symbols(file.content, file.name));
  for (const ObjectFile& file : libraries)
    native.add_archive(codegen::summarize_symbols(file.content, file.name));
  native.add_library(std::move(firmware.native_symbols));
  program.native = &native;
  program.firmware = firmware.bitcode;
  append(libraries, firmware.objects);

  codegen::Options code{options.optimization, options.debug_info, options.target.interrupt_count,
                        named_handlers(options.target)};
  code.may_split = true;
  code.clears_dead_pointers = options.optimizations.has(ir::Optimization::dead_pointers);
  code.main_stack = main_stack_of(options);
  codegen::CompiledProgram compiled = codegen::compile_program(program, code, dumps);
  if (!compiled.second_object.empty())
    objects.insert(objects.begin(), {"the program", std::move(compiled.second_object)});
  objects.insert(objects.begin(), {"the program", std::move(compiled.object)});
  std::string elf = link(options, *compiled.stacks, objects, libraries);
  if (least_heap != 0 && heap_bytes(elf) < least_heap) return std::nullopt;
  if (options.target.rp2040_boot_patch) image::patch_boot2(elf);
  return elf;
}

}  // namespace

// The size of the heap is known only after linking, so a program that nearly fills RAM may be built twice.
std::string build_program(const Options& options) {
  if (std::optional<std::string> elf = build_with(options, InitialObjects::on_heap)) return std::move(*elf);
  return build_with(options, InitialObjects::as_data).value_or("");
}

void check_program(const Options& options) {
  Inputs inputs = sort_inputs(options.inputs);
  write_compile_commands(options, inputs.foreign);
  if (!inputs.go.empty()) check_go(options, inputs.go);
  compile_files(options, inputs.foreign, Origin::program);
}

void check_output_path(const std::string& path) {
  if (!image::format_of(path) && !extension(path).empty()) {
    throw Error("cannot tell a format from the name " + path + ": end it in .elf, .uf2, .hex or .bin");
  }
}

std::string encode_output(const std::string& elf, const target::Target& target, const std::string& path) {
  image::Format format = image::format_of(path).value_or(image::Format::elf);
  if (format == image::Format::elf) return elf;
  image::Image image = image::read_elf(elf, "the linker's output");
  if (format == image::Format::uf2) return image::write_uf2(image, target.uf2_family);
  if (format == image::Format::hex) return image::write_hex(image);
  return target.bl602_boot_header ? image::bl602::write_boot_image({}, image) : image::write_binary(image);
}

std::string encode_partition(const std::string& elf) {
  return image::bl602::write_boot_image({.body_offset = image::bl602::partition_body_offset},
                                        image::read_elf(elf, "the linker's output"));
}

}  // namespace vole::build
