// The steps of start-up, and the variables that //go:embed fills.
#include <algorithm>
#include <set>

#include "lower/body.h"
#include "lower/library_facts.h"
#include "lower/lowerer.h"
#include "support/error.h"
#include "syntax/walk.h"

namespace vole::lower {
namespace {

using syntax::Kind;
using syntax::Mode;
using syntax::Operator;

bool is_harmless_call(const syntax::Call& call) {
  const syntax::Expr* callee = syntax::unparen(call.callee);
  if (callee->mode == Mode::type) {
    // A slice may be too short for an array, and a named type could be a slice.
    const syntax::Expr& operand = *call.arguments[0];
    return operand.mode == Mode::constant || operand.type->kind < types::Kind::array;
  }
  const auto* name = callee->as<syntax::Name>();
  if (callee->mode != Mode::builtin || !name) return false;
  if (name->object->builtin == types::Builtin::new_) return true;
  return name->object->builtin == types::Builtin::make &&
         std::ranges::all_of(call.arguments, [](const syntax::Expr* argument) {
           return argument->mode == Mode::constant || argument->mode == Mode::type;
         });
}

// Whether evaluating the expression can neither panic nor change anything.
bool is_harmless(const syntax::Expr& root, ConcreteTypes& concrete) {
  bool harmless = true;
  syntax::walk(root, [&](const syntax::Node& node) {
    const auto& expr = static_cast<const syntax::Expr&>(node);
    if (!harmless || node.kind == Kind::func_lit || expr.mode == Mode::constant || expr.mode == Mode::type)
      return false;
    if (const auto* call = node.as<syntax::Call>()) {
      harmless = is_harmless_call(*call);
    } else if (const auto* unary = node.as<syntax::Unary>()) {
      harmless = unary->op != Operator::receive && unary->op != Operator::dereference;
    } else if (const auto* selector = node.as<syntax::Selector>()) {
      harmless = !selector->selection || selector->selection->kind == types::SelectionKind::method_expression;
    } else if (node.kind == Kind::composite_lit) {
      const ir::Type* type = concrete.convert(expr.type);
      harmless = !type->is(ir::Kind::map) || type->key->is_scalar() || type->key->is(ir::Kind::string);
    } else {
      harmless = node.kind == Kind::name || node.kind == Kind::key_value || node.kind == Kind::paren;
    }
    return harmless;
  });
  return harmless;
}

// embed.FS looks files up by folder, then by the rest of the name.
std::pair<std::string_view, std::string_view> split_folder(std::string_view name) {
  if (name.ends_with('/')) name.remove_suffix(1);
  const size_t slash = name.rfind('/');
  if (slash == std::string_view::npos) return {".", name};
  return {name.substr(0, slash), name.substr(slash + 1)};
}

}  // namespace

void Lowerer::add_initializers(const Unit& unit) {
  const std::vector<types::Initializer>& order = checker_.initialization_order(*unit.checked);
  if (diagnostics.has_errors()) return;
  for (const types::Initializer& initializer : order) add_initializer(unit, initializer);
  for (types::Object* init : unit.checked->init_functions) program.initializers.push_back({function(*init)});
}

void Lowerer::add_initializer(const Unit& unit, const types::Initializer& initializer) {
  ir::Initializer step;
  for (types::Object* object : initializer.variables) step.variables.push_back(variable(*object));
  if (strings_.contains(step.variables[0]->name) && initializer.value->mode == Mode::constant) return;

  step.only_sets_variables = is_harmless(*initializer.value, concrete);
  step.function = program.add_function(step.variables[0]->name + "$init", {}, program.types.nothing());
  step.function->position = initializer.variables[0]->position;
  const Origin origin{&plain_, unit.checked, initializer.file, initializer.value};
  step.function->lower = [this, step, origin, value = initializer.value] {
    Body body(*this, *step.function, origin);
    body.lower_initializer(step.variables, *value);
    body.finish();
  };
  program.initializers.push_back(std::move(step));
}

void Lowerer::embed_files(ir::Global& global, const types::Object& object) {
  const load::Package& package = *unit_of(*object.package).loaded;
  const auto matched = package.embeds.find(&object.declaration->to<syntax::VarDecl>());
  if (matched == package.embeds.end()) return;  // The loader has said why.
  const std::vector<load::EmbeddedFile>& files = matched->second;
  const ir::Type* type = global.type;
  const auto put_slice = [](ir::Data& data, ir::Global* elements, size_t count) {
    data.put_pointer(0, elements);
    data.put_bits(ir::word_size, count, ir::word_size);
    data.put_bits(2 * ir::word_size, count, ir::word_size);
  };

  if (type->package == "embed" && type->name == "FS") {
    if (!is_known_embed_fs(type)) throw Error("this release of Go has an embed.FS that Vole cannot fill in");
    std::map<std::pair<std::string_view, std::string_view>, std::pair<std::string_view, std::string_view>>
        entries;
    for (const load::EmbeddedFile& file : files) {
      const std::string_view name = file.name;
      entries[split_folder(name)] = {name, file.content};
      for (size_t slash = name.find('/'); slash != std::string_view::npos;
           slash = name.find('/', slash + 1)) {
        entries[split_folder(name.substr(0, slash))] = {name.substr(0, slash + 1), {}};
      }
    }
    const ir::Type* list = type->part(0)->element;
    const ir::Type* entry = list->element;
    ir::Global* table =
        program.add_table(global.name + "$files", entry->size() * entries.size(), ir::word_size);
    uint32_t offset = 0;
    for (const auto& [order, file] : entries) {
      put_string(table->data, offset + entry->offset(entry->field_index("name")), file.first);
      put_string(table->data, offset + entry->offset(entry->field_index("data")), file.second);
      offset += entry->size();
    }
    ir::Global* header = program.add_table(global.name + "$list", list->size(), ir::word_size);
    put_slice(header->data, table, entries.size());
    global.data.put_pointer(0, header);
    return;
  }

  const bool is_bytes = type->is(ir::Kind::slice) && type->element->is(ir::Kind::uint8);
  if (!is_bytes && !type->is(ir::Kind::string)) {
    diagnostics.error(object.position, "bad-embed", "//go:embed needs a string, a []byte or an embed.FS");
  } else if (files.size() != 1) {
    diagnostics.error(object.position, "bad-embed",
                      "//go:embed matches several files, which needs an embed.FS");
  } else if (is_bytes) {
    const std::string& content = files[0].content;
    ir::Global* bytes = program.add_global(
        global.name + "$bytes", program.types.array_of(type->element, static_cast<int64_t>(content.size())));
    bytes->data.bytes = content;
    put_slice(global.data, bytes, content.size());
  } else {
    put_string(global.data, 0, files[0].content);
  }
}

}  // namespace vole::lower
