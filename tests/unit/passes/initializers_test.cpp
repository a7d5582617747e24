#include "passes/example.h"

namespace vole::passes {
namespace {

// Evaluates the functions @first and @second, and returns the names of those that are left for start-up.
std::string left_for_start_up(Example& example) {
  for (const char* name : {"first", "second"}) {
    if (ir::Function* step = example.function(name)) example.program.initializers.push_back({step});
  }
  evaluate_initializers(example.program);
  std::string left;
  for (const ir::Initializer& step : example.program.initializers) left += step.function->name + " ";
  return left;
}

TEST(Initializers, AResultBecomesData) {
  Example example(R"(
    var @n int
    func @first() ()
    b0:
      %product = multiply 6, 7 : int
      store @n, %product
      return)");
  EXPECT_EQ(left_for_start_up(example), "");
  EXPECT_EQ(example.global("n")->data.bytes, "*");
}

TEST(Initializers, OneThatCannotBeFinishedLeavesNoTrace) {
  for (const std::string obstacle :
       {"call @foreign\n return", "%v = load volatile @n : int\n return", "jump b1\n b1:\n jump b1",
        "%a = convert @n : uintptr\n %h = multiply %a, 3<uintptr> : uintptr\n return"}) {
    Example example("var @n int\nforeign func @foreign() ()\nfunc @first() ()\nb0:\n store @n, 1\n" +
                    obstacle);
    EXPECT_EQ(left_for_start_up(example), "first ") << obstacle;
    EXPECT_EQ(example.global("n")->data.bytes, "") << obstacle;
  }
}

TEST(Initializers, OneWaitsForAnEarlierOneThatSharesItsMemory) {
  const auto left = [](const std::string& first, const std::string& second) {
    Example example(
        "var @a int\nvar @b int\nforeign func @foreign() ()\nfunc @first() ()\nb0:\n call @foreign\n" +
        first + "\n return\nfunc @second() ()\nb0:\n" + second + "\n return");
    return left_for_start_up(example);
  };
  EXPECT_EQ(left("store @a, 1", "%n = load @a : int"), "first second ");
  EXPECT_EQ(left("%n = load @a : int", "store @a, 1"), "first second ");
  EXPECT_EQ(left("%n = load @a : int", "%n = load @a : int"), "first ");
  EXPECT_EQ(left("store @a, 1", "store @b, 1"), "first ");
}

TEST(Initializers, AnAddressThatBecameANumberKeepsItsDataOutOfFlash) {
  Example example(R"(
    var @buffer [4]uint8 = "\x01"
    var @address uintptr
    func @first() ()
    b0:
      %raw = expose <[4]uint8> @buffer
      %n = convert %raw : uintptr
      store @address, %n
      return)");
  EXPECT_EQ(left_for_start_up(example), "");
  example.program.live_functions.clear();
  find_read_only(example.program, analysis::CallGraph(example.program));
  EXPECT_FALSE(example.global("buffer")->read_only);
}

// Whether start-up has to make @object on the heap.
bool moves_to_heap(std::string_view globals) {
  Example example(std::string(globals) + "\nfunc @main() ()\nb0:\n return");
  build_entry(example.program);
  move_initial_objects_to_heap(example.program);
  const ir::Global* object = example.global("object");
  return !object || !object->was_allocated;
}

TEST(InitialHeap, AnObjectMovesIfTheProgramMayDropIt) {
  EXPECT_TRUE(moves_to_heap("object @object int\nvar @p *int [0]=@object"));
  EXPECT_TRUE(
      moves_to_heap("object @object int\nobject @between *int [0]=@object\nconst @p **int [0]=@between"));
  EXPECT_FALSE(moves_to_heap("object @object int\nconst @p *int [0]=@object"));
}

}  // namespace
}  // namespace vole::passes
