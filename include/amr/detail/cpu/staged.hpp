#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include <amr/accessors.hpp>
#include <amr/detail/cpu/direct.hpp>
#include <amr/detail/cpu/stager.hpp>

namespace amr::detail::cpu {

/// A field that a kernel reads around the point in any pattern. All its components share one shape of buffer.
template <class T, class Shape, Read... Reads>
class Staged {
  using S = ScalarOf<T>;
  static constexpr int D = Shape::dimensions;
  using Pad = Padding<S, Shape, extent(std::array{Reads...})>;

  template <Read R>
  struct Part : Stager<Shape, Pad, R> {
    static constexpr int offset = R.first * Pad::component;
  };
  struct Parts : Part<Reads>... {};
  template <Read R>
  struct PartPace : Part<R>::Pace {};
  struct Paces : PartPace<Reads>... {};
  static constexpr std::size_t buffer_bytes = sizeof(S) * Pad::component * Components<T>::count;

 public:
  static constexpr std::size_t scratch_bytes = buffer_bytes + Pad::round_up(sizeof(Parts), cache_line);

  /// Takes its memory from the front of `scratch`. The parts lie there too, since calls that are not inlined see them,
  /// and the C++ compiler would then keep this whole object in memory.
  Staged(const FieldBinding& field, std::byte*& scratch)
      : field_(&field),
        parts_(new(scratch + buffer_bytes) Parts),
        buffer_(reinterpret_cast<S*>(std::exchange(scratch, scratch + scratch_bytes))) {}

  void start(const Tile<Shape>& tile) {
    const HaloBinding* halo = field_->halos;
    (part<Reads>().start(tile, *field_, *halo++, buffer_ + Part<Reads>::offset), ...);
  }
  void advance(int k) { (pace<Reads>().advance(part<Reads>(), k, buffer_ + Part<Reads>::offset), ...); }
  [[nodiscard]] WindowRow<T, D> row(int j, int k) {
    (pace<Reads>().prepare(part<Reads>(), j, k, buffer_ + Part<Reads>::offset), ...);
    const S* data = static_cast<const S*>(__builtin_assume_aligned(buffer_, cache_line)) + Pad::origin;
    if constexpr (D == 2)
      return {{data + (Pad::slot(j) * Pad::row), {1, Pad::row}, Pad::component}};
    else if constexpr (Pad::is_ring)
      return {{data + (j * Pad::row), {1, Pad::row, Pad::slab}, Pad::component, 0, Pad::slabs, Pad::slot(k)}};
    else
      return {{data + (j * Pad::row) + (Pad::slot(k) * Pad::slab), {1, Pad::row, Pad::slab}, Pad::component}};
  }
  void keep_pace(std::ptrdiff_t i, int /*j*/, int /*k*/) { (pace<Reads>().keep(i), ...); }

 private:
  template <Read R>
  Part<R>& part() {
    return *parts_;
  }
  template <Read R>
  Part<R>::Pace& pace() {
    return static_cast<PartPace<R>&>(paces_);
  }

  const FieldBinding* field_;
  Parts* parts_;
  S* buffer_;
  Paces paces_;
};

}  // namespace amr::detail::cpu
