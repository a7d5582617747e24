#include "rom/archives.h"

#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/ArchiveWriter.h>

#include "rom/object_file.h"
#include "rom/objects.h"
#include "support/paths.h"

namespace vole::rom {
namespace {

// Older GNU linkers refuse the names that LLVM gives to RISC-V's extensions and its relocations in debug
// information, and warn about the stack when only some objects have a note on it.
std::string plain_object(const std::string& object) {
  llvm::objcopy::ConfigManager config;
  config.Common.StripDebug = true;
  for (const char* name : {".riscv.attributes", ".note.GNU-stack", ".llvm_addrsig"}) {
    llvm::cantFail(config.Common.ToRemove.addMatcher(
        llvm::objcopy::NameOrPattern::create(name, llvm::objcopy::MatchStyle::Literal, {})));
  }
  std::string result;
  llvm::raw_string_ostream out(result);
  if (llvm::Error failure = llvm::objcopy::executeObjcopyOnBinary(config, *open_object(object), out))
    throw Error("cannot prepare the wrappers: " + llvm::toString(std::move(failure)));
  return result;
}

}  // namespace

std::string program_archive(build::Options options, const Manifest& manifest, Calls calls) {
  options.optimization = codegen::Optimization::smallest;
  const Architecture architecture = architecture_of(options.target, manifest.bti);
  build::Strings sources = {generated_file("expected.s", expectation_assembly(manifest, architecture, calls)),
                            data_path("firmware/rom/start.native.cpp"),
                            data_path("firmware/rom/fallback.native.cpp")};
  if (calls == Calls::table)
    sources.push_back(generated_file("wrappers.s", functions_assembly(manifest, architecture, calls)));
  std::vector<build::ObjectFile> objects = compile_native(options, sources);
  std::vector<llvm::NewArchiveMember> members;
  for (build::ObjectFile& object : objects) {
    object.content = plain_object(object.content);
    members.emplace_back(llvm::MemoryBufferRef(object.content, object.name));
  }
  return checked(llvm::writeArchiveToBuffer(members, llvm::SymtabWritingMode::NormalSymtab,
                                            llvm::object::Archive::K_GNU, /*Deterministic=*/true,
                                            /*Thin=*/false))
      ->getBuffer()
      .str();
}

}  // namespace vole::rom
