// Calls of generated code.
#include <algorithm>

#include "generator.h"

namespace vole::random {

Generator::Operand Generator::callee() {
  TypeList dynamic = pool_;
  for (const Operand& local : body_.locals) dynamic.push_back(local.type);
  std::erase_if(dynamic,
                [](const Type* type) { return !type->is(Kind::function) && !type->is(Kind::interface); });
  switch (dice_.weighted({dynamic.empty() ? 0 : 14, functions_.empty() ? 0 : 4,
                          generic_functions_.empty() ? 0 : 6, body_.self ? 1 : 0, 1, 2})) {
    case 0: {
      body_.may_recurse = true;
      const Type* type = dice_.one_of(dynamic);
      if (type->is(Kind::function)) return {value(type, 2), type};
      const Type* receiver = dice_.chance(80) ? type : implementer(type);
      if (dice_.chance(85)) return {fill("$1.$2", {value(receiver, 2), type->method}), type->element};
      TypeList parameters = type->element->parameters;
      parameters.insert(parameters.begin(), receiver);
      return {fill("($1).$2", {receiver->name, type->method}),
              types_.function(parameters, type->element->results)};
    }
    case 1: return dice_.one_of(functions_);
    case 2: {
      const GenericFunction function = dice_.one_of(generic_functions_);
      const Type* argument = type_at_hand();
      return {fill("$1[$2]", {function.name, argument->name}), instantiate(function, argument)};
    }
    case 3: body_.may_recurse = true; return *body_.self;
    case 4: {
      const Type* signature = invent_signature();
      return {"func" + function_text(signature, 2), signature};
    }
    default: return add_function(invent_signature(), 2);
  }
}

// Arguments are often made on the spot, since only those can be left in the caller's frame.
std::string Generator::call(const Operand& function) {
  std::vector<std::string> arguments;
  for (const Type* type : function.type->parameters)
    arguments.push_back(value(type, dice_.one_of({-1, 1, 2})));
  return fill("$1($2)", {function.text, with_commas(arguments)});
}

std::string Generator::call_statement(const Operand& function) {
  const std::string text = call(function);
  const TypeList& results = function.type->results;
  std::string whole = results.empty() || dice_.chance(15) ? text + "\n" : declare(results, text);
  return dice_.chance(30) ? whole + scribble() : whole;
}

// Pattern (4) of package unsafe. There are no system calls here, so a function with the pragma stands in.
std::string Generator::lending_to_system() {
  const Type* type = earlier_type();
  const std::string name = fresh("system") + suffix_;
  declarations_ += at_package_level([&] {
    const Operand lent{fill("(*(*$1)(unsafe.Pointer(address)))", {type->name}), type};
    std::string text = scribble() + "collect()\n";
    if (const std::optional<Operand> target = scalar_place_in(lent)) text += target->text + "++\n";
    return fill("//go:uintptrescapes\nfunc $1(address uintptr) {\n$2$3}\n", {name, text, observe(lent, 2)});
  });
  return fill("$1(uintptr(unsafe.Pointer($2)))\n", {name, construct_pointer(type, 1)});
}

}  // namespace vole::random
