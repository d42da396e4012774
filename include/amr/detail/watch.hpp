// What a parameter carries besides its values: a guard on the reads that amrcc has not proved, and the way to a
// kernel's stages. In a source that needs neither, an In and a Point carry nothing.
#pragma once

#include <type_traits>

#include <amr/detail/anywhere.hpp>
#include <amr/detail/geometry.hpp>

// Classes whose contents depend on the kind of source take another name there, or the linker would merge them.
#if defined(AMR_DETAIL_CHECKED)
#define AMR_DETAIL_WATCH_TAG "checked"
#elif defined(AMR_DETAIL_STAGES)
#define AMR_DETAIL_WATCH_TAG "staged"
#endif
#if defined(AMR_DETAIL_CUDA_SOURCE) && defined(AMR_DETAIL_WATCH_TAG)
#define AMR_DETAIL_VARIANT [[gnu::abi_tag("cuda", AMR_DETAIL_WATCH_TAG)]]
#elif defined(AMR_DETAIL_CUDA_SOURCE)
#define AMR_DETAIL_VARIANT [[gnu::abi_tag("cuda")]]
#elif defined(AMR_DETAIL_WATCH_TAG)
#define AMR_DETAIL_VARIANT [[gnu::abi_tag(AMR_DETAIL_WATCH_TAG)]]
#else
#define AMR_DETAIL_VARIANT
#endif

namespace amr::detail {

/// A read that a kernel was stopped from making. Of many, it holds the first to arrive.
struct Fault {
  /// `somewhere` is any of the others, in the row of `point`.
  enum Kind : int { somewhere, offset, index, axis };  // NOLINT(performance-enum-size): it leaves no padding

  int guard;  ///< the tag of a `GuardedParameter`, or 0 if there was no fault
  Kind kind;
  int level;
  Index point;
  Index numbers;  ///< the offset, or the axis, or a table's index and size
};

AMR_DETAIL_ANYWHERE inline void report_fault(const Place& place, int guard, Fault::Kind kind, const Index& numbers) {
  Fault& fault = *place.grid->fault;
#ifdef AMR_DETAIL_NVCC_ON_DEVICE
  if (atomicCAS(&fault.guard, 0, guard) != 0) return;
#else
  if (!__sync_bool_compare_and_swap(&fault.guard, 0, guard)) return;
#endif
  fault.kind = kind;
  fault.level = place.grid->level;
  fault.point = place.index;
  fault.numbers = numbers;
}

/// One parameter of a kernel, at one point.
struct Guard {
  Place place;
  int tag;      ///< 0 where the result may go unused, so that a read is stopped but is no fault
  Index lower;  ///< of the offsets that it may read
  Index upper;
  /// If not null, a fault only raises this to the tag. That takes no branch, so the loop vectorises.
  int* noted = nullptr;

  [[nodiscard]] AMR_DETAIL_ANYWHERE bool stops(bool is_fault, Fault::Kind kind, const Index& numbers) const {
    if (noted != nullptr) {
      const int raised = -static_cast<int>(is_fault) & tag;
      *noted = *noted > raised ? *noted : raised;
    } else if (is_fault && tag != 0) {
      report_fault(place, tag, kind, numbers);
    }
    return is_fault;
  }
};

struct AMR_DETAIL_VARIANT Stages;
struct Staging;

/// The guard of a parameter, if it has one.
struct MayBeGuarded {
  const Guard* guard = nullptr;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool stops_read_at(const Index& offset) const {
    const auto beyond = [&](int axis) {
      return offset[axis] < guard->lower[axis] || offset[axis] > guard->upper[axis];
    };
    return guard != nullptr && guard->stops(beyond(0) || beyond(1) || beyond(2), Fault::offset, offset);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool stops_index(int index, int size) const {
    return guard != nullptr &&
           guard->stops(static_cast<unsigned>(index) >= static_cast<unsigned>(size), Fault::index, {index, size, 0});
  }
  /// 0 in place of one that does not exist.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int checked_axis(int axis, unsigned dimensions) const {
    return guard != nullptr && guard->stops(static_cast<unsigned>(axis) >= dimensions, Fault::axis, {axis, 0, 0})
               ? 0
               : axis;
  }
};

#ifdef AMR_DETAIL_CHECKED

using Guarding = MayBeGuarded;

#else

/// A null guard would cost nothing at run time, but GCC takes long to prove it null.
struct Unguarded {
  AMR_DETAIL_ANYWHERE static constexpr bool stops_read_at(const Index& /*offset*/) { return false; }
  AMR_DETAIL_ANYWHERE static constexpr int checked_axis(int axis, unsigned /*dimensions*/) { return axis; }
};
using Guarding = Unguarded;

#endif
#ifdef AMR_DETAIL_WATCH_TAG

struct AMR_DETAIL_VARIANT Watch : Guarding {
  const Stages* stages = nullptr;
  int field = 0;  ///< its place among the kernel's parameters
  Index offset{};

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Watch shifted(int dx, int dy, int dz) const {
    return {*this, stages, field, {offset[0] + dx, offset[1] + dy, offset[2] + dz}};
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool stops_read() const { return stops_read_at(offset); }
};

#else

struct Watch : Guarding {
  AMR_DETAIL_ANYWHERE static constexpr Watch shifted(int /*dx*/, int /*dy*/, int /*dz*/) { return {}; }
  AMR_DETAIL_ANYWHERE static constexpr bool stops_read() { return false; }
};

#endif

/// Generated code's way to put an In, a Point or a Table under a guard, which must outlive it.
struct Guarded {
  template <class Reader>
  AMR_DETAIL_ANYWHERE static constexpr Reader by(const Guard& guard, Reader reader) {
    reader.watch_.guard = &guard;
    return reader;
  }
};

/// Stands around a divisor in a flux that is computed even where a branch skips its call.
template <class T>
AMR_DETAIL_ANYWHERE constexpr T nonzero(T divisor) {
  if constexpr (std::is_integral_v<T>)
    return divisor == 0 ? T{1} : divisor;
  else
    return divisor;
}

}  // namespace amr::detail
