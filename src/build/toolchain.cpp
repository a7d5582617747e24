#include "build/toolchain.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "build/device.h"
#include "support/paths.h"
#include "support/text.h"

namespace vole::build {
namespace {

using codegen::Optimization;

std::string picolibc_folder(const target::Target& target) { return "/usr/lib/picolibc/" + target.gnu_triple; }

std::string find_libgcc(const target::Target& target) {
  std::string newest;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator version("/usr/lib/gcc/" + target.gnu_triple, failure), end;
       version != end && !failure; version.increment(failure)) {
    std::string path = version->path() + "/" + target.multilib + "/libgcc.a";
    if (is_file(path) && llvm::StringRef(path).compare_numeric(newest) > 0) newest = path;
  }
  if (newest.empty())
    throw Error("cannot find libgcc for " + target.multilib + ": install gcc-" + target.gnu_triple);
  return newest;
}

std::string macro_name(const std::string& text) {
  std::string name = llvm::StringRef(text).upper();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

Strings cpu_flags(const target::Target& target, Language language) {
  Strings flags = {"--target=" + target.llvm_target};
  if (!target.cpu.empty()) flags.push_back("-mcpu=" + target.cpu);
  if (!target.target_abi.empty()) flags.push_back("-mabi=" + target.target_abi);
  for (llvm::StringRef feature : llvm::split(target.features, ',')) {
    if (feature.empty() || language == Language::assembly) continue;
    append(flags, {"-Xclang", "-target-feature", "-Xclang", feature.str()});
  }
  return flags;
}

Strings macro_flags(const Options& options) {
  const target::Target& target = options.target;
  Strings flags = {"-D__VOLE__", "-DVOLE_CORES=" + std::to_string(target.cores.value_or(1))};
  for (const std::string& tag : target.build_tags) flags.push_back("-DVOLE_TAG_" + macro_name(tag));
  flags.push_back("-DVOLE_SERIAL_" + macro_name(target.serial.empty() ? "none" : target.serial));
  if (options.collect_always) flags.emplace_back("-DVOLE_GC_ALWAYS");
  for (const std::string& define : options.defines) flags.push_back("-D" + define);
  return flags;
}

Strings include_flags(const target::Target& target, Language language) {
  Strings flags = {"-nostdlibinc"};
  for (const std::string& folder : llvm::reverse(target.firmware)) append(flags, {"-iquote", folder});
  append(flags, {"-I", data_path("firmware")});
  if (!target.register_table.empty()) append(flags, {"-I", register_headers_folder(target)});
  // libc++ wraps the C library's headers, and ours wrap some of those in turn.
  append(flags, {"-I", data_path("firmware/libc/include")});
  if (language == Language::cxx) append(flags, {"-isystem", VOLE_LLVM_PREFIX "/include/c++/v1"});
  append(flags, {"-idirafter", picolibc_folder(target) + "/include"});
  return flags;
}

const char* optimization_flag(Optimization optimization, Origin origin) {
  switch (optimization) {
    case Optimization::none: return origin == Origin::program ? "-O0" : "-Os";
    case Optimization::light: return origin == Origin::program ? "-O1" : "-Os";
    case Optimization::speed: return "-O2";
    case Optimization::size: return "-Os";
    case Optimization::smallest: break;
  }
  return "-Oz";
}

}  // namespace

std::string llvm_tool(const std::string& name) { return VOLE_LLVM_PREFIX "/bin/" + name; }

Strings system_libraries(const target::Target& target) {
  if (target.gnu_triple.empty()) return {};  // A CPU for which only libraries in ROM are built.
  std::string libc = picolibc_folder(target) + "/lib/" + target.multilib + "/libc.a";
  if (!is_file(libc)) throw Error("cannot find " + libc + ": install picolibc-" + target.gnu_triple);
  return {libc, find_libgcc(target)};
}

std::string toolchain_identity(const target::Target& target) {
  Strings paths = system_libraries(target);
  append(paths, {llvm_tool("clang"), VOLE_LLVM_PREFIX "/include/c++/v1/version"});
  // A new header here hides one of the library's, which no list of dependencies would show.
  std::string identity = llvm::join(files_under(data_path("firmware/libc/include")), "\n");
  for (const std::string& path : paths) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(path, status))
      throw Error("cannot find " + path + ": install clang-22 and libc++-22-dev");
    identity += path + " " + std::to_string(status.getSize()) + " " +
                std::to_string(llvm::sys::toTimeT(status.getLastModificationTime())) + "\n";
  }
  return identity;
}

std::optional<Language> language_of(const std::string& path) {
  std::string ending = extension(path);
  if (ending == ".c") return Language::c;
  if (ending == ".cpp" || ending == ".cc" || ending == ".cxx") return Language::cxx;
  if (ending == ".S" || ending == ".s") return Language::assembly;
  return std::nullopt;
}

bool is_native(const std::string& path) {
  return language_of(path) == Language::assembly || path.ends_with(".native.cpp");
}

Strings clang_command(const Options& options, const std::string& path, Origin origin) {
  Language language = language_of(path).value_or(Language::cxx);
  Strings command = {llvm_tool("clang"), "-c", path, "-Qunused-arguments"};
  append(command, cpu_flags(options.target, language));
  append(command, include_flags(options.target, language));
  append(command, macro_flags(options));
  append(command, {optimization_flag(options.optimization, origin), "-ffunction-sections", "-fdata-sections",
                   "-fomit-frame-pointer", "-fno-unwind-tables", "-fno-math-errno", "-ftls-model=local-exec",
                   "-ffile-prefix-map=" + data_root() + "/=", "-fdebug-compilation-dir=."});
  if (!is_native(path)) command.emplace_back("-flto");
  if (language == Language::cxx) append(command, {"-std=gnu++20", "-fno-exceptions", "-fno-rtti"});
  if (origin == Origin::firmware) {
    append(command, {"-gline-tables-only", "-Wall", "-Wextra", "-Wglobal-constructors",
                     "-Wno-missing-field-initializers"});
    if (is_native(path)) command.emplace_back("-fno-builtin");
  } else {
    // So that __FILE__, and with it the firmware, is the same from any folder.
    append(command, {"-g", "-fmacro-prefix-map=" + parent_folder(path) + "/="});
  }
  for (const std::string& flag : options.target.cflags)
    command.push_back(replace_all(flag, "{root}", data_root()));
  if (options.source_flags.contains(path)) append(command, options.source_flags.at(path));
  if (origin == Origin::program) append(command, options.cflags);
  // After the program's own folders, which may well have a task.h or a queue.h.
  // FreeRTOS.h in turn looks for the FreeRTOSConfig.h beside the program's file.
  if (origin == Origin::program)
    append(command, {"-I", data_path("firmware/freertos/include"), "-iquote", parent_folder(path)});
  return command;
}

}  // namespace vole::build
