// What an In or a Table carries besides its values: a guard in a checked build, and the way to a kernel's stages. In
// other sources it is empty.
#pragma once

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

/// A read that a checked kernel was stopped from making. Of many, it holds the first to arrive.
struct Fault {
  int happened;
  int parameter;
  int level;
  Index point;
  Index offset;  ///< or a table's index, and then its size
};

/// One parameter of a kernel, at one point.
struct Guard {
  Place place;
  int parameter;
  Index lower;  ///< of the offsets that it may read
  Index upper;

  AMR_DETAIL_ANYWHERE void report(const Index& offset) const {
    Fault& fault = *place.grid->fault;
#ifdef __CUDA_ARCH__
    if (atomicExch(&fault.happened, 1) != 0) return;
#else
    if (__atomic_exchange_n(&fault.happened, 1, __ATOMIC_RELAXED) != 0) return;
#endif
    fault.parameter = parameter;
    fault.level = place.grid->level;
    fault.point = place.index;
    fault.offset = offset;
  }
};

struct AMR_DETAIL_VARIANT Stages;
struct Staging;

#ifdef AMR_DETAIL_CHECKED

/// The guard of an accessor, if it has one.
struct AMR_DETAIL_VARIANT Guarding {
  const Guard* guard = nullptr;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool stops_read_at(const Index& offset) const {
    const auto beyond = [&](int axis) {
      return offset[axis] < guard->lower[axis] || offset[axis] > guard->upper[axis];
    };
    if (guard == nullptr || !(beyond(0) || beyond(1) || beyond(2))) return false;
    guard->report(offset);
    return true;
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool stops_index(int index, int size) const {
    if (guard == nullptr || (index >= 0 && index < size)) return false;
    guard->report({index, size, 0});
    return true;
  }
};

#else

/// A null guard would cost nothing at run time, but GCC takes long to prove it null.
struct Guarding {
  AMR_DETAIL_ANYWHERE static constexpr bool stops_read_at(const Index& /*offset*/) { return false; }
  AMR_DETAIL_ANYWHERE static constexpr bool stops_index(int /*index*/, int /*size*/) { return false; }
};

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

/// Generated code's way to put an In or a Table under a guard, which must outlive it.
struct Guarded {
  template <class Reader>
  AMR_DETAIL_ANYWHERE static constexpr Reader by(const Guard& guard, Reader reader) {
    reader.watch_.guard = &guard;
    return reader;
  }
};

}  // namespace amr::detail
