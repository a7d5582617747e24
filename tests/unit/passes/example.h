// A few lines of Vole IR for a pass to work on.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "ir/parse.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "passes/passes.h"

namespace vole::passes {

// The IR is verified before the pass and after it. It has no library, so it can have no type descriptors.
class Example final : private ir::Library {
 public:
  explicit Example(std::string_view text) {
    program.library = this;
    program.largest_on_stack = 256;
    program.largest_temporary = 1024;
    ir::parse(text, program);
    EXPECT_EQ(ir::verify(program), std::vector<std::string>());
  }
  Example(const Example&) = delete;
  Example& operator=(const Example&) = delete;
  ~Example() override { EXPECT_EQ(ir::verify(program), std::vector<std::string>()); }

  ir::Function* function(std::string_view name) const { return find(program.live_functions, name); }
  ir::Global* global(std::string_view name) const { return find(program.live_globals, name); }
  std::string text() const { return ir::print(program); }

  // The instruction that is `named` so.
  const ir::Instruction& named(std::string_view name) const {
    for (const ir::Function* function : program.live_functions) {
      for (const ir::Block* block : function->blocks) {
        const auto found = std::ranges::find(block->instructions, name, &ir::Instruction::text);
        if (found != block->instructions.end()) return **found;
      }
    }
    throw std::logic_error("nothing is named " + std::string(name));
  }

  ir::Program program;
  bool knows_fmt = true;

 private:
  template <class Symbol>
  static Symbol* find(const std::vector<Symbol*>& symbols, std::string_view name) {
    const auto found = std::ranges::find(symbols, name, &Symbol::name);
    return found == symbols.end() ? nullptr : *found;
  }

  [[noreturn]] static void refuse() { throw std::logic_error("an example has no library"); }
  const std::vector<const ir::Selector*>& method_set(const ir::Type*) override { refuse(); }
  ir::Function* interface_entry(const ir::Type*, const ir::Selector*) override { refuse(); }
  ir::Global* method_expression(const ir::Type*, const ir::Selector*) override { refuse(); }
  ir::Global* reflect_caller(const ir::Type*) override { refuse(); }
  ir::Function* reflect_stub(const ir::Type*) override { refuse(); }
  ir::Function* runtime_function(std::string_view) override { refuse(); }
  const ir::Type* abi_type(std::string_view) override { return program.types.struct_of({}); }
  bool has_known_fmt() override { return knows_fmt; }
};

}  // namespace vole::passes
