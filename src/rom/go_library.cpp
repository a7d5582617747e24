#include "rom/go_library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "codegen/go/emit.h"
#include "compile/compilation.h"
#include "ir/builder.h"
#include "support/text.h"

namespace vole::rom {
namespace {

using ir::Kind;
using ir::Type;

class Writer {
 public:
  Writer(const IndexEntry& entry, const std::set<std::string>& opaque) : entry_(entry), opaque_(opaque) {}

  Signature write(const ir::Function& function) {
    std::vector<std::string> parameters;
    for (const ir::Value* parameter : function.parameters) parameters.push_back(text(parameter->type));
    signature_.text = text(function.result) + " (" + llvm::join(parameters, ", ") + ")";
    return std::move(signature_);
  }

 private:
  std::string text(const Type* type, bool is_pointee = false) {
    const std::string bits = std::to_string(8 * type->size());
    if (type->is_integer()) return (type->is_signed() ? "i" : "u") + bits;
    if (type->is_float()) return "f" + bits;
    if (type->is_complex()) return "complex" + bits;
    if (type->is(Kind::unsafe_pointer)) return "void*";
    if (type->is(Kind::bool_) || type->is(Kind::string)) return ir::to_string(type->underlying);
    // Their values lead to type descriptors and to the runtime's own records, of which the ROM has other
    // copies.
    if (type->is(Kind::interface) || type->is(Kind::map) || type->is(Kind::chan))
      fail_at(entry_.place, entry_.function + " cannot be in ROM: its signature leads to " +
                                ir::to_string(type) +
                                ", and interfaces, maps and channels cannot cross between programs");
    if (type->name.empty()) return structure_text(type);
    const std::string name = type->package_name + "." + type->name;
    if (!(is_pointee && opaque_.contains(name)) && signature_.layouts.try_emplace(name).second)
      signature_.layouts[name] = structure_text(type);
    return name;
  }

  std::string list_text(const std::vector<const Type*>& types) {
    std::vector<std::string> texts;
    for (const Type* type : types) texts.push_back(text(type));
    return "(" + llvm::join(texts, ", ") + ")";
  }

  std::string structure_text(const Type* type) {
    if (type->is(Kind::pointer)) return text(type->element, true) + "*";
    if (type->is(Kind::slice)) return "[]" + text(type->element);
    if (type->is(Kind::array)) return text(type->element) + "[" + std::to_string(type->length) + "]";
    if (type->is(Kind::func)) return "func" + list_text(type->parameters) + " " + list_text(type->results);
    if (type->is(Kind::tuple) && type->fields.empty()) return "void";
    std::string result = "{";
    for (const auto& [index, field] : llvm::enumerate(type->fields)) {
      result += text(field.type) + (type->is(Kind::tuple) ? "" : " " + field.name) + " @" +
                std::to_string(type->offset(index)) + "; ";
    }
    return result + "size " + std::to_string(type->size()) + "}";
  }

  const IndexEntry& entry_;
  const std::set<std::string>& opaque_;
  Signature signature_;
};

// There is no heap to move a large variable to.
constexpr uint64_t largest_on_stack = 64 << 10;

void give_empty_main(ir::Program& program) {
  program.main = program.add_function("rom.main", {}, program.types.nothing());
  ir::Builder(program, *program.main).return_value(nullptr);
}

}  // namespace

GoLibrary compile_go_library(const build::Options& options, const std::vector<std::string>& inputs,
                             const Index& index, const std::set<std::string>& opaque) {
  const auto go = std::make_shared<compile::Compilation>();
  go->loaded = load::load_program(build::load_config(options), inputs, go->sources, go->diagnostics);
  give_empty_main(go->program);
  DumpFolder dumps;
  const compile::Settings settings{.optimizations = options.optimizations,
                                   .largest_on_stack = largest_on_stack,
                                   .largest_temporary = UINT32_MAX};
  if (!go->check(dumps) || !go->lower(settings, dumps)) throw build::SourceErrors(go->diagnostics.render());
  llvm::errs() << go->diagnostics.render();

  GoLibrary library;
  for (const ir::Function* function : go->program.exports) {
    const auto entry = std::ranges::find(index, function->exported_as, &IndexEntry::function);
    if (entry != index.end()) library.signatures[entry->function] = Writer(*entry, opaque).write(*function);
  }
  for (const auto& package : go->loaded.packages) {
    append(library.program.foreign_sources, package->foreign_sources);
    library.program.source_flags.merge(package->source_flags);
    append(library.program.libraries, package->libraries);
  }
  library.program.fill = [go, traps = options.panic_traps](llvm::Module& module) {
    codegen::emit_go(go->program, go->sources, {.panic_traps = traps}, module);
  };
  return library;
}

}  // namespace vole::rom
