#include "codegen/native_symbols.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/SymbolicFile.h>

#include "support/error.h"
#include "support/text.h"

namespace vole::codegen {
namespace {

using llvm::object::BasicSymbolRef;

template <typename T>
T checked(llvm::Expected<T> value, llvm::StringRef name) {
  if (!value) throw Error("cannot read " + name.str() + ": " + llvm::toString(value.takeError()));
  return std::move(*value);
}

std::string summarize_object(llvm::MemoryBufferRef buffer, llvm::StringRef name) {
  auto file = checked(llvm::object::SymbolicFile::createSymbolicFile(buffer), name);
  std::string defined;
  std::string needed;
  for (const BasicSymbolRef& symbol : file->symbols()) {
    uint32_t flags = checked(symbol.getFlags(), name);
    if (!(flags & BasicSymbolRef::SF_Global)) continue;
    std::string text;
    llvm::raw_string_ostream out(text);
    llvm::consumeError(symbol.printName(out));
    if (!(flags & BasicSymbolRef::SF_Undefined)) defined += text + " ";
    // A weak definition gives way to the program's, which must then stay visible.
    if (flags & (BasicSymbolRef::SF_Undefined | BasicSymbolRef::SF_Weak)) needed += text + " ";
  }
  return defined + "\t" + needed + "\n";
}

NativeSymbols::Names words(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, ' ', -1, /*KeepEmpty=*/false);
  return {parts.begin(), parts.end()};
}

}  // namespace

bool is_bitcode(std::string_view object) { return llvm::identify_magic(object) == llvm::file_magic::bitcode; }

std::vector<ArchiveMember> members_of(std::string_view archive, const std::string& name) {
  if (archive.starts_with(llvm::object::ThinArchiveMagic))
    throw Error(name + " is a thin archive, which holds no code: make it without ar's T");
  auto file = checked(llvm::object::Archive::create(llvm::MemoryBufferRef(archive, name)), name);
  std::vector<llvm::object::Archive::Child> children;
  llvm::Error failure = llvm::Error::success();
  for (const auto& child : file->children(failure)) children.push_back(child);
  if (failure) throw Error("cannot read " + name + ": " + llvm::toString(std::move(failure)));
  std::vector<ArchiveMember> members;
  for (const auto& child : children)
    members.push_back(
        {name + "(" + checked(child.getName(), name).str() + ")", checked(child.getBuffer(), name)});
  return members;
}

// A member that holds bitcode is joined with the program's if it is needed, and so is no machine code.
std::string summarize_symbols(std::string_view object_or_archive, const std::string& name) {
  if (!object_or_archive.starts_with(llvm::object::ArchiveMagic))
    return summarize_object(llvm::MemoryBufferRef(object_or_archive, name), name);
  std::string summary;
  for (const ArchiveMember& member : members_of(object_or_archive, name)) {
    if (!is_bitcode(member.content))
      summary += summarize_object(llvm::MemoryBufferRef(member.content, name), name);
  }
  return summary;
}

FileSymbols symbols_of(std::string_view object, const std::string& name) {
  const llvm::MemoryBufferRef buffer(object, name);
  FileSymbols symbols;
  const auto list_for = [&](bool weak, bool undefined) -> std::vector<std::string>& {
    if (weak) return symbols.replaceable;
    return undefined ? symbols.needed : symbols.defined;
  };
  if (is_bitcode(object)) {
    llvm::LLVMContext context;
    const auto module = checked(llvm::getLazyBitcodeModule(buffer, context, true), name);
    for (const llvm::GlobalValue& value : module->global_values()) {
      if (!value.hasLocalLinkage() && !value.hasLinkOnceLinkage() && !value.getName().starts_with("llvm."))
        list_for(value.isWeakForLinker(), value.isDeclarationForLinker()).push_back(value.getName().str());
    }
    return symbols;
  }
  const auto file = checked(llvm::object::SymbolicFile::createSymbolicFile(buffer), name);
  for (const BasicSymbolRef& symbol : file->symbols()) {
    const uint32_t flags = checked(symbol.getFlags(), name);
    if (!(flags & BasicSymbolRef::SF_Global)) continue;
    const bool weak = flags & (BasicSymbolRef::SF_Weak | BasicSymbolRef::SF_Common);
    llvm::raw_string_ostream out(list_for(weak, flags & BasicSymbolRef::SF_Undefined).emplace_back());
    llvm::consumeError(symbol.printName(out));
  }
  return symbols;
}

void NativeSymbols::add_library(std::string summary) {
  for (llvm::StringRef line : llvm::split(summaries_.emplace_back(std::move(summary)), '\n')) {
    auto [defined, needed] = line.split('\t');
    for (llvm::StringRef symbol : llvm::split(defined, ' ')) {
      if (!symbol.empty()) needs_.try_emplace(symbol, needed);
    }
  }
}

void NativeSymbols::note_as_programs(std::string_view summary) {
  for (llvm::StringRef line : llvm::split(summary, '\n')) {
    for (std::string_view symbol : words(line.split('\t').first)) program_definitions_.insert(symbol);
    for (std::string_view symbol : words(line.split('\t').second)) program_needs_.insert(symbol);
  }
}

void NativeSymbols::add_archive(std::string summary) {
  add_library(std::move(summary));
  note_as_programs(summaries_.back());
}

void NativeSymbols::add_objects(std::string summary) {
  add_stubs(std::move(summary));
  note_as_programs(summaries_.back());
}

void NativeSymbols::add_stubs(std::string summary) {
  add_library(std::move(summary));
  for (llvm::StringRef line : llvm::split(summaries_.back(), '\n')) {
    auto [defined, needed] = line.split('\t');
    Names needs = words(needed);
    for (std::string_view symbol : words(defined)) {
      if (!llvm::is_contained(needs, symbol)) object_definitions_.push_back(symbol);
    }
    append(object_needs_, needs);
  }
}

bool NativeSymbols::is_needed(std::string_view symbol) const {
  const std::string word = std::string(symbol) + " ";
  return llvm::any_of(summaries_, [&](llvm::StringRef summary) {
    return summary.contains("\t" + word) || summary.contains(" " + word);
  });
}

NativeSymbols::Names NativeSymbols::needs_of(std::string_view symbol) const {
  auto found = needs_.find(symbol);
  return found == needs_.end() ? Names{} : words(found->second);
}

}  // namespace vole::codegen
