// The points on the upper sides of blocks. They follow the cells in a launch, with a thread for each point, or
// for each column in a march.
#pragma once

#include <cstdint>

#include <amr/detail/cuda/fields.hpp>

namespace amr::detail::cuda {

template <int D, class Group, March Order = March::none>
struct UpperSide {
  static constexpr int dimensions = D;

  UpperSide() = default;
  __device__ __forceinline__ UpperSide(const Group* groups, unsigned first_thread_block, unsigned thread_block,
                                       unsigned thread)
      : group(groups) {
    for (; thread_block >= group->head.end_thread_block; ++group) first_thread_block = group->head.end_thread_block;
    point = (std::int64_t{thread_block - first_thread_block} * kernel_threads) + thread;
    number = point;
#pragma unroll
    for (int axis = 0; axis < D; ++axis) {
      const LevelGrid& grid = group->head.grid;
      if (axis == 2 && grid.layers > 0 && !lies_beyond(2)) {
        auto planes = static_cast<unsigned>(number);  // no group has 2^32
        size[2] = grid.layers;
        local[2] = Order == March::none ? grid.take_layer(planes) : 0;
        number = planes;
        break;
      }
      const int bits = lies_beyond(axis) ? 0 : grid.edge_log2;
      size[axis] = 1 << bits;
      local[axis] = static_cast<int>(number & (size[axis] - 1));
      number >>= bits;
    }
  }

  /// Its shadow on the surface.
  [[nodiscard]] __device__ __forceinline__ UpperSide<2, Group> surface() const {
    UpperSide<2, Group> under;
    under.group = group;
    under.number = number;
    under.size = {size[0], size[1], 1};
    under.local = {local[0], local[1], 0};
    return under;
  }
  __device__ void march_to(int turn) { local[2] = Order == March::upward ? turn : size[2] - 1 - turn; }

  [[nodiscard]] __device__ bool exists() const { return point < group->head.points; }
  [[nodiscard]] __device__ bool lies_beyond(int axis) const { return ((group->head.sides >> axis) & 1U) != 0; }

  [[nodiscard]] __device__ __forceinline__ Place place() const {
    const UpperSideHead& head = group->head;
    const auto index = [&](int axis) {
      return upper_side_origin(head.grid, head.blocks[number], head.sides, head.shift, axis) + local[axis];
    };
    return {&head.grid, {index(0), index(1), D == 3 ? index(2) : 0}};
  }

  /// The values of a field around the point, as they were before the launch.
  template <class T, Footprint F>
  [[nodiscard]] __device__ __forceinline__ Reader<T, D> gathered(int field) const {
    constexpr Footprint footprint = F;
    const UpperSideBinding& binding = group->fields[field];
    const auto* centre = static_cast<const ScalarOf<T>*>(binding.gathered);
    Index strides{};
    std::int64_t stride = 1;
#pragma unroll
    for (int axis = 0; axis < D; ++axis) {
      strides[axis] = static_cast<int>(stride);
      centre += (local[axis] - footprint.lower[axis]) * stride;
      stride *= size[axis] + footprint.upper[axis] - footprint.lower[axis];
    }
    return strided<T, D>(centre + (number * stride), strides, binding.gathered_stride);
  }

  [[nodiscard]] __device__ __forceinline__ std::int64_t stored_point(const UpperSideBinding& binding) const {
    return binding.start(number, size[0] * size[1] * size[2]) +
           (local[0] + (size[0] * (local[1] + (size[1] * local[2]))));
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ T load(int field, const T& otherwise = {}) const {
    const UpperSideBinding& binding = group->fields[field];
    if (binding.stored == nullptr) return otherwise;
    return detail::load<T>(static_cast<const ScalarOf<T>*>(binding.stored) + stored_point(binding),
                           binding.stored_stride);
  }

  /// If the field has no upper side here, the write is dropped.
  template <class T, int... Written>
  __device__ __forceinline__ void store(int field, [[maybe_unused]] const T& value) const {
    const UpperSideBinding& binding = group->fields[field];
    if (binding.stored == nullptr) return;
    [[maybe_unused]] auto* stored = static_cast<ScalarOf<T>*>(binding.stored) + stored_point(binding);
    ((stored[Written * binding.stored_stride] = Components<T>::at(value, Written)), ...);
  }

  const Group* group;
  std::int64_t point;   ///< within the group
  std::int64_t number;  ///< of its upper side
  Index size{1, 1, 1};
  Index local{};
};

/// As `apply_dirichlet_to_cells`.
template <class UpperSide, class Group>
__device__ __forceinline__ void apply_dirichlet_to_upper_side(const Group* groups, const CellHead& head, Thread thread,
                                                              const FieldArray* fields, int count) {
  const UpperSide upper_side(groups, head.thread_blocks, disguised(thread.block()), thread.index());
#pragma unroll 1
  for (int number = 0; number < count; ++number)
    if (const UpperSideBinding& binding = upper_side.group->fields[number]; binding.stored != nullptr)
      apply_dirichlet<UpperSide::dimensions>(fields[number], upper_side.place(),
                                             {binding.stored, binding.stored_stride}, upper_side.stored_point(binding));
}

}  // namespace amr::detail::cuda
