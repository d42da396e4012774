#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail::cpu {

/// Reduces each column of a tile by itself and then the columns pairwise, which vectorises in a fixed order.
template <Reduction Kind, class T, class Shape>
class Lanes {
  using S = ScalarOf<T>;
  static constexpr int count = Components<T>::count;
  using Total = std::conditional_t<std::is_floating_point_v<S>, double,
                                   std::conditional_t<(sizeof(S) < sizeof(std::int64_t)), std::int64_t, Int128>>;
  using Lane = std::conditional_t<Kind == Reduction::sum, Total, decltype(+S{})>;

 public:
  Lanes() {
    for (auto& component : lanes_)
      for (Lane& lane : component) lane = identity();
  }

  void add(int i, const T& value) {
#pragma GCC unroll 64
    for (int c = 0; c < count; ++c) lanes_[c][i] = join(lanes_[c][i], Components<T>::at(value, c));
  }

  void finish(const TileRun& run, std::int64_t tile) {
    for (int c = 0; c < count; ++c) {
#pragma GCC unroll 8
      for (int half = Shape::width / 2; half > 0; half /= 2)
        for (int i = 0; i < half; ++i) lanes_[c][i] = join(lanes_[c][i], lanes_[c][i + half]);
      if constexpr (std::is_floating_point_v<S>)
        run.partials[(tile * count) + c] = {.whole = 0, .real = lanes_[c][0]};
      else
        run.partials[(tile * count) + c] = {.whole = lanes_[c][0], .real = 0};
    }
  }

 private:
  static constexpr Lane identity() {
    using Limits = std::numeric_limits<Lane>;
    if constexpr (Kind == Reduction::sum)
      return 0;
    else if constexpr (Kind == Reduction::min)
      return Limits::has_infinity ? Limits::infinity() : Limits::max();
    else
      return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  }

  /// A NaN on either side gives NaN.
  static constexpr Lane join(Lane a, Lane b) {
    if constexpr (Kind == Reduction::sum)
      return a + b;
    else
      return (Kind == Reduction::min ? b < a : b > a) || b != b ? b : a;
  }

  alignas(cache_line) Lane lanes_[count][Shape::width];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace amr::detail::cpu
