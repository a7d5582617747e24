// Calls, and the instantiation of generic functions.
#include "types/analyzer.h"
#include "types/expansion.h"
#include "types/inference.h"

namespace vole::types {
namespace {

// The type arguments that f[A, B] gives.
Types written_arguments(const Expr& function) {
  Types arguments;
  if (const auto* index = syntax::unparen(&function)->as<syntax::Index>()) {
    for (const Expr* argument : index->indices) arguments.push_back(argument->type);
  }
  return arguments;
}

// The next node on the way from (p.f[A]) down to f, or null.
Expr* inside(Expr& function) {
  if (auto* paren = function.as<syntax::Paren>()) return paren->inner;
  if (auto* index = function.as<syntax::Index>()) return index->operand;
  if (auto* selector = function.as<syntax::Selector>()) return selector->name;
  return nullptr;
}

// The type of the parameter that takes the argument at `place`.
const Type* parameter_at(const Signature& signature, const syntax::Call& call, size_t place) {
  const bool is_gathered = signature.variadic && !call.has_dots && place + 1 >= signature.parameters.size();
  return is_gathered ? signature.parameters.back()->as<Slice>()->element : signature.parameters[place];
}

}  // namespace

void Analyzer::check_call(syntax::Call& call) {
  Expr& callee = *call.callee;
  check_any(callee);
  if (callee.mode == Mode::builtin) {
    check_builtin_call(call);
    here_.saw_call |= !is_constant(call);
    return;
  }
  if (callee.mode == Mode::type && require_instantiated(callee)) {
    check_conversion(call);
    return;
  }
  const Signature* signature = require_value(callee) ? types_.common<Signature>(callee.type) : nullptr;
  if (!signature) {
    if (is_valid(callee)) error(callee, "not-callable", "cannot call non-function {}", {callee});
    check_for_errors(call.arguments);
    return;
  }

  const Exprs arguments = check_values(call.arguments);
  here_.saw_call = true;
  if (std::ranges::all_of(arguments, [](const Expr* each) { return is_valid(*each); }) &&
      check_argument_count(call, *signature, arguments) && infer_call(call, *signature, arguments)) {
    signature = types_.common<Signature>(callee.type);
    for (size_t i = 0; i < arguments.size(); ++i)
      assign(*arguments[i], parameter_at(*signature, call, i), "argument");
  } else if (is_generic_function(callee)) {
    return;
  }

  if (signature->results.empty()) {
    set(call, Mode::no_value, &no_results_);
  } else if (signature->results.size() == 1) {
    set(call, Mode::value, signature->results[0]);
  } else {
    auto* results = arena_.make<Tuple>();
    results->elements = signature->results;
    set(call, Mode::value, results);
  }
}

bool Analyzer::check_argument_count(const syntax::Call& call, const Signature& signature,
                                    const Exprs& arguments) {
  const Quoted callee{*call.callee};
  if (call.has_dots && !signature.variadic) {
    error(call, "misplaced-dots", "cannot use ... in call to non-variadic {}", {callee});
    return false;
  }
  if (call.has_dots && arguments.size() != call.arguments.size()) {
    error(call, "misplaced-dots", "cannot use ... with {}-valued {}",
          {arguments.size(), Quoted{*call.arguments[0]}});
    return false;
  }
  const size_t wanted = signature.parameters.size();
  if (signature.variadic && !call.has_dots ? arguments.size() + 1 >= wanted : arguments.size() == wanted)
    return true;

  const bool too_many = arguments.size() > wanted;
  At at = call.closing;
  if (!arguments.empty()) at = *arguments[too_many ? wanted : arguments.size() - 1];
  error(at, "argument-count", "{} arguments in call to {}: have {}, want {}",
        {too_many ? "too many" : "not enough", callee, arguments.size(),
         wanted - (signature.variadic && !call.has_dots ? 1 : 0)},
        "its type is " + to_string(&signature));
  return false;
}

// Instantiates the callee, and the arguments that are generic functions, all together.
bool Analyzer::infer_call(syntax::Call& call, const Signature& signature, const Exprs& arguments) {
  Expr& callee = *call.callee;
  if (!is_generic_function(callee) &&
      std::ranges::none_of(arguments, [](const Expr* each) { return is_generic_function(*each); })) {
    return true;
  }
  InferenceProblem problem{.language_version = language_version()};
  Exprs generics;
  const auto add_if_generic = [&](Expr& function, const Type* otherwise) -> const Type* {
    if (!is_generic_function(function)) return otherwise;
    generics.push_back(&function);
    const Types written = written_arguments(function);
    if (written.empty())
      require_version(function, &function == &callee ? 18 : 21, "implicit function instantiation");
    return problem.add_function(types_, arena_, *function.type->as<Signature>(), written);
  };
  const Signature& renamed = *add_if_generic(callee, &signature)->as<Signature>();
  for (size_t i = 0; i < arguments.size(); ++i) {
    problem.equations.push_back(
        {parameter_at(renamed, call, i), add_if_generic(*arguments[i], arguments[i]->type)});
  }

  const InferenceResult result = infer(types_, problem);
  if (result.arguments.empty()) {
    error(result.equation ? At(*arguments[*result.equation]) : At(call.closing), "cannot-infer",
          "in call to {}, {}", {Quoted{callee}, result.failure});
    return false;
  }
  std::span<const Type* const> rest = result.arguments;
  for (Expr* function : generics) {
    const std::span own = rest.first(function->type->as<Signature>()->type_parameters.size());
    rest = rest.subspan(own.size());
    instantiate_function(*function, {own.begin(), own.end()});
  }
  return true;
}

// f[A] stays generic if it leaves type arguments to be inferred.
void Analyzer::check_function_instance(syntax::Index& index) {
  const std::optional<Types> arguments = check_type_arguments(index.indices);
  if (!arguments || !require_version(index, 18, "function instantiation")) return;
  const size_t wanted = index.operand->type->as<Signature>()->type_parameters.size();
  if (arguments->size() > wanted) {
    error(*index.indices[wanted], "type-argument-count", "too many type arguments for {}: have {}, want {}",
          {Quoted{*index.operand}, arguments->size(), wanted});
    return;
  }
  set(index, Mode::value, index.operand->type);
  if (arguments->size() == wanted) instantiate_function(index, *arguments);
}

// For a generic function that is not called. `target` is the type that it is assigned to, or null.
bool Analyzer::infer_function_value(Expr& function, const Type* target) {
  const Signature* wanted = target ? types_.underlying(target)->as<Signature>() : nullptr;
  const Types written = written_arguments(function);
  if (!wanted && written.empty()) {
    return reject(function, "not-instantiated", "cannot use generic function {} without instantiation",
                  {Quoted{function}});
  }
  InferenceProblem problem{.language_version = language_version()};
  const Signature* renamed = problem.add_function(types_, arena_, *function.type->as<Signature>(), written);
  if (wanted) {
    require_version(function, 21, "implicit function instantiation");
    problem.equations.push_back({renamed, wanted});
  }
  const InferenceResult result = infer(types_, problem);
  if (result.arguments.empty()) {
    return reject(function, "cannot-infer", "in use of {}, {}", {Quoted{function}, result.failure});
  }
  instantiate_function(function, result.arguments);
  return true;
}

void Analyzer::instantiate_function(Expr& function, const Types& arguments) {
  const Signature& generic = *function.type->as<Signature>();
  for (const Type* argument : arguments) require_writable(argument, function.position);
  verify_instance(function, generic.type_parameters, arguments);
  const Signature* instance = types_.instance_of(generic, arguments);
  for (Expr* node = &function; node; node = inside(*node)) {
    node->type = instance;
    if (Name* name = node->as<Name>()) name->instance = arena_.make<Instance>(Instance{arguments});
  }
}

}  // namespace vole::types
