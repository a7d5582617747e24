// fmt's code for a verb may be left out when every format is a constant that lacks the verb, and fmt is a
// release that these facts were checked for (lower/library_facts.cpp). tests/lit/go/format-verbs.test tries
// them.
//
//   - Every format is read by (*pp).doPrintf, which takes flags, a width and a precision, and then the verb.
//   - In the methods of pp, a variable named `verb` is one of the rare verbs only if a format had it.
//   - The flags `sharpV` and `reordered` are set only for %#v or %#w, and for an index in square brackets.
#include "passes/format_verbs.h"

namespace vole::passes {
namespace {

using ir::Instruction;
using ir::Op;

constexpr std::string_view rare_verbs = "qUxXcpT";
constexpr char go_syntax = '#';  // Stands for %#v.
constexpr char argument_index = '[';
constexpr uint32_t format_parameter = 1;

std::optional<std::string_view> constant_text(ir::Value* value) {
  if (value->constant()) return "";
  const Instruction* string = ir::made_by(value, Op::compose);
  if (!string) return std::nullopt;
  const ir::Constant* data = string->operands[ir::data_part]->constant();
  const ir::Global* bytes = data && data->symbol ? data->symbol->global() : nullptr;
  const ir::Constant* length = string->operands[ir::length_part]->constant();
  if (!bytes || !bytes->read_only || !length || data->bits != 0) return std::nullopt;
  return std::string_view(bytes->data.bytes).substr(0, length->bits);
}

}  // namespace

std::optional<char> FormatVerbs::tested_by(const ir::Function& function, const Instruction& condition) {
  if (!function.name.starts_with("fmt.(*pp).") && function.name != "fmt.errorf") return std::nullopt;
  if (condition.op == Op::load) {
    const Instruction* flag = ir::made_by(condition.operands[0], Op::field);
    if (!flag || !flag->subject->is(ir::Kind::struct_)) return std::nullopt;
    const std::string& name = flag->subject->fields[flag->index].name;
    if (name == "sharpV") return go_syntax;
    if (name == "reordered") return argument_index;
  } else if (condition.op == Op::equal) {
    const Instruction* load = ir::made_by(condition.operands[0], Op::load);
    const Instruction* variable = load ? ir::made_by(load->operands[0], Op::alloc) : nullptr;
    const ir::Constant* verb = condition.operands[1]->constant();
    if (!variable || variable->text != "verb" || !verb) return std::nullopt;
    for (const char rare : rare_verbs) {
      if (verb->bits == static_cast<uint64_t>(rare)) return rare;
    }
  }
  return std::nullopt;
}

void FormatVerbs::note_call(const ir::Function& caller, const Instruction& call) {
  const ir::Function* callee = call.callee();
  if (callee->name == "fmt.(*pp).doPrintf") printer_ = callee;
  calls_to_[callee].push_back({&caller, &call});
}

// Every % is taken to start a verb, so that no malformed format can hide one.
void FormatVerbs::add_format(std::string_view format) {
  for (size_t start = format.find('%'); start != std::string_view::npos;
       start = format.find('%', start + 1)) {
    const size_t end = format.find_first_not_of("#+- 0123456789.*", start + 1);
    if (end == std::string_view::npos) return;
    const char verb = format[end];
    has_unknown_format_ |= verb == argument_index;
    if (verb != 'v' && verb != 'w') {
      verbs_.insert(verb);
    } else if (format.substr(start, end - start).find('#') != std::string_view::npos) {
      verbs_.insert(go_syntax);
    }
  }
}

void FormatVerbs::update() {
  if (!printer_) return;
  using Parameter = std::pair<const ir::Function*, uint32_t>;
  std::vector<Parameter> pending = {{printer_, format_parameter}};
  std::set<Parameter> seen(pending.begin(), pending.end());
  while (!pending.empty() && !has_unknown_format_) {
    const auto [function, index] = pending.back();
    pending.pop_back();
    has_unknown_format_ |= has_unknown_caller_.contains(function);
    for (const auto [caller, call] : calls_to_[function]) {
      for (ir::Value* format : locals_.sources(*caller, call->arguments()[index])) {
        if (const std::optional<std::string_view> text = constant_text(format)) {
          add_format(*text);
        } else if (format->form != ir::Form::parameter) {
          has_unknown_format_ = true;
        } else if (seen.emplace(caller, format->id).second) {
          pending.emplace_back(caller, format->id);
        }
      }
    }
  }
}

}  // namespace vole::passes
