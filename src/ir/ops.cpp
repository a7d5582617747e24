#include "ir/ops.h"

#include <initializer_list>

namespace vole::ir {
namespace {

constexpr Operation row(std::string_view name, Effect effect, std::initializer_list<Use> uses = {}) {
  Operation result{name, effect};
  for (const Use use : uses) result.uses[result.use_count++] = use;
  return result;
}

constexpr Operation repeating(Operation operation) {
  operation.repeats_last = true;
  return operation;
}

// The switch has no default, and a missing case is an error.
constexpr Operation describe(Op op) {
  using enum Effect;
  using enum Use;
  switch (op) {
    case Op::alloc: return row("alloc", allocates);
    // A layout is a number, or the address of a table that lasts as long as the program.
    case Op::alloc_bytes: return row("alloc_bytes", allocates, {inspected, inspected});
    case Op::load: return row("load", none, {read});
    case Op::store: return row("store", none, {written, stored});
    case Op::move: return row("move", none, {written, read, inspected});
    case Op::clear: return row("clear", none, {written, inspected});
    case Op::field: return row("field", points_inside, {forwarded});
    case Op::element: return row("element", points_inside, {forwarded, forwarded});
    case Op::offset: return row("offset", none, {forwarded, forwarded});
    case Op::atomic_load: return row("atomic_load", synchronizes, {read});
    case Op::atomic_store: return row("atomic_store", synchronizes, {written, stored});
    case Op::atomic_swap: return row("atomic_swap", synchronizes, {updated, stored});
    case Op::atomic_add: return row("atomic_add", synchronizes, {updated, stored});
    case Op::atomic_and: return row("atomic_and", synchronizes, {updated, stored});
    case Op::atomic_or: return row("atomic_or", synchronizes, {updated, stored});
    case Op::atomic_compare_swap:
      return row("atomic_compare_swap", synchronizes, {updated, inspected, stored});

    case Op::compose: return repeating(row("compose", none, {forwarded}));
    case Op::extract: return row("extract", none, {forwarded});
    case Op::retype: return row("retype", points_inside, {forwarded});
    case Op::expose: return row("expose", points_inside, {exposed});
    case Op::reinterpret: return row("reinterpret", points_inside, {reinterpreted});
    case Op::convert: return row("convert", none, {forwarded});
    case Op::choose: return row("choose", none, {inspected, forwarded, forwarded});
    case Op::add: return row("add", none, {forwarded, forwarded});
    case Op::subtract: return row("subtract", none, {forwarded, forwarded});
    case Op::multiply: return row("multiply", none, {forwarded, forwarded});
    case Op::divide: return row("divide", none, {forwarded, forwarded});
    case Op::remainder: return row("remainder", none, {forwarded, forwarded});
    case Op::bit_and: return row("and", none, {forwarded, forwarded});
    case Op::bit_or: return row("or", none, {forwarded, forwarded});
    case Op::bit_xor: return row("xor", none, {forwarded, forwarded});
    case Op::shift_left: return row("shift_left", none, {forwarded, inspected});
    case Op::shift_right: return row("shift_right", none, {forwarded, inspected});
    case Op::negate: return row("negate", none, {forwarded});
    case Op::count_leading_zeros: return row("count_leading_zeros", none, {inspected});
    case Op::count_trailing_zeros: return row("count_trailing_zeros", none, {inspected});
    case Op::equal: return row("equal", none, {inspected, inspected});
    case Op::not_equal: return row("not_equal", none, {inspected, inspected});
    case Op::less: return row("less", none, {inspected, inspected});
    case Op::less_equal: return row("less_equal", none, {inspected, inspected});
    case Op::below: return row("below", none, {inspected, inspected});
    case Op::below_equal: return row("below_equal", none, {inspected, inspected});

    case Op::call: return repeating(row("call", runs_code, {called, argument}));
    case Op::bind: return row("bind", none, {enclosed, bound});
    // It may look inside the value, but only one that reflect made, and all of that is on the heap.
    case Op::promote: return row("promote", none, {forwarded});
    case Op::method: return row("method", none, {inspected});
    case Op::is_type: return row("is_type", none, {inspected});
    case Op::implements: return row("implements", none, {inspected});
    case Op::check: return repeating(row("check", may_panic, {inspected, called, argument}));
    case Op::assembly: return repeating(row("assembly", runs_code, {surrendered}));

    case Op::reached: return row("reached", none, {named});
    case Op::all_types: return row("all_types", none);
    case Op::escape: return row("escape", none, {pinned});
    case Op::hide: return row("hide", none, {hidden});
    case Op::keep: return row("keep", none, {kept});
    case Op::release: return row("release", none, {released});

    case Op::jump: return row("jump", ends_block);
    case Op::branch: return row("branch", ends_block, {inspected});
    case Op::return_: return repeating(row("return", ends_block, {returned}));
    case Op::unreachable: return row("unreachable", ends_block);
  }
  __builtin_unreachable();
}

constexpr std::array<Operation, op_count> table = [] {
  std::array<Operation, op_count> rows{};
  for (size_t op = 0; op < op_count; ++op) rows[op] = describe(static_cast<Op>(op));
  return rows;
}();

}  // namespace

const Operation& operation(Op op) { return table[static_cast<size_t>(op)]; }

}  // namespace vole::ir
