#include "codegen/native_symbols.h"

#include <llvm/ADT/StringExtras.h>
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

std::string summarize_symbols(std::string_view object_or_archive, const std::string& name) {
  llvm::MemoryBufferRef buffer(object_or_archive, name);
  if (!object_or_archive.starts_with(llvm::object::ArchiveMagic)) return summarize_object(buffer, name);
  auto archive = checked(llvm::object::Archive::create(buffer), name);
  std::vector<llvm::object::Archive::Child> members;
  llvm::Error failure = llvm::Error::success();
  for (const auto& member : archive->children(failure)) members.push_back(member);
  if (failure) throw Error("cannot read " + name + ": " + llvm::toString(std::move(failure)));
  std::string summary;
  for (const auto& member : members)
    summary += summarize_object(checked(member.getMemoryBufferRef(), name), name);
  return summary;
}

std::vector<std::string> undefined_functions(std::string_view bitcode) {
  llvm::LLVMContext context;
  auto module =
      checked(llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, ""), context, true), "bitcode");
  std::vector<std::string> names;
  for (const llvm::Function& function : *module) {
    if (function.isDeclarationForLinker()) names.push_back(function.getName().str());
  }
  return names;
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
