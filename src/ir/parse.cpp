#include "ir/parse.h"

#include <llvm/ADT/StringExtras.h>

#include "ir/program.h"
#include "ir/text_reader.h"

namespace vole::ir {
namespace {

template <class T>
using ByName = std::map<std::string, T*, std::less<>>;

// Anything may be named before it is defined, so the text is read four times: for the names of types, for
// their definitions, for the symbols, and for the data and code.
class Parser {
 public:
  explicit Parser(Program& program) : program_(program), types_(program.types) {}

  void run(std::string_view text) {
    for (const auto read : {&Parser::name_type, &Parser::define_type, &Parser::declare, &Parser::define}) {
      for (const llvm::StringRef line : llvm::split(text, '\n')) {
        TextReader reader(line, types_, defined_);
        if (reader.peek() != '\0') (this->*read)(reader);
      }
    }
  }

 private:
  void name_type(TextReader& line) {
    if (!line.accept_word("type")) return;
    const llvm::StringRef whole = line.word();
    const auto [package, name] = whole.rsplit('.');
    defined_[whole.str()] = types_.declare(name.str(), package.str(), package.str());
  }

  void define_type(TextReader& line) {
    if (!line.accept_word("type")) return;
    Type& defined = *defined_.find(line.word())->second;
    TypeTable::complete(defined, line.type()->underlying);
  }

  void declare(TextReader& line) {
    const bool is_foreign = line.accept_word("foreign");
    Symbol* symbol = nullptr;
    if (line.accept_word("func")) {
      symbol = declare_function(line);
    } else if (const bool is_constant = line.accept_word("const"), is_object = line.accept_word("object");
               is_constant || is_object || line.accept_word("var")) {
      const std::string name = symbol_name(line);
      Global* global = program_.live_globals.emplace_back(program_.add_global(name, line.type()));
      global->read_only = is_constant;
      global->was_allocated = is_object;
      global->is_variable = !is_constant && !is_object;
      symbol = global;
    }
    if (!symbol) return;
    symbol->is_live = true;
    symbol->is_foreign = is_foreign;
    if (!symbols_.emplace(symbol->name, symbol).second) line.fail(symbol->name + " is defined twice");
  }

  Function* declare_function(TextReader& line) {
    const std::string name = symbol_name(line);
    std::vector<std::string> names;
    std::vector<const Type*> parameters;
    std::vector<size_t> views;
    uint32_t read_only = 0;
    line.expect("(");
    while (!line.accept(")")) {
      if (!parameters.empty()) line.expect(",");
      line.expect("%");
      names.emplace_back(line.word());
      if (line.accept_word("view")) views.push_back(parameters.size());
      if (line.accept_word("readonly")) read_only |= 1U << parameters.size();
      parameters.push_back(line.type());
    }
    Function* function =
        program_.live_functions.emplace_back(program_.add_function(name, parameters, line.type()));
    for (size_t i = 0; i < names.size(); ++i) values_[function][names[i]] = function->parameters[i];
    for (const size_t index : views) function->parameters[index]->is_view = true;
    function->read_only_parameters = read_only;
    function->arguments_stay = line.accept_word("noescape");
    if (line.accept_word("export")) program_.exports.emplace_back(function)->exported_as = name;
    if (line.accept_word("closure")) function->closure_type = line.type();
    if (name == "main") program_.main = function;
    return function;
  }

  void define(TextReader& line) {
    line.accept_word("foreign");
    if (line.accept_word("type")) return;
    if (line.accept_word("func")) {
      function_ = symbol(line)->function();
      block_ = nullptr;
      blocks_.clear();
      return;
    }
    if (line.accept_word("var") || line.accept_word("const") || line.accept_word("object")) {
      define_data(line);
    } else if (!function_) {
      line.fail("code outside a function");
    } else {
      define_code(line);
    }
    if (line.peek() != '\0') line.fail("unexpected text");
  }

  void define_data(TextReader& line) {
    Data& data = symbol(line)->global()->data;
    line.type();
    if (line.accept("=")) data.bytes = line.string();
    while (line.accept("[")) {
      const int64_t offset = line.integer();
      line.expect("]=");
      const Constant* pointee = address(line);
      data.put_pointer(offset, pointee->symbol, static_cast<int32_t>(pointee->bits));
    }
  }

