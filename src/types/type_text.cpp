#include "types/type_text.h"

#include <utility>

#include "types/basic.h"
#include "types/object.h"

namespace vole::types {
namespace {

constexpr size_t longest_text = 2000;

class Writer {
 public:
  explicit Writer(const Package* viewer) : viewer_(viewer) {}

  TypeText finish() && {
    if (is_full()) result_.text += "...";
    return std::move(result_);
  }

  void write(const Type* type) {
    if (is_full()) return;
    switch (type->kind) {
      case Kind::array:
        write("[" + std::to_string(type->as<Array>()->length) + "]", type->as<Array>()->element);
        break;
      case Kind::slice: write("[]", type->as<Slice>()->element); break;
      case Kind::pointer: write("*", type->as<Pointer>()->element); break;
      case Kind::map:
        write("map[", type->as<Map>()->key);
        write("]", type->as<Map>()->element);
        break;
      case Kind::chan: write_chan(*type->as<Chan>()); break;
      case Kind::struct_: write_struct(*type->as<Struct>()); break;
      case Kind::signature: write_signature("func", *type->as<Signature>()); break;
      case Kind::interface: write_interface(*type->as<Interface>()); break;
      case Kind::tuple: write_list("(", type->as<Tuple>()->elements, ")"); break;
      case Kind::named: write_named(*type->as<Named>()); break;
      case Kind::type_parameter: write(type->as<TypeParameter>()->name->name); break;
      case Kind::union_: write_union(*type->as<Union>()); break;
      default: result_.mentions_invalid |= is_invalid(type); write(basic(type->kind)->name);
    }
  }

 private:
  bool is_full() const { return result_.text.size() > longest_text; }

  void write(std::string_view text) {
    if (!is_full()) result_.text += text;
  }

  void write(std::string_view prefix, const Type* type) {
    write(prefix);
    write(type);
  }

  void write_list(std::string_view open, const Types& types, std::string_view close, bool variadic = false) {
    write(open);
    for (size_t i = 0; i < types.size(); ++i) {
      if (i > 0) write(", ");
      if (variadic && i + 1 == types.size() && types[i]->kind == Kind::slice) {
        write("...", types[i]->as<Slice>()->element);
      } else {
        write(types[i]);
      }
    }
    write(close);
  }

  void write_chan(const Chan& chan) {
    using enum syntax::ChanDirection;
    const Chan* inner = chan.element->as<Chan>();
    if (chan.direction == both && inner && inner->direction == receive) {
      write_list("chan (", {inner}, ")");
    } else if (chan.direction == both) {
      write("chan ", chan.element);
    } else {
      write(chan.direction == send ? "chan<- " : "<-chan ", chan.element);
    }
  }

  void write_struct(const Struct& structure) {
    write("struct{");
    std::string_view separator;
    for (const Field& field : structure.fields) {
      write(std::exchange(separator, "; "));
      write(field.embedded ? "" : std::string(field.name) + " ", field.type);
      if (!field.tag.empty()) write(" `" + field.tag + "`");
    }
    write("}");
  }

  void write_signature(std::string_view name, const Signature& signature) {
    write(name);
    if (!signature.type_parameters.empty()) {
      write_list("[", {signature.type_parameters.begin(), signature.type_parameters.end()}, "]");
    }
    write_list("(", signature.parameters, ")", signature.variadic);
    if (signature.results.size() == 1) write(" ", signature.results[0]);
    if (signature.results.size() > 1) write_list(" (", signature.results, ")");
  }

  void write_interface(const Interface& interface) {
    if (interface.declared_methods.empty() && interface.embedded.empty()) {
      write("any");
      return;
    }
    write("interface{");
    std::string_view separator;
    for (const Type* embedded : interface.embedded) write(std::exchange(separator, "; "), embedded);
    for (const InterfaceMethod& method : interface.declared_methods) {
      write(std::exchange(separator, "; "));
      write_signature(method.name, *method.signature);
    }
    write("}");
  }

  void write_union(const Union& alternatives) {
    std::string_view separator;
    for (const Term& term : alternatives.terms) {
      write(std::exchange(separator, " | "));
      write(term.tilde ? "~" : "", term.type);
    }
  }

  void write_named(const Named& named) {
    const Package* package = named.name->package;
    const std::string_view name = named.name->name;
    if (package && package != viewer_) write(package->name + ".");
    write(name.starts_with(c_prefix) ? "C." + std::string(name.substr(c_prefix.size())) : std::string(name));
    if (!named.type_arguments.empty()) write_list("[", named.type_arguments, "]");
    const Type* underlying = named.origin->known_underlying;
    result_.mentions_invalid |= named.origin->is_circular || (underlying && is_invalid(underlying));
  }

  const Package* viewer_;
  TypeText result_;
};

}  // namespace

TypeText type_text(const Type* type, const Package* viewer) {
  Writer writer(viewer);
  writer.write(type);
  return std::move(writer).finish();
}

std::string to_string(const Type* type) { return type_text(type, nullptr).text; }

}  // namespace vole::types
