#include "types/inference.h"

#include "types/unifier.h"

namespace vole::types {
namespace {

using Match = Unifier::Match;

class Solver {
 public:
  Solver(TypeSystem& types, const InferenceProblem& problem)
      : types_(types), problem_(problem), unifier_(types, problem.unknowns, problem.language_version >= 21) {}

  InferenceResult solve() && {
    for (size_t i = 0; i < problem_.unknowns.size(); ++i) unifier_.solve(i, problem_.written[i]);
    if (use_typed_arguments() && use_constraints() && use_untyped_constants()) expand_solutions();
    return std::move(result_);
  }

 private:
  bool fail(std::string cause, std::optional<size_t> equation = std::nullopt) {
    result_ = {.failure = std::move(cause), .equation = equation};
    return false;
  }

  std::string name_of(size_t index) const { return to_string(problem_.unknowns[index]); }

  bool mentions_unknown(const Type* type) const {
    return unifier_.index_of(type) ||
           std::ranges::any_of(components_of(type), [&](const Type* part) { return mentions_unknown(part); });
  }

  bool use_typed_arguments() {
    for (size_t i = 0; i < problem_.equations.size(); ++i) {
      const auto [declared, argument] = problem_.equations[i];
      // Where the type argument is written, the argument need only be assignable to it.
      const Type* parameter = types_.substitute(declared, problem_.unknowns, problem_.written);
      if (is_untyped(argument) || (!mentions_unknown(parameter) && !mentions_unknown(argument))) continue;
      if (unifier_.unify(parameter, argument, Match::assignable)) continue;
      const Type* expected = types_.substitute(parameter, problem_.unknowns, unifier_.solutions());
      return fail("type " + to_string(argument) + " does not match " +
                      (expected == parameter ? "" : "inferred type " + to_string(expected) + " for ") +
                      to_string(parameter),
                  i);
    }
    return true;
  }

  // What one constraint teaches may let another teach more, so this repeats until nothing is learnt.
  bool use_constraints() {
    const auto count_unknown = [&] { return std::ranges::count(unifier_.solutions(), nullptr); };
    for (auto before = count_unknown();; before = count_unknown()) {
      for (size_t i = 0; i < problem_.unknowns.size(); ++i) {
        if (use_constraint(i)) continue;
        return fail(name_of(i) + " (type " + to_string(unifier_.solution(i)) + ") does not satisfy " +
                    to_string(types_.constraint_of(*problem_.unknowns[i])));
      }
      if (count_unknown() == before) return true;
    }
  }

  bool use_constraint(size_t index) {
    const TypeParameter* unknown = problem_.unknowns[index];
    const TypeSet& set = types_.type_set(*unknown);
    const Type* known = unifier_.solution(index);
    const bool is_one_type = set.terms.size() == 1 && !set.terms[0].tilde;
    if (!known) {
      if (is_one_type) unifier_.solve(index, set.terms[0].type);
      return true;
    }
    if (const Type* shared = types_.common_underlying(unknown);
        shared && mentions_unknown(set.terms[0].type)) {
      const bool matches = is_one_type ? unifier_.unify(known, set.terms[0].type, Match::loose)
                                       : unifier_.unify(types_.underlying(known), shared, Match::loose);
      if (!matches) return false;
    }
    // A missing method is left to the check of the finished instance, which can say more about it.
    return std::ranges::all_of(set.methods, [&](const InterfaceMethod& method) {
      if (!mentions_unknown(method.signature)) return true;
      const Member member = types_.find_member(known, method.name, method.package);
      return member.found != Member::Found::method ||
             unifier_.unify(member.type, method.signature, Match::exact);
    });
  }

  bool use_untyped_constants() {
    Types widest(problem_.unknowns.size());
    for (size_t i = 0; i < problem_.equations.size(); ++i) {
      const auto [parameter, argument] = problem_.equations[i];
      const std::optional<size_t> index = unifier_.index_of(parameter);
      if (!index || unifier_.solution(*index) || !is_untyped(argument) || is_nil(argument)) continue;
      const Type* earlier = widest[*index];
      widest[*index] = earlier ? wider_untyped(earlier, argument) : argument;
      if (widest[*index]) continue;
      return fail("mismatched types " + to_string(earlier) + " and " + to_string(argument) +
                      " (cannot infer " + name_of(*index) + ")",
                  i);
    }
    for (size_t i = 0; i < widest.size(); ++i) {
      if (widest[i]) unifier_.solve(i, default_type(widest[i]));
    }
    return true;
  }

  // Solutions may be in terms of each other. Those that are free of unknowns are put into the rest.
  void expand_solutions() {
    const Types solutions = unifier_.solutions();
    Types finished(solutions.size());
    for (bool progress = true; progress;) {
      progress = false;
      for (size_t i = 0; i < solutions.size(); ++i) {
        if (finished[i] || !solutions[i]) continue;
        const Type* expanded = types_.substitute(solutions[i], problem_.unknowns, finished);
        if (mentions_unknown(expanded)) continue;
        finished[i] = expanded;
        progress = true;
      }
    }
    for (const Types* list : {&solutions, &std::as_const(finished)}) {
      const auto missing = std::ranges::find(*list, nullptr);
      if (missing == list->end()) continue;
      fail("cannot infer " + name_of(missing - list->begin()));
      return;
    }
    result_.arguments = std::move(finished);
  }

  TypeSystem& types_;
  const InferenceProblem& problem_;
  Unifier unifier_;
  InferenceResult result_;
};

}  // namespace

const Signature* InferenceProblem::add_function(TypeSystem& types, Arena& arena, const Signature& generic,
                                                const Types& written_arguments) {
  std::vector<TypeParameter*> fresh;
  for (const TypeParameter* original : generic.type_parameters) {
    written.push_back(fresh.size() < written_arguments.size() ? written_arguments[fresh.size()] : nullptr);
    fresh.push_back(arena.make<TypeParameter>());
    fresh.back()->name = original->name;
    unknowns.push_back(fresh.back());
  }
  const Types renamed(fresh.begin(), fresh.end());
  for (size_t i = 0; i < fresh.size(); ++i) {
    fresh[i]->constraint =
        types.substitute(types.constraint_of(*generic.type_parameters[i]), generic.type_parameters, renamed);
  }
  return types.instance_of(generic, renamed);
}

InferenceResult infer(TypeSystem& types, const InferenceProblem& problem) {
  if (std::ranges::count(problem.written, nullptr) == 0) return {.arguments = problem.written};
  return Solver(types, problem).solve();
}

}  // namespace vole::types
