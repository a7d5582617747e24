#include "build/program_files.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "support/files.h"
#include "support/paths.h"

namespace vole::build {
namespace {

codegen::FileSymbols read_symbols(std::string_view content, const std::string& name) {
  codegen::FileSymbols symbols = codegen::symbols_of(content, name);
  if (llvm::is_contained(symbols.replaceable, "__gnu_lto_slim"))
    throw Error(name + " holds only GCC's own form for -flto: compile it with -fno-lto or -ffat-lto-objects");
  return symbols;
}

}  // namespace

void ProgramFiles::add_object(std::string name, std::string content) {
  const codegen::FileSymbols symbols = read_symbols(content, name);
  defined_.insert(symbols.defined.begin(), symbols.defined.end());
  replaceable_.insert(symbols.replaceable.begin(), symbols.replaceable.end());
  needed_.insert(symbols.needed.begin(), symbols.needed.end());
  if (codegen::is_bitcode(content)) {
    bitcode.push_back({std::move(name), std::move(content)});
  } else {
    objects.push_back({std::move(name), std::move(content)});
  }
}

void ProgramFiles::add_compiled(std::vector<CompiledFile> files) {
  for (CompiledFile& file : files) add_object(std::move(file.path), std::move(file.content));
}

void ProgramFiles::add_prebuilt(const std::string& path) {
  if (extension(path) != ".a") return add_object(path, read_file(path));
  archives.push_back({path, read_file(path)});
  const std::vector<codegen::ArchiveMember> members = codegen::members_of(archives.back().content, path);
  for (const auto& [position, member] : llvm::enumerate(members)) {
    codegen::FileSymbols symbols = read_symbols(member.content, member.name);
    in_members_.insert(symbols.defined.begin(), symbols.defined.end());
    needed_.insert(symbols.needed.begin(), symbols.needed.end());
    members_.push_back(
        {archives.size() - 1, position, codegen::is_bitcode(member.content), std::move(symbols)});
  }
}

bool ProgramFiles::defines(const std::string& name) const {
  return defined_.contains(name) || in_members_.contains(name);
}

Strings ProgramFiles::unresolved() const {
  Strings names;
  std::ranges::copy_if(needed_, std::back_inserter(names), [&](const auto& name) { return !defines(name); });
  return names;
}

// A member that is taken stays in its archive too, where nothing is left for the linker to take it for.
void ProgramFiles::take_members(const Strings& sought, bool may_need_any) {
  replaceable_.insert(sought.begin(), sought.end());
  std::vector<std::vector<codegen::ArchiveMember>> contents;
  for (const ObjectFile& archive : archives)
    contents.push_back(codegen::members_of(archive.content, archive.name));
  const auto take_if_it_counts = [&](const Member& member) {
    const auto counts = [&](const std::string& name) {
      return !defined_.contains(name) &&
             (replaceable_.contains(name) || (member.is_bitcode && (may_need_any || needed_.contains(name))));
    };
    const auto is_only_source = [&](const std::string& name) {
      return member.is_bitcode && needed_.contains(name) && !defines(name) && !replaceable_.contains(name);
    };
    if (std::ranges::none_of(member.symbols.defined, counts) &&
        std::ranges::none_of(member.symbols.replaceable, is_only_source))
      return false;
    const codegen::ArchiveMember& file = contents[member.archive][member.position];
    add_object(file.name, std::string(file.content));
    return true;
  };
  // A member that is taken may have weak symbols of its own.
  while (std::erase_if(members_, take_if_it_counts) != 0) {
  }
}

void add_cxx_library(const Options& options, ProgramFiles& files) {
  const auto is_in_library = [](const std::string& name) {
    const bool is_standard = name.starts_with("_ZNSt3__1") || name.starts_with("_ZNKSt3__1");
    return is_standard && name.find("__libcpp_verbose_abort") == std::string::npos;
  };
  if (std::ranges::any_of(files.unresolved(), is_in_library))
    files.add_compiled(compile_files(options, {data_path("firmware/libcxx/library.cpp")}, Origin::firmware));
}

}  // namespace vole::build