  void define_code(TextReader& line) {
    std::string result;
    if (line.accept("%")) {
      result = line.word();
      line.expect("=");
    }
    const std::string_view name = line.word();
    if (result.empty() && line.accept(":")) {
      block_ = block(name);
      function_->blocks.push_back(block_);
      return;
    }
    size_t op = 0;
    while (op < op_count && operation(static_cast<Op>(op)).name != name) ++op;
    if (op == op_count) line.fail("unknown operation " + std::string(name));
    if (!block_) line.fail("code outside a block");
    Instruction* instruction = block_->instructions.emplace_back(program_.add_instruction(
        *function_, static_cast<Op>(op), result.empty() ? types_.nothing() : types_.address()));
    read_attributes(line, *instruction);
    read_operands(line, *instruction);
    if (line.accept_word("named")) instruction->text = program_.keep_text(line.string());
    if (line.accept(":")) instruction->type = line.type();
    if (!result.empty()) values_[function_][result] = instruction;
  }

  void read_attributes(TextReader& line, Instruction& instruction) {
    instruction.on_stack = !line.accept_word("heap") && line.accept_word("stack");
    instruction.is_scratch = line.accept_word("scratch");
    if (line.accept_word("depth")) instruction.loop_depth = line.integer();
    instruction.is_volatile = line.accept_word("volatile");
    instruction.is_view = line.accept_word("view");
    instruction.subject = bracketed_type(line, nullptr);
    if (instruction.op != Op::method) return;
    const std::string name(line.word());
    instruction.selector = types_.selector({.name = name, .signature = line.type()});
    line.expect(";");
  }

  void read_operands(TextReader& line, Instruction& instruction) {
    for (Value* next = operand(line); next; next = line.accept(",") ? operand(line) : nullptr)
      instruction.operands.push_back(next);
    if (instruction.op == Op::field || instruction.op == Op::extract) {
      if (instruction.operands.size() != 2 || !instruction.operands[1]->constant())
        line.fail("expected an index");
      instruction.index = instruction.operands[1]->constant()->bits;
      instruction.operands.pop_back();
    }
    for (Block*& target : instruction.targets) {
      if (line.peek() == 'b') target = block(line.word());
    }
  }

  // Null if none follows.
  Value* operand(TextReader& line) {
    if (line.accept("%")) {
      const auto found = values_[function_].find(line.word());
      if (found == values_[function_].end()) line.fail("unknown value");
      return found->second;
    }
    if (line.peek() == '@' || line.peek() == '"') {
      Constant* constant = address(line);
      constant->type = bracketed_type(line, constant->type);
      return constant;
    }
    if (line.accept_word("zero")) return program_.zero(bracketed_type(line, types_.integer()));
    if (!llvm::isDigit(line.peek()) && line.peek() != '-') return nullptr;
    const std::string_view text = line.word();
    const Type* type = bracketed_type(line, types_.integer());
    if (double real = 0; type->is_float() && llvm::to_float(text, real))
      return program_.constant(type, float_bits(real, type));
    if (int64_t value = 0; llvm::to_integer(text, value)) return program_.constant(type, value);
    if (uint64_t value = 0; llvm::to_integer(text, value)) return program_.constant(type, value);
    line.fail("malformed number");
  }

  Constant* address(TextReader& line) {
    Symbol* target = line.peek() == '"' ? program_.bytes(line.string()) : symbol(line);
    if (!std::exchange(target->is_live, true)) program_.live_globals.push_back(target->global());
    return program_.address_of(target, line.accept("+") ? line.integer() : 0);
  }

  static const Type* bracketed_type(TextReader& line, const Type* otherwise) {
    if (!line.accept("<")) return otherwise;
    const Type* type = line.type();
    line.expect(">");
    return type;
  }

  static std::string symbol_name(TextReader& line) {
    line.expect("@");
    return std::string(line.word());
  }

  Symbol* symbol(TextReader& line) {
    if (line.accept("@type:")) return program_.descriptor(line.type());
    const auto found = symbols_.find(symbol_name(line));
    if (found == symbols_.end()) line.fail("unknown symbol");
    return found->second;
  }

  // A block takes its place in the function where its label stands.
  Block* block(std::string_view name) {
    Block*& known = blocks_[std::string(name)];
    if (!known) {
      known = program_.add_block(*function_);
      function_->blocks.pop_back();
    }
    return known;
  }

  Program& program_;
  TypeTable& types_;
  DefinedTypes defined_;
  ByName<Symbol> symbols_;
  std::map<const Function*, ByName<Value>> values_;
  ByName<Block> blocks_;
  Function* function_ = nullptr;
  Block* block_ = nullptr;
};

}  // namespace

void parse(std::string_view text, Program& program) { Parser(program).run(text); }

}  // namespace vole::ir
