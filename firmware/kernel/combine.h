// Operations made of other operations.
#pragma once

#include <stddef.h>

#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "kernel/operation.h"
#include "kernel/timeout.h"  // IWYU pragma: export

namespace vole {
namespace detail {

// An operation's result, with std::monostate standing for none.
template <typename Op>
auto value_of(Op& operation) {
  if constexpr (std::is_void_v<decltype(operation.result())>) {
    operation.result();
    return std::monostate{};
  } else {
    return operation.result();
  }
}

template <typename Op>
using ValueOf = decltype(value_of(std::declval<Op&>()));

// Calls visit(index, operation) for each in turn, where the index is a std::integral_constant.
template <typename... Ops, typename Visit>
void for_each_operation(std::tuple<Ops...>& operations, Visit visit) {
  [&]<size_t... Index>(std::index_sequence<Index...>) {
    (visit(std::integral_constant<size_t, Index>{}, std::get<Index>(operations)), ...);
  }(std::index_sequence_for<Ops...>{});
}

}  // namespace detail

// Ends with the first of its operations to end, and cancels the others. Of several that are ready the
// leftmost wins. The result is a variant whose index() is the winner's position.
template <Operation... Ops>
class Select {
 public:
  using Result = std::variant<detail::ValueOf<Ops>...>;

  explicit Select(Ops... operations) : operations_(std::move(operations)...) {}

  void start() {
    detail::for_each_operation(operations_, [](auto, auto& operation) { operation.start(); });
  }

  bool poll(Waker waker) {
    detail::for_each_operation(operations_, [&](auto index, auto& operation) {
      if (winner_ == none && operation.poll(waker)) winner_ = index;
    });
    if (winner_ == none) return false;
    cancel();
    return true;
  }

  void cancel() {
    detail::for_each_operation(operations_, [&](auto index, auto& operation) {
      if (index != winner_) operation.cancel();
    });
  }

  // A delay among them has no place to give up, but a transfer that has begun must go on.
  bool withdraw() {
    bool all = true;
    detail::for_each_operation(operations_, [&](auto, auto& operation) { all &= vole::withdraw(operation); });
    return all;
  }

  Result result() { return result_from<0>(); }

 private:
  static constexpr size_t none = sizeof...(Ops);

  template <size_t Index>
  Result result_from() {
    if constexpr (Index + 1 < none) {
      if (winner_ != Index) return result_from<Index + 1>();
    }
    return Result(std::in_place_index<Index>, detail::value_of(std::get<Index>(operations_)));
  }

  std::tuple<Ops...> operations_;
  size_t winner_ = none;
};

// Ends when all of its operations have. The result is a tuple of theirs.
template <Operation... Ops>
class Join {
 public:
  explicit Join(Ops... operations) : operations_(std::move(operations)...) {}

  void start() {
    detail::for_each_operation(operations_, [](auto, auto& operation) { operation.start(); });
  }

  bool poll(Waker waker) {
    bool all = true;
    detail::for_each_operation(operations_, [&](auto index, auto& operation) {
      ended_[index] = ended_[index] || operation.poll(waker);
      all = all && ended_[index];
    });
    return all;
  }

  // Those that have ended keep their effect. Their results are taken and dropped.
  void cancel() {
    detail::for_each_operation(operations_, [&](auto index, auto& operation) {
      if (ended_[index]) {
        detail::value_of(operation);
      } else {
        operation.cancel();
      }
    });
  }

  bool withdraw() {
    bool all = true;
    detail::for_each_operation(
        operations_, [&](auto index, auto& operation) { all &= ended_[index] || vole::withdraw(operation); });
    return all;
  }

  auto result() {
    return std::apply(
        [](Ops&... each) { return std::tuple<detail::ValueOf<Ops>...>{detail::value_of(each)...}; },
        operations_);
  }

 private:
  std::tuple<Ops...> operations_;
  bool ended_[sizeof...(Ops)] = {};
};

template <Operation... Ops>
Select<Ops...> select(Ops... operations) {
  return Select<Ops...>(std::move(operations)...);
}

template <Operation... Ops>
Join<Ops...> join(Ops... operations) {
  return Join<Ops...>(std::move(operations)...);
}

}  // namespace vole
