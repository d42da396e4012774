// The points on a block's upper sides. They are few, so one loop with run-time strides serves all.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/accessors.hpp>
#include <amr/detail/kernel_info.hpp>
#include <amr/detail/work.hpp>

namespace amr::detail::cpu {

template <int D>
struct UpperSide {
  UpperSide(const UpperSideRun& run, std::int64_t upper_side_number) : number(upper_side_number) {
    const LevelGrid& grid = *run.grid;
    for (int axis = 0; axis < D; ++axis) {
      size[axis] = ((run.sides >> axis) & 1U) != 0 ? 1 : grid.edge(axis);
      origin[axis] = upper_side_origin(grid, run.blocks[number], run.sides, run.shift, axis);
    }
  }

  /// Its shadow on the surface.
  explicit UpperSide(const UpperSide<3>& above)
    requires(D == 2)
      : number(above.number), size{above.size[0], above.size[1], 1} {}

  [[nodiscard]] Place place(const LevelGrid& grid, int i, int j, int k) const {
    return {&grid, {origin[0] + i, origin[1] + j, origin[2] + k}};
  }

  void for_each_point(auto visit) const {
    for (int k = 0; k < size[2]; ++k)
      for (int j = 0; j < size[1]; ++j)
        for (int i = 0; i < size[0]; ++i) visit(i, j, k);
  }

  void for_each_column(auto visit) const {
    for (int j = 0; j < size[1]; ++j)
      for (int i = 0; i < size[0]; ++i) visit(i, j);
  }

  std::int64_t number;
  Index size{1, 1, 1};
  Index origin{};
};

/// The values of a field around an upper side, as they were before the launch.
template <class T, int D>
class Gathered {
 public:
  Gathered(const UpperSideBinding& field, const UpperSide<D>& upper_side, const Footprint& footprint)
      : window_{static_cast<const ScalarOf<T>*>(field.gathered), {}, field.gathered_stride} {
    std::ptrdiff_t stride = 1;
    for (int axis = 0; axis < D; ++axis) {
      window_.stride[axis] = stride;
      window_.data -= footprint.lower[axis] * stride;
      stride *= upper_side.size[axis] + footprint.upper[axis] - footprint.lower[axis];
    }
    window_.data += upper_side.number * stride;
  }

  [[nodiscard]] In<T, D> at(int i, int j, int k) const { return In<T, D>(window_.shifted(i, j, k)); }

 private:
  Window<T> window_;
};

/// Where a field stores an upper side. If it has none there, writes are dropped.
template <class T, int D, int... Written>
class Stored {
 public:
  Stored(const UpperSideBinding& field, const UpperSide<D>& upper_side)
      : values_(static_cast<ScalarOf<T>*>(field.stored)),
        stride_(field.stored_stride),
        upper_side_(&upper_side),
        start_(field.start(upper_side.number, upper_side.size[0] * upper_side.size[1] * upper_side.size[2])) {}

  [[nodiscard]] T load(int i, int j, int k, const T& otherwise = {}) const {
    return values_ != nullptr ? detail::load<T>(values_ + offset(i, j, k), stride_) : otherwise;
  }

  void store([[maybe_unused]] const T& value, [[maybe_unused]] int i, [[maybe_unused]] int j,
             [[maybe_unused]] int k) const {
    if (values_ != nullptr) ((values_[offset(i, j, k) + (Written * stride_)] = Components<T>::at(value, Written)), ...);
  }

 private:
  [[nodiscard]] std::ptrdiff_t offset(int i, int j, int k) const {
    return start_ + (((k * upper_side_->size[1]) + j) * upper_side_->size[0]) + i;
  }

  ScalarOf<T>* values_;
  std::ptrdiff_t stride_;
  const UpperSide<D>* upper_side_;
  std::int64_t start_;
};

}  // namespace amr::detail::cpu
