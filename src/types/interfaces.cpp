// Interface literals and the unions of constraints.
#include "types/analyzer.h"

namespace vole::types {
namespace {

// Terms are compared in pairs, so their number is limited.
constexpr size_t max_terms = 100;

Exprs terms_of(Expr& element) {
  Exprs terms;
  Expr* rest = &element;
  while (rest->as<syntax::Binary>() && rest->to<syntax::Binary>().op == Operator::bit_or) {
    terms.push_back(rest->to<syntax::Binary>().right);
    rest = rest->to<syntax::Binary>().left;
  }
  terms.push_back(rest);
  std::ranges::reverse(terms);
  return terms;
}

Expr* after_tilde(Expr& term) {
  auto* unary = term.as<syntax::Unary>();
  return unary && unary->op == Operator::tilde ? unary->operand : nullptr;
}

}  // namespace

const Type* Analyzer::check_interface_type(syntax::InterfaceType& written) {
  auto* interface = arena_.make<Interface>();
  for (const syntax::Field& element : written.elements) {
    if (!element.name) {
      interface->embedded.push_back(check_element(*element.type));
      continue;
    }
    const Signature* signature = check_type(*element.type)->as<Signature>();
    const Name& name = *element.name;
    if (name.text == "_") {
      error(name, "blank-method", "methods must have a unique non-blank name");
    } else if (std::ranges::count(interface->declared_methods, name.text, &InterfaceMethod::name) > 0) {
      error(name, "redeclared", "duplicate method {}", {name.text});
    } else if (signature) {
      interface->declared_methods.push_back({name.text, &package(), signature, name.position});
    }
  }
  if (!interface->embedded.empty())
    later([this, &written, interface] {
      check_embedded_methods(written, *interface);
      std::vector<Object*> embedding;
      check_unnamed_recursion(interface, embedding);
    });
  return interface;
}

void Analyzer::check_embedded_methods(const syntax::InterfaceType& written, const Interface& interface) {
  std::vector<InterfaceMethod> seen = interface.declared_methods;
  auto embedded = interface.embedded.begin();
  for (const syntax::Field& element : written.elements) {
    if (element.name) continue;
    const Type* type = *embedded++;
    if (is_type_parameter(type))
      error(*element.type, "misplaced-type-parameter", "cannot embed a type parameter");
    const TypeSet set = types_.type_set_of_element(type);
    if (set.restricted && !types_.is_interface(type))
      require_version(*element.type, 18, "embedding a non-interface");
    for (const InterfaceMethod& method : set.methods) {
      const auto earlier = std::ranges::find_if(seen, [&](const InterfaceMethod& other) {
        return same_name(other.name, other.package, method.name, method.package);
      });
      if (earlier == seen.end()) {
        seen.push_back(method);
      } else if (language_version() < 14 || !types_.identical(earlier->signature, method.signature)) {
        error(*element.type, "redeclared", "duplicate method {}", {method.name});
      }
    }
  }
}

// An element of an interface, or a constraint.
const Type* Analyzer::check_element(Expr& expr) {
  const Exprs written = terms_of(expr);
  if (written.size() == 1 && !after_tilde(expr)) return check_type(expr);
  if (written.size() > max_terms) {
    error(*written[max_terms], "limit", "a union may have at most {} terms", {max_terms});
    return invalid_type();
  }
  auto* alternatives = arena_.make<Union>();
  for (Expr* term : written) {
    Expr* base = after_tilde(*term);
    const Type* type = check_type(base ? *base : *term);
    if (is_type_parameter(type)) {
      error(*term, "misplaced-type-parameter", "term cannot be a type parameter");
      type = invalid_type();
    }
    alternatives->terms.push_back({type, base != nullptr});
  }
  later([this, written, alternatives] { check_union_terms(written, *alternatives); });
  return alternatives;
}

void Analyzer::check_union_terms(const Exprs& written, const Union& alternatives) {
  for (size_t i = 0; i < written.size(); ++i) {
    const Term& term = alternatives.terms[i];
    const Type* structure = types_.underlying(term.type);
    const Interface* interface = structure->as<Interface>();
    const At at(*written[i]);
    if (term.tilde && interface) {
      error(at, "invalid-union", "invalid use of ~ ({} is an interface)", {term.type});
    } else if (term.tilde && !types_.identical(structure, term.type)) {
      error(at, "invalid-union", "invalid use of ~ (underlying type of {} is {})", {term.type, structure});
    } else if (interface && !types_.type_set(*interface).methods.empty()) {
      error(at, "invalid-union", "cannot use {} in union (it contains methods)", {term.type});
    } else if (interface && types_.type_set(*interface).comparable) {
      error(at, "invalid-union", "cannot use {} in union (it is or embeds comparable)", {term.type});
    } else if (!interface) {
      for (const Term& earlier : std::span(alternatives.terms).first(i)) {
        if (!types_.includes(earlier, term) && !types_.includes(term, earlier)) continue;
        error(at, "invalid-union", "overlapping terms {}{} and {}{}",
              {term.tilde ? "~" : "", term.type, earlier.tilde ? "~" : "", earlier.type});
        break;
      }
    }
  }
}

}  // namespace vole::types
