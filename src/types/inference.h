#pragma once

#include <optional>
#include <string>
#include <vector>

#include "types/type_system.h"

namespace vole::types {

// What is known about the type arguments of one or more generic functions.
struct InferenceProblem {
  // A value of type `argument`, which may be untyped, is assigned to a `parameter`.
  struct Equation {
    const Type* parameter = nullptr;
    const Type* argument = nullptr;
  };

  TypeParameters unknowns;
  Types written;  // One for each unknown; null where it is to be inferred.
  std::vector<Equation> equations;
  int language_version = 0;

  // Adds the function's type parameters, renamed so that they differ from those of any function that
  // encloses the call, and returns its signature in terms of them.
  const Signature* add_function(TypeSystem& types, Arena& arena, const Signature& generic,
                                const Types& written_arguments);
};

struct InferenceResult {
  Types arguments;                 // One for each unknown; empty on failure.
  std::string failure;             // The cause.
  std::optional<size_t> equation;  // The one that failed, if any.
};

// Specification: "Type inference".
InferenceResult infer(TypeSystem& types, const InferenceProblem& problem);

}  // namespace vole::types
