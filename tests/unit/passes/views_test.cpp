#include "passes/example.h"

namespace vole::passes {
namespace {

// The value is loaded, or is the parameter, and is stored after `between`.
std::pair<bool, bool> load_and_parameter_are_views(std::string_view between) {
  Example example(R"(
    foreign func @other() ()
    func @f(%given [40]int, %p *int, %c bool) ()
    b0:
      %own = alloc <[40]int>
      %loaded = load %p named "loaded" : [40]int
      )" + std::string(between) +
                  R"(
      %both = compose %given, %loaded : ([40]int, [40]int)
      store %p, %both
      return)");
  find_views(example.program);
  return {example.named("loaded").is_view, example.function("f")->parameters[0]->is_view};
}

TEST(Views, AValueIsUsedInPlaceIfNothingChangesMemoryBeforeItsLastUse) {
  EXPECT_EQ(load_and_parameter_are_views("%n = load %p : int"), std::pair(true, true));
}

TEST(Views, AValueIsCopiedIfMemoryMayChange) {
  for (const char* change : {"store %p, 1", "clear %p, 4", "call @other", "%n = atomic_load %p : int"})
    EXPECT_EQ(load_and_parameter_are_views(change), std::pair(false, false)) << change;
}

TEST(Views, AParameterOutlastsBranchesAndWritesToTheFunctionsOwnObjects) {
  EXPECT_EQ(load_and_parameter_are_views("store %own, 1"), std::pair(false, true));
  EXPECT_EQ(load_and_parameter_are_views("branch %c b1 b2\n b1:\n jump b2\n b2:"), std::pair(false, true));
  EXPECT_EQ(load_and_parameter_are_views("branch %c b1 b2\n b1:\n store %p, 1\n jump b2\n b2:"),
            std::pair(false, false));
}

}  // namespace
}  // namespace vole::passes
