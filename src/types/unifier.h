#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "types/type_system.h"

namespace vole::types {

// Solves equations between types for a list of type parameters (specification: "Type unification rules").
class Unifier {
 public:
  enum class Match : uint8_t {
    exact,
    assignable,  // Loose at the top, exact for element types.
    loose,       // Loose at every level.
  };

  // Before Go 1.21, an interface did not unify with a type that merely has its methods.
  Unifier(TypeSystem& types, TypeParameters unknowns, bool matches_methods);

  bool unify(const Type* a, const Type* b, Match match);

  std::optional<size_t> index_of(const Type* type) const;
  const Type* solution(size_t index) const { return solutions_[groups_[index]]; }  // Null if unknown.
  void solve(size_t index, const Type* type) { solutions_[groups_[index]] = type; }
  Types solutions() const;

 private:
  bool unify_step(const Type* a, const Type* b, Match match);
  bool join(size_t a, size_t b, Match match);
  bool unify_unknown(size_t index, const Type* type, Match match);
  bool unify_interfaces(const Interface& a, const Interface& b, Match match);
  bool unify_methods(const Interface& interface, const Type* type);
  bool unify_structure(const Type* a, const Type* b, Match match);
  bool unify_lists(const Types& a, const Types& b, Match match);

  TypeSystem& types_;
  TypeParameters unknowns_;
  std::vector<size_t> groups_;  // Parameters that must be equal share a group, and so a solution.
  Types solutions_;
  bool matches_methods_;
  int depth_ = 0;
  std::vector<std::pair<const Interface*, const Interface*>> assumed_equal_;
};

}  // namespace vole::types
