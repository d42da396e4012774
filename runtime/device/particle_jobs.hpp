// What a back end does for particles besides running their functions, as plain data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <amr/detail/jobs.hpp>

namespace amr::detail {

/// Counted in records.
struct RecordCopy {
  std::int64_t from;
  std::int64_t to;
  std::int64_t count = 1;
};

/// Along one axis, a point of a patch takes this share of the amounts at an offset in the source.
struct PatchTap {
  std::int64_t from;
  double weight;
};

/// Adds amounts from the box of one block, or from a message, to a box of points.
struct Patch {
  std::int64_t from;
  std::int64_t to;
  Index size;
  Index to_stride;
  Index rows;  ///< for each axis, the entry of `PatchBatch::rows` for its first point
  int slot;    ///< of the source, or -1 if that is the inbox
  double factor;
};

/// Patches that are added in order, to points that no other task has.
struct PatchTask {
  std::int64_t first;
  std::int64_t count;
};

/// All that it points to lies in the device's memory.
struct PatchBatch {
  const PatchTask* tasks;
  std::int64_t task_count;
  std::int64_t points;  ///< of all patches
  const Patch* patches;
  const int* rows;  ///< where the taps of each point start, and so where those of the point before it end
  const PatchTap* taps;
  const std::uint8_t* is_filled;  ///< by slot: whether that box holds amounts
  Array boxes;                    ///< these two hold doubles
  Array inbox;
  Array target;
  Element element;  ///< of the target

  [[nodiscard]] AMR_DETAIL_ANYWHERE bool has_amounts(const Patch& patch) const {
    return patch.slot < 0 || is_filled[patch.slot] != 0;
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE const double* source_of(const Patch& patch, int component) const {
    const Array& source = patch.slot < 0 ? inbox : boxes;
    return static_cast<const double*>(source.first) + (component * source.stride) + patch.from;
  }
  template <class T>
  [[nodiscard]] AMR_DETAIL_ANYWHERE T* target_of(const Patch& patch, int component, int i, int j, int k) const {
    return static_cast<T*>(target.first) + (component * target.stride) + patch.to +
           (i * std::int64_t{patch.to_stride[0]}) + (j * std::int64_t{patch.to_stride[1]}) +
           (k * std::int64_t{patch.to_stride[2]});
  }

  /// A zero is skipped, so that it cannot matter to the sign of another whether an empty box was sent.
  template <class T>
  AMR_DETAIL_ANYWHERE void add(const Patch& patch, int component, int i, int j, int k) const {
    const double* from = source_of(patch, component);
    const int* along_x = rows + patch.rows[0] + i;
    const int* along_y = rows + patch.rows[1] + j;
    const int* along_z = rows + patch.rows[2] + k;
    double sum = 0;
    for (int z = along_z[0]; z < along_z[1]; ++z)
      for (int y = along_y[0]; y < along_y[1]; ++y)
        for (int x = along_x[0]; x < along_x[1]; ++x)
          sum += taps[z].weight * taps[y].weight * taps[x].weight * from[taps[z].from + taps[y].from + taps[x].from];
    if (sum * patch.factor == 0) return;
    T& to = *target_of<T>(patch, component, i, j, k);
    to = static_cast<T>(to + (sum * patch.factor));
  }
};

}  // namespace amr::detail
