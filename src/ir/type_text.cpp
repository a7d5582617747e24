// Types as reflect's String prints them.
#include <string>

#include "ir/print.h"
#include "ir/type.h"
#include "support/limit.h"

namespace vole::ir {
namespace {

constexpr size_t longest_text = 1 << 20;

class TypeText {
 public:
  std::string text;

  void write(const Type* type) {
    if (text.size() > longest_text) {
      throw LimitExceeded({}, "a type takes more than 1 MiB to write out: " + text.substr(0, 100) + "...");
    }
    if (!type->name.empty()) {
      write_defined(type);
      return;
    }
    switch (type->kind) {
      case Kind::pointer: write("*", type->element); break;
      case Kind::slice: write("[]", type->element); break;
      case Kind::array: write("[" + std::to_string(type->length) + "]", type->element); break;
      case Kind::map:
        write("map[", type->key);
        write("]", type->element);
        break;
      case Kind::chan: write_chan(type); break;
      case Kind::func:
        text += "func";
        write_signature(type);
        break;
      case Kind::interface: write_interface(type); break;
      case Kind::struct_: write_struct(type); break;
      default:
        text += "(";
        for (size_t i = 0; i < type->part_count(); ++i) write(i > 0 ? ", " : "", type->part(i));
        text += ")";
    }
  }

 private:
  void write(const std::string& prefix, const Type* type) {
    text += prefix;
    write(type);
  }

  void write_defined(const Type* type) {
    // Inside type arguments Go names a package by its whole path.
    if (!type->package.empty()) text += (argument_depth_ > 0 ? type->package : type->package_name) + ".";
    text += type->name;
    if (type->type_arguments.empty()) return;
    ++argument_depth_;
    for (size_t i = 0; i < type->type_arguments.size(); ++i)
      write(i > 0 ? "," : "[", type->type_arguments[i]);
    --argument_depth_;
    text += "]";
  }

  void write_chan(const Type* type) {
    constexpr uint8_t receive = 1;
    constexpr uint8_t send = 2;
    const Type* element = type->element;
    if (type->direction == receive) {
      write("<-chan ", element);
    } else if (type->direction == send) {
      write("chan<- ", element);
    } else if (element->name.empty() && element->is(Kind::chan) && element->direction == receive) {
      write("chan (", element);
      text += ")";
    } else {
      write("chan ", element);
    }
  }

  void write_signature(const Type* type) {
    text += "(";
    for (size_t i = 0; i < type->parameters.size(); ++i) {
      if (i > 0) text += ", ";
      if (type->variadic && i + 1 == type->parameters.size()) {
        write("...", type->parameters[i]->element);
      } else {
        write(type->parameters[i]);
      }
    }
    text += ")";
    if (type->results.size() == 1) write(" ", type->results[0]);
    if (type->results.size() <= 1) return;
    for (size_t i = 0; i < type->results.size(); ++i) write(i > 0 ? ", " : " (", type->results[i]);
    text += ")";
  }

  void write_interface(const Type* type) {
    text += "interface {";
    for (size_t i = 0; i < type->methods.size(); ++i) {
      const Selector& method = *type->methods[i];
      text += i > 0 ? "; " : " ";
      if (!method.package.empty()) text += (argument_depth_ > 0 ? method.package : method.package_name) + ".";
      text += method.name;
      write_signature(method.signature);
    }
    text += type->methods.empty() ? "}" : " }";
  }

  void write_struct(const Type* type) {
    text += "struct {";
    for (size_t i = 0; i < type->fields.size(); ++i) {
      const Field& field = type->fields[i];
      text += i > 0 ? "; " : " ";
      const bool starred = field.type->name.empty() && field.type->is(Kind::pointer);
      const Type* base = starred ? field.type->element : field.type;
      if (!field.embedded) {
        if (argument_depth_ > 0 && !field.package.empty()) text += field.package + ".";
        text += field.name + " ";
      } else if (field.name != base->name || !base->type_arguments.empty()) {
        text += field.name + " = ";
      }
      write(field.type);
      if (!field.tag.empty()) text += " " + quote(field.tag);
    }
    text += type->fields.empty() ? "}" : " }";
  }

  int argument_depth_ = 0;
};

}  // namespace

std::string to_string(const Type* type) {
  TypeText writer;
  writer.write(type);
  return writer.text;
}

}  // namespace vole::ir
