#pragma once

#include <array>
#include <cstddef>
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

 public:
  static constexpr std::size_t scratch_bytes = sizeof(S) * Pad::component * Components<T>::count;

  /// Takes its buffer from the front of `scratch`.
  Staged(const FieldBinding& field, std::byte*& scratch)
      : field_(&field), buffer_(reinterpret_cast<S*>(std::exchange(scratch, scratch + scratch_bytes))) {}

  void start(const Tile<Shape>& tile) {
    const HaloBinding* halo = field_->halos;
    for_each_part([&](auto& part, S* buffer) { part.start(tile, *field_, *halo++, buffer); });
  }
  void advance(int k) {
    for_each_part([&](auto& part, S* buffer) { part.advance(k, buffer); });
  }
  [[nodiscard]] WindowRow<T, D> row(int j, int k) {
    for_each_part([&](auto& part, S* buffer) { part.prepare(j, buffer); });
    const S* data = static_cast<const S*>(__builtin_assume_aligned(buffer_, cache_line)) + Pad::origin;
    if constexpr (D == 2)
      return {{data + (Pad::slot(j) * Pad::row), {1, Pad::row}, Pad::component}};
    else if constexpr (Pad::is_ring)
      return {{data + (j * Pad::row), {1, Pad::row, Pad::slab}, Pad::component, 0, Pad::slabs, Pad::slot(k)}};
    else
      return {{data + (j * Pad::row) + (Pad::slot(k) * Pad::slab), {1, Pad::row, Pad::slab}, Pad::component}};
  }
  template <int Count>
  void ask_ahead(int i, int j, int /*k*/) const {
    (static_cast<const Part<Reads>&>(parts_).template ask_ahead<Count>(i, j), ...);
  }

 private:
  template <Read R>
  struct Part : Stager<Shape, Pad, R> {
    static constexpr int offset = R.first * Pad::component;
  };
  struct Parts : Part<Reads>... {};

  void for_each_part(auto visit) { (visit(static_cast<Part<Reads>&>(parts_), buffer_ + Part<Reads>::offset), ...); }

  const FieldBinding* field_;
  S* buffer_;
  Parts parts_;
};

}  // namespace amr::detail::cpu
