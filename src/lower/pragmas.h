#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "syntax/tree.h"

namespace vole::lower {

std::vector<std::string_view> words_of(const syntax::Pragma& pragma);

// The first argument of the declaration's pragma of this name: empty if it has none, absent if there is none.
std::optional<std::string_view> find_pragma(const syntax::Decl& declaration, std::string_view name);

}  // namespace vole::lower
