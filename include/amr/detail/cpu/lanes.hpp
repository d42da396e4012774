#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/reducer.hpp>

namespace amr::detail::cpu {

/// Reduces each column of a tile by itself and then the columns pairwise, which vectorises in a fixed order.
template <Reduction Kind, class T, class Shape>
class Lanes {
  using Rule = Reducer<Kind, ScalarOf<T>>;
  using Lane = typename Rule::Value;
  static constexpr int count = Components<T>::count;

 public:
  Lanes() {
    for (auto& component : lanes_)
      for (Lane& lane : component) lane = Rule::identity();
  }

  void add(std::ptrdiff_t i, const T& value) {
#pragma GCC unroll 64
    for (int c = 0; c < count; ++c) lanes_[c][i] = Rule::join(lanes_[c][i], Components<T>::at(value, c));
  }

  void finish(const TileRun& run, std::int64_t tile) {
    for (int c = 0; c < count; ++c) {
#pragma GCC unroll 8
      for (int half = Shape::width / 2; half > 0; half /= 2)
        for (int i = 0; i < half; ++i) lanes_[c][i] = Rule::join(lanes_[c][i], lanes_[c][i + half]);
      run.partials[(tile * count) + c] = Rule::partial(lanes_[c][0]);
    }
  }

 private:
  alignas(cache_line) Lane lanes_[count][Shape::width];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace amr::detail::cpu
