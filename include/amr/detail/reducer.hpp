#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail {

/// The arithmetic of a reduction of numbers of type `S`, within a tile.
template <Reduction Kind, class S>
struct Reducer {
  using Sum = std::conditional_t<std::is_floating_point_v<S>, double,
                                 std::conditional_t<(sizeof(S) < sizeof(std::int64_t)), std::int64_t, Int128>>;
  using Value = std::conditional_t<Kind == Reduction::sum, Sum, decltype(+S{})>;

  AMR_DETAIL_ANYWHERE static constexpr Value identity() {
    using Limits = std::numeric_limits<Value>;
    if constexpr (Kind == Reduction::sum)
      return 0;
    else if constexpr (Kind == Reduction::min)
      return Limits::has_infinity ? Limits::infinity() : Limits::max();
    else
      return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  }

  /// A NaN on either side gives NaN.
  AMR_DETAIL_ANYWHERE static constexpr Value join(Value a, Value b) {
    if constexpr (Kind == Reduction::sum)
      return a + b;
    else
      return (Kind == Reduction::min ? b < a : b > a) || b != b ? b : a;
  }

  AMR_DETAIL_ANYWHERE static constexpr Partial partial(Value value) {
    if constexpr (std::is_floating_point_v<S>)
      return {.whole = 0, .real = value};
    else
      return {.whole = value, .real = 0};
  }
};

}  // namespace amr::detail
