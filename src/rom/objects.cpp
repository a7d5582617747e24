// Clang is held back from optimising until all files are joined. By then the functions that may be patched
// are weak, so that no caller has inlined one or drawn conclusions from its body.
#include "rom/objects.h"

#include <algorithm>

#include "build/clang.h"
#include "build/inputs.h"
#include "build/program_files.h"
#include "codegen/native_symbols.h"
#include "rom/go_library.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::rom {
namespace {

using build::ObjectFile;
using build::Origin;
using build::Strings;

// Linked where referenced, ahead of the C library.
Strings support_sources(const target::Target& target) {
  Strings sources = {data_path("firmware/rom/services.native.cpp"),
                     data_path(target.gnu_triple.empty() ? "firmware/rom/memory.native.cpp"
                                                         : "firmware/rom/streams.native.cpp")};
  for (const std::string& folder : target.firmware) {
    for (const char* tuned : {"/memory.S", "/string.S"}) {
      if (is_file(folder + tuned)) sources.push_back(folder + tuned);
    }
  }
  return sources;
}

void add_native_symbols(const target::Target& target, const Objects& objects,
                        codegen::NativeSymbols& native) {
  for (const ObjectFile& file : objects.objects)
    native.add_objects(codegen::summarize_symbols(file.content, file.name));
  for (const ObjectFile& file : objects.libraries)
    native.add_library(codegen::summarize_symbols(file.content, file.name));
  for (const std::string& path : build::system_libraries(target))
    native.add_library(codegen::summarize_symbols(read_file(path), path));
}

void name_exports(const Index& index, codegen::Library& library) {
  library.exports = {"rom_lib_set_up_data", "rom_lib_construct", "rom_lib_reserved",
                     std::string(init_function)};
  for (const IndexEntry& entry : index) {
    if (!entry.is_reserved()) library.exports.push_back(entry.function);
    if (entry.patch) library.replaceable.push_back(entry.function);
  }
}

ObjectFile generate_code(build::Options options, const std::string& bitcode) {
  const std::string path = generated_file("library.bc", bitcode);
  // Merged variables would lose their names in the list of writable data.
  append(options.cflags, {"-fno-lto", "-mllvm", "-enable-global-merge=false"});
  return {"the library", std::move(build::compile_files(options, {path}, Origin::program).at(0).content)};
}

}  // namespace

Objects compile_library(const build::Options& options, const Index& index,
                        const std::set<std::string>& opaque) {
  build::Options unoptimized = options;
  // Nothing in ROM is ever destroyed.
  append(unoptimized.target.cflags,
         {"-Xclang", "-disable-llvm-passes", "-fstandalone-debug", "-fno-c++-static-destructors"});
  build::Inputs inputs = build::sort_inputs(options.inputs);
  Objects result;
  codegen::Library library{.optimization = options.optimization};
  if (!inputs.go.empty()) {
    if (options.target.goarch.empty()) throw Error("there is no Go for target " + options.target.name);
    GoLibrary go = compile_go_library(options, inputs.go, index, opaque);
    library.fill = std::move(go.program.fill);
    result.go_signatures = std::move(go.signatures);
    unoptimized.source_flags = std::move(go.program.source_flags);
    append(inputs.objects, go.program.libraries);
    for (const std::string& path : go.program.foreign_sources) inputs.foreign.push_back(absolute_path(path));
  }
  build::ProgramFiles files;
  files.add_compiled(
      build::compile_files(unoptimized, {data_path("firmware/rom/library.cpp")}, Origin::firmware));
  files.add_compiled(build::compile_files(unoptimized, inputs.foreign, Origin::program));
  for (const std::string& path : inputs.objects) files.add_prebuilt(path);
  build::add_cxx_library(options, files);
  // The linker takes the members that the index names, but only those that hold machine code.
  files.take_members({}, /*may_need_any=*/true);
  library.bitcode = std::move(files.bitcode);
  result.objects = std::move(files.objects);
  result.libraries = std::move(files.archives);
  append(result.libraries, compile_native(options, support_sources(options.target)));

  codegen::NativeSymbols native;
  add_native_symbols(options.target, result, native);
  library.native = &native;
  name_exports(index, library);
  codegen::JoinedLibrary joined = codegen::join_library(library);
  result.references = std::move(joined.references);
  result.objects.insert(result.objects.begin(), generate_code(options, joined.bitcode));
  return result;
}

std::string generated_file(const std::string& name, const std::string& content) {
  const std::string key = build::cache_key({"rom", name, content});
  build::fill_generated_folder(key, [&] { return build::GeneratedFiles{{name, content}}; });
  return build::generated_folder(key) + "/" + name;
}

std::vector<ObjectFile> compile_native(const build::Options& options, const Strings& paths) {
  std::vector<ObjectFile> objects;
  for (build::CompiledFile& file : build::compile_files(options, paths, Origin::firmware)) {
    const std::string name = file_name(file.path);
    objects.push_back({name.substr(0, name.find('.')) + ".o", std::move(file.content)});
  }
  return objects;
}

}  // namespace vole::rom
