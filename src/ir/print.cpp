#include "ir/print.h"

#include <array>
#include <charconv>

#include "ir/program.h"

namespace vole::ir {
namespace {

constexpr size_t most_bytes_shown = 64;

std::string excerpt(const std::string& bytes) {
  return quote(std::string_view(bytes).substr(0, most_bytes_shown)) +
         (bytes.size() > most_bytes_shown ? "..." : "");
}

std::string reference(Symbol* symbol, int64_t addend) {
  const Global* global = symbol->global();
  const std::string base =
      global && global->name == "bytes" ? excerpt(global->data.bytes) : "@" + symbol->name;
  return addend == 0 ? base : base + "+" + std::to_string(addend);
}

std::string number(const Constant& constant) {
  const Type* type = constant.type;
  if (type->is_signed()) return std::to_string(sign_extend(constant.bits, type));
  if (!type->is_float()) return std::to_string(constant.bits);
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), float_value(constant.bits, type)).ptr};
}

std::string operand(const Value* value) {
  const Constant* constant = value->constant();
  if (!constant) return "%" + std::to_string(value->id);
  const Type* type = constant->type;
  std::string text = "zero";
  if (type->is_scalar())
    text = constant->symbol ? reference(constant->symbol, static_cast<int32_t>(constant->bits))
                            : number(*constant);
  const bool is_usual =
      type == type->underlying && type->is(constant->symbol ? Kind::unsafe_pointer : Kind::int_);
  return is_usual ? text : text + "<" + to_string(type) + ">";
}

std::string line(const Global& global) {
  std::string text = (global.read_only       ? "const @"
                      : global.was_allocated ? "object @"
                                             : "var @") +
                     global.name + " ";
  text += global.type ? to_string(global.type) : std::to_string(global.size) + " bytes";
  if (!global.data.bytes.empty()) text += " = " + excerpt(global.data.bytes);
  for (const auto& [offset, pointee] : global.data.pointers) {
    text += " [" + std::to_string(offset) + "]=" + reference(pointee.symbol, pointee.addend);
  }
  return text + "\n";
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::string_view escaped = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view letters = "abfnrtv\\\"";
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (const size_t at = escaped.find(byte); at != std::string_view::npos) {
      result += {'\\', letters[at]};
    } else if (code < ' ' || code == 0x7F) {
      result += {'\\', 'x', digits[code >> 4], digits[code & 15]};
    } else {
      result += byte;
    }
  }
  return result + "\"";
}

std::string print(const Instruction& instruction) {
  const bool has_result = !instruction.type->is(Kind::tuple) || instruction.type->part_count() > 0;
  std::string text = has_result ? operand(&instruction) + " = " : "";
  text += operation(instruction.op).name;
  if (instruction.op == Op::alloc) text += instruction.on_stack ? " stack" : " heap";
  if (instruction.is_scratch) text += " scratch";
  if (instruction.loop_depth > 0) text += " depth " + std::to_string(instruction.loop_depth);
  if (instruction.is_volatile) text += " volatile";
  if (instruction.is_view) text += " view";
  if (instruction.subject) text += " <" + to_string(instruction.subject) + ">";
  if (const Selector* method = instruction.selector)
    text += " " + method->name + " " + to_string(method->signature) + ";";
  const char* separator = " ";
  for (const Value* value : instruction.operands) {
    text += separator + operand(value);
    separator = ", ";
  }
  if (instruction.op == Op::field || instruction.op == Op::extract)
    text += ", " + std::to_string(instruction.index);
  for (const Block* target : instruction.targets) {
    if (target) text += " b" + std::to_string(target->id);
  }
  if (!instruction.text.empty()) text += " named " + quote(instruction.text);
  if (has_result) text += " : " + to_string(instruction.type);
  return text;
}

std::string print(const Function& function) {
  std::string text = (function.is_foreign ? "foreign func @" : "func @") + function.name + "(";
  for (const Value* parameter : function.parameters) {
    text += (parameter->id > 0 ? ", " : "") + operand(parameter);
    if (parameter->is_view) text += " view";
    if (function.only_reads(parameter->id)) text += " readonly";
    text += " " + to_string(parameter->type);
  }
  text += ") " + to_string(function.result);
  if (function.arguments_stay) text += " noescape";
  if (!function.exported_as.empty()) text += " export";
  if (function.closure_type) text += " closure " + to_string(function.closure_type);
  text += "\n";
  for (const Block* block : function.blocks) {
    text += "b" + std::to_string(block->id) + ":\n";
    for (const Instruction* instruction : block->instructions) text += "  " + print(*instruction) + "\n";
  }
  return text;
}

std::string print(const Program& program) {
  std::string text;
  for (const Global* global : program.live_globals) {
    if (global->name != "bytes") text += line(*global);
  }
  for (const Function* function : program.live_functions) text += "\n" + print(*function);
  return text;
}

}  // namespace vole::ir
