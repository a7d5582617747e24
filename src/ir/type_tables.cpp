// Pointer layouts and comparison plans, in the formats of goroot/internal/abi/type.go.
#include <algorithm>
#include <vector>

#include "ir/program.h"

namespace vole::ir {
namespace {

constexpr size_t longest_inline_layout = 26;

void mark_pointers(const Type* type, uint64_t offset, std::vector<bool>& words) {
  if (!type->has_pointers()) return;
  if (type->is_address()) {
    words[offset / word_size] = true;
  } else if (type->is(Kind::interface)) {
    // Both words: reflect makes descriptors on the heap.
    words[offset / word_size] = words[(offset / word_size) + 1] = true;
  } else {
    for (size_t i = 0; i < type->part_count(); ++i)
      mark_pointers(type->part(i), offset + type->offset(i), words);
  }
}

size_t shortest_period(const std::vector<bool>& words) {
  for (size_t period = 1; period < words.size(); ++period) {
    if (words.size() % period == 0 &&
        std::equal(words.begin() + static_cast<ptrdiff_t>(period), words.end(), words.begin()))
      return period;
  }
  return words.size();
}

enum class StepKind : uint8_t { end, bytes, float32, float64, string, interface, repeat };

class Plan {
 public:
  explicit Plan(const Type* type) { add(type, 0); }

  bool is_plain_bytes(const Type* type) const {
    return type->size() == 0 ||
           (words_.size() == 2 && words_[0] == step_word(StepKind::bytes, type->size()) && words_[1] == 0);
  }

  std::string encode() const {
    Data data;
    for (size_t i = 0; i < words_.size(); ++i) data.put_bits(i * word_size, words_[i], word_size);
    data.bytes.resize((words_.size() + 2) * word_size);
    return data.bytes;
  }

 private:
  static constexpr uint64_t largest_count = (1U << 24) - 1;

  static uint64_t step_word(StepKind kind, uint64_t count) {
    return static_cast<uint64_t>(kind) | count << 8;
  }

  // Joins the run to the step before it if they touch.
  void add_run(StepKind kind, uint64_t offset, uint64_t count, uint64_t stride) {
    if (last_kind_ == kind && last_end_ == offset) {
      const uint64_t joined = std::min(count, largest_count - (words_[words_.size() - 2] >> 8));
      words_[words_.size() - 2] += joined << 8;
      offset += joined * stride;
      count -= joined;
    }
    while (count > 0) {
      const uint64_t taken = std::min(count, largest_count);
      words_.insert(words_.end(), {step_word(kind, taken), offset});
      offset += taken * stride;
      count -= taken;
    }
    last_kind_ = kind;
    last_end_ = offset;
  }

  void add(const Type* type, uint64_t offset, uint64_t count = 1) {
    if (type->size() == 0) return;
    switch (type->kind) {
      case Kind::float32: add_run(StepKind::float32, offset, count, 4); break;
      case Kind::float64: add_run(StepKind::float64, offset, count, 8); break;
      case Kind::complex64:
      case Kind::complex128: add(type->part(0), offset, 2 * count); break;
      case Kind::string: add_run(StepKind::string, offset, count, type->size()); break;
      case Kind::interface: add_run(StepKind::interface, offset, count, type->size()); break;
      case Kind::array: add(type->element, offset, count * type->length); break;
      case Kind::struct_: add_structs(type, offset, count); break;
      default: add_run(StepKind::bytes, offset, count * type->size(), 1);
    }
  }

  void add_structs(const Type* type, uint64_t offset, uint64_t count) {
    if (count == 1) {
      for (size_t i = 0; i < type->fields.size(); ++i) {
        if (type->fields[i].name != "_") add(type->part(i), offset + type->offset(i));
      }
      return;
    }
    const Plan nested(type);
    if (nested.is_plain_bytes(type)) {
      add_run(StepKind::bytes, offset, count * type->size(), 1);
      return;
    }
    for (uint64_t done = 0; done < count; done += largest_count) {
      words_.insert(words_.end(),
                    {step_word(StepKind::repeat, std::min(count - done, largest_count)),
                     offset + (done * type->size()), (nested.words_.size() / 2) + 1, type->size()});
      words_.insert(words_.end(), nested.words_.begin(), nested.words_.end());
      words_.insert(words_.end(), {0, 0});
    }
    last_kind_ = StepKind::end;
  }

  std::vector<uint64_t> words_;
  StepKind last_kind_ = StepKind::end;
  uint64_t last_end_ = 0;
};

}  // namespace

Constant* Program::pointer_layout(const Type* type) {
  if (!type->has_pointers()) return zero(types.address());
  // The pattern repeats, so an array needs no more than its element.
  while (type->is(Kind::array)) type = type->element;
  Constant*& layout = layouts_[type];
  if (layout) return layout;

  std::vector<bool> words(type->size() / word_size);
  mark_pointers(type, 0, words);
  words.resize(shortest_period(words));
  if (words.size() <= longest_inline_layout) {
    uint64_t bits = 1 | (words.size() << 1);
    for (size_t i = 0; i < words.size(); ++i) bits |= uint64_t{words[i]} << (6 + i);
    return layout = constant(types.address(), bits);
  }
  Data table;
  table.put_bits(0, words.size(), word_size);
  table.bytes.resize(word_size * (1 + ((words.size() + 31) / 32)));
  for (size_t i = 0; i < words.size(); ++i) {
    char& byte = table.bytes[word_size + (i / 8)];
    byte = static_cast<char>(byte | (words[i] ? 1 << (i % 8) : 0));
  }
  return layout = address_of(bytes(table.bytes, word_size));
}

Constant* Program::comparison_plan(const Type* type) {
  Constant*& known = plans_[type];
  if (known) return known;
  if (!type->is_comparable()) return known = zero(types.address());
  const Plan plan(type);
  return known =
             plan.is_plain_bytes(type) ? zero(types.address()) : address_of(bytes(plan.encode(), word_size));
}

}  // namespace vole::ir
