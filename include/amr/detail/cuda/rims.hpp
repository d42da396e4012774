// The points on the upper sides of blocks. One launch serves all levels, with a thread for each point.
#pragma once

#include <cstdint>

#include <amr/detail/cuda/columns.hpp>

namespace amr::detail::cuda {

template <int D, class Group>
struct Rim {
  __device__ explicit Rim(const Group* groups) : group(groups) {
    unsigned thread_block = blockIdx.x;
    for (; thread_block >= group->head.thread_blocks; ++group) thread_block -= group->head.thread_blocks;
    point = (std::int64_t{thread_block} * rim_threads) + threadIdx.x;
    number = point;
#pragma unroll
    for (int axis = 0; axis < D; ++axis) {
      const int bits = lies_beyond(axis) ? 0 : group->head.grid.edge_log2;
      size[axis] = 1 << bits;
      local[axis] = static_cast<int>(number & (size[axis] - 1));
      number >>= bits;
    }
  }

  [[nodiscard]] __device__ bool exists() const { return point < group->head.points; }
  [[nodiscard]] __device__ bool lies_beyond(int axis) const { return ((group->head.sides >> axis) & 1U) != 0; }

  [[nodiscard]] __device__ Place place() const {
    const RimHead& head = group->head;
    const auto index = [&](int axis) {
      return rim_origin(head.grid, head.blocks[number], head.sides, head.shift, axis) + local[axis];
    };
    return {&head.grid, {index(0), index(1), D == 3 ? index(2) : 0}};
  }

  /// The values of a field around the point, as they were before the launch.
  template <class T, Footprint F>
  [[nodiscard]] __device__ __forceinline__ Strided<T, D> gathered(int field) const {
    constexpr Footprint footprint = F;
    const RimBinding& binding = group->fields[field];
    Strided<T, D> reader{static_cast<const ScalarOf<T>*>(binding.gathered), {}, binding.gathered_stride};
    std::int64_t stride = 1;
#pragma unroll
    for (int axis = 0; axis < D; ++axis) {
      reader.stride[axis] = static_cast<int>(stride);
      reader.centre += (local[axis] - footprint.lower[axis]) * stride;
      stride *= size[axis] + footprint.upper[axis] - footprint.lower[axis];
    }
    reader.centre += number * stride;
    return reader;
  }

  [[nodiscard]] __device__ __forceinline__ std::int64_t stored_point(const RimBinding& binding) const {
    return point + ((binding.place(number) - number) * size[0] * size[1] * size[2]);
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ T load(int field) const {
    const RimBinding& binding = group->fields[field];
    if (binding.stored == nullptr) return T{};
    return detail::load<T>(static_cast<const ScalarOf<T>*>(binding.stored) + stored_point(binding),
                           binding.stored_stride);
  }

  /// If the field has no rim here, the write is dropped.
  template <class T, int... Written>
  __device__ __forceinline__ void store(int field, [[maybe_unused]] const T& value) const {
    const RimBinding& binding = group->fields[field];
    if ([[maybe_unused]] auto* stored = static_cast<ScalarOf<T>*>(binding.stored))
      ((stored[stored_point(binding) + (Written * binding.stored_stride)] = Components<T>::at(value, Written)), ...);
  }

  const Group* group;
  std::int64_t point;   ///< within the group
  std::int64_t number;  ///< of its rim
  Index size{1, 1, 1};
  Index local{};
};

}  // namespace amr::detail::cuda
