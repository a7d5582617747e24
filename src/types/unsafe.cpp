// Specification: "Package unsafe".
#include "types/analyzer.h"

namespace vole::types {

void Analyzer::check_unsafe_call(syntax::Call& call, const Exprs& arguments) {
  const Builtin builtin = builtin_of(call);
  Expr& first = *arguments[0];
  const Type* bytes = types_.pointer_to(basic(Kind::uint8));
  switch (builtin) {
    case Builtin::offsetof_: check_offsetof(call); break;
    case Builtin::alignof_:
    case Builtin::sizeof_: {
      if (!give_default_type(first, "argument to unsafe function")) break;
      std::optional<int64_t> size;
      if (const std::optional<Layout> layout = types_.layout_of(first.type)) {
        size = builtin == Builtin::sizeof_ ? layout->size : layout->alignment;
      }
      set_size(call, size);
      break;
    }
    case Builtin::add: {
      Expr& offset = *arguments[1];
      if (!assign(first, basic(Kind::unsafe_pointer), "argument to unsafe.Add")) break;
      if (!convert_untyped(offset, basic(Kind::int_))) break;
      if (!types_.all_are(offset.type, trait::integer))
        error(offset, "invalid-index", "length {} must be integer", {offset});
      set(call, Mode::value, basic(Kind::unsafe_pointer));
      break;
    }
    case Builtin::slice:
      if (const Pointer* pointer = types_.common<Pointer>(first.type); !pointer) {
        error(first, "builtin-argument", "{} is not a pointer", {first});
      } else if (require_index(*arguments[1], "length")) {
        set(call, Mode::value, types_.slice_of(pointer->element));
      }
      break;
    case Builtin::slice_data:
      if (const Type* element = slice_element(first.type)) {
        set(call, Mode::value, types_.pointer_to(element));
      } else {
        error(first, "builtin-argument", "{} is not a slice", {first});
      }
      break;
    case Builtin::string:
      if (assign(first, bytes, "argument to unsafe.String") && require_index(*arguments[1], "length")) {
        set(call, Mode::value, basic(Kind::string));
      }
      break;
    default:
      if (assign(first, basic(Kind::string), "argument to unsafe.StringData")) set(call, Mode::value, bytes);
  }
}

void Analyzer::check_offsetof(syntax::Call& call) {
  Expr& argument = *call.arguments[0];
  if (!check_value(argument)) return;
  const auto* selector = syntax::unparen(&argument)->as<syntax::Selector>();
  if (!selector || !selector->selection || selector->selection->kind != SelectionKind::field) {
    error(argument, "builtin-argument", "{} does not select a field", {Quoted{argument}});
    return;
  }
  const Type* type = selector->operand->type;
  if (const Pointer* pointer = types_.underlying(type)->as<Pointer>()) type = pointer->element;
  const bool is_fixed = types_.layout_of(type).has_value();
  int64_t offset = 0;
  for (const uint32_t index : selector->selection->path) {
    const Struct* structure = types_.underlying(type)->as<Struct>();
    if (!structure) {
      error(argument, "builtin-argument", "field {} is embedded via a pointer in {}",
            {selector->name->text, selector->operand->type});
      return;
    }
    offset += types_.offset_of(*structure, index).value_or(0);
    type = structure->fields[index].type;
  }
  set_size(call, is_fixed ? std::optional(offset) : std::nullopt);
}

// Without a size, the result depends on a type parameter.
void Analyzer::set_size(syntax::Call& call, std::optional<int64_t> size) {
  if (!size) {
    set(call, Mode::value, basic(Kind::uintptr));
  } else if (*size >= Layout::too_large) {
    error(*call.arguments[0], "too-large", "{} is too large (2 GiB or more)", {*call.arguments[0]});
  } else {
    set_constant(call, basic(Kind::uintptr), Constant::integer(*size));
  }
}

}  // namespace vole::types
