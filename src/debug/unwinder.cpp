#include "debug/unwinder.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace vole::debug {
namespace {

constexpr size_t digits_per_word = 8;
constexpr size_t most_words = 1024;  // That firmware prints.

class Unwinder {
 public:
  Unwinder(const Trace& trace, const SourceMap& map, ControlFlow& flow)
      : trace_(trace), stack_(trace.stack), map_(map), flow_(flow) {}

  CallStack run() {
    if (trace_.fault_address) return after_fault(*trace_.fault_address);
    if (trace_.is_stack_overflow()) return after_overflow();
    const image::Symbol* start = map_.function_named("vole_die");
    if (start == nullptr) return {};
    CallStack calls = follow({start->address + start->size - 1, 0});
    calls.addresses.erase(calls.addresses.begin());
    return calls;
  }

 private:
  struct Frame {
    uint32_t address;  // That its function had reached.
    size_t slot;       // The index of the word at its stack pointer.
  };

  CallStack after_fault(uint32_t address) {
    if (!map_.is_arm()) return from_interrupted(address, 0, trace_.link);
    enum Stacked : uint8_t { link = 5, instruction, status, end };
    constexpr uint32_t realigned = 1 << 9, without_floats = 1 << 4, float_words = 18;
    if (stack_.size() < end) return from_interrupted(address, stack_.size(), 0);
    const size_t words = end + ((stack_[status] & realigned) != 0 ? 1 : 0) +
                         ((trace_.link & without_floats) != 0 ? 0 : float_words);
    return from_interrupted(address, words, stack_[link]);
  }

  // Only the innermost function can have its return address in the register. That is also where it is
  // after a call through a bad pointer.
  CallStack from_interrupted(uint32_t address, size_t slot, uint32_t link) {
    const std::optional<FrameRule> rule = rule_at(address);
    const std::optional<ControlFlow::Instruction> call = flow_.call_before(link);
    const bool in_register = call && (rule ? !rule->return_offset : !flow_.makes_calls(address));
    if (!in_register) return follow({address, slot});
    CallStack calls = follow({call->address, slot + (rule ? rule->size / 4 : 0)});
    calls.addresses.insert(calls.addresses.begin(), address);
    return calls;
  }

  // An overflow loses the registers.
  CallStack after_overflow() {
    const std::optional<Frame> innermost = guess(0, nullptr);
    return innermost ? follow(*innermost) : CallStack{};
  }

  CallStack follow(Frame first) {
    CallStack calls;
    for (std::optional<Frame> frame = first; frame;) {
      calls.addresses.push_back(frame->address);
      if (const std::optional<FrameRule> rule = stacked_rule_at(frame->address)) {
        calls.cut_short = stack_.size() == most_words && frame->slot + (rule->size / 4) > most_words;
        frame = caller_of(*frame);
      } else {
        const image::Symbol* function = map_.function_at(frame->address);
        const bool is_outermost = function == nullptr || function->name == "vole_reset";
        frame = is_outermost ? std::nullopt : guess(frame->slot, function);
        calls.guessed |= frame.has_value();
      }
    }
    return calls;
  }

  std::optional<Frame> caller_of(Frame frame) {
    const std::optional<FrameRule> rule = stacked_rule_at(frame.address);
    if (!rule) return std::nullopt;
    const std::optional<ControlFlow::Instruction> call =
        call_at(frame.slot + (rule->return_offset.value_or(0) / 4));
    if (!call) return std::nullopt;
    return Frame{call->address, frame.slot + (rule->size / 4)};
  }

  // Searches for a caller of `callee`, or of anything if that is null. Old return addresses lie among the
  // live ones, but their chains soon break, so it takes the first whose chain leads furthest up the stack.
  std::optional<Frame> guess(size_t slot, const image::Symbol* callee) {
    std::optional<Frame> best;
    size_t furthest = 0;
    for (; slot < stack_.size(); ++slot) {
      const std::optional<ControlFlow::Instruction> call = call_at(slot);
      if (!call || (callee != nullptr && call->target.value_or(callee->address) != callee->address)) continue;
      const Frame candidate{call->address, slot + 1};
      if (callee != nullptr && call->target) return candidate;
      size_t reach = 0;
      for (std::optional<Frame> frame = caller_of(candidate); frame; frame = caller_of(*frame))
        reach = frame->slot;
      if (!best || reach > furthest) std::tie(best, furthest) = std::pair(candidate, reach);
    }
    return best;
  }

  std::optional<ControlFlow::Instruction> call_at(size_t slot) {
    if (slot >= stack_.size() || is_end_of_goroutine(stack_[slot])) return std::nullopt;
    const auto [entry, is_new] = calls_.try_emplace(stack_[slot]);
    if (is_new) entry->second = flow_.call_before(stack_[slot]);
    return entry->second;
  }

  // A goroutine's function returns to the start of this one, which may well follow another's last call.
  bool is_end_of_goroutine(uint32_t return_address) const {
    return goroutine_exit_ != nullptr && goroutine_exit_->address == (return_address & ~1U);
  }

  // Only a rule that has the return address within the frame.
  std::optional<FrameRule> stacked_rule_at(uint32_t address) {
    const std::optional<FrameRule> rule = rule_at(address);
    return rule && rule->size >= 4 && rule->return_offset.value_or(rule->size) < rule->size ? rule
                                                                                            : std::nullopt;
  }

  std::optional<FrameRule> rule_at(uint32_t address) {
    const auto [entry, is_new] = rules_.try_emplace(address);
    if (is_new) entry->second = map_.frame_rule(address);
    return entry->second;
  }

  const Trace& trace_;
  const std::vector<uint32_t>& stack_;
  const SourceMap& map_;
  ControlFlow& flow_;
  const image::Symbol* goroutine_exit_ = map_.function_named("vole_go_exit");
  std::map<uint32_t, std::optional<FrameRule>> rules_;
  std::map<uint32_t, std::optional<ControlFlow::Instruction>> calls_;
};

}  // namespace

std::optional<Trace> parse_trace(std::string_view message, std::string_view line) {
  llvm::StringRef digits = llvm::StringRef(line).rsplit(trace_prefix).second.rtrim();
  if (digits.empty() || digits.size() % digits_per_word != 0) return std::nullopt;
  Trace trace;
  for (; !digits.empty(); digits = digits.drop_front(digits_per_word))
    if (digits.take_front(digits_per_word).getAsInteger(16, trace.stack.emplace_back())) return std::nullopt;
  trace.link = trace.stack.front();
  trace.stack.erase(trace.stack.begin());
  llvm::StringRef fault = llvm::StringRef(message).rsplit("fatal error: hard fault at 0x").second;
  if (uint32_t address = 0; !fault.consumeInteger(16, address)) trace.fault_address = address;
  return trace;
}

CallStack unwind(const Trace& trace, const SourceMap& map, ControlFlow& flow) {
  return Unwinder(trace, map, flow).run();
}

}  // namespace vole::debug
