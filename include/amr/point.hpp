#pragma once

#include <array>

#include <amr/centring.hpp>
#include <amr/detail/geometry.hpp>
#include <amr/detail/watch.hpp>

namespace amr {

/// Describes the point at which a point function is running. The host does not pass this parameter.
template <int D>
class AMR_DETAIL_VARIANT Point {
  static_assert(D == 2 || D == 3, "a mesh has 2 or 3 dimensions");

 public:
  AMR_DETAIL_ANYWHERE constexpr explicit Point(const detail::Place& place) : place_(place) {}

  /// Returns the coordinates of this point in a field of the given centring.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr std::array<double, D> position(Centring centring = cell) const {
    const auto along = [&](int axis) {
      const double offset = detail::is_nodal_along(centring, axis) ? 0.0 : 0.5;
      if (axis == 2) return place_.layer().base + ((place_.layer().count + offset) * spacing(2));
      return grid().lower[axis] + ((index(axis) + offset) * spacing(axis));
    };
    if constexpr (D == 2)
      return {along(0), along(1)};
    else
      return {along(0), along(1), along(2)};
  }

  /// Returns the width of the cell. On a layered mesh, that along axis 2 is the height of its layer.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr double spacing(int axis) const {
    axis = checked(axis);
    return D == 3 && axis == 2 ? place_.layer().height : grid().spacing[axis];
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr double volume() const {
    return spacing(0) * spacing(1) * (D == 3 ? spacing(2) : 1.0);
  }
  /// Returns the point's index, which is counted across the whole domain at this level.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int index(int axis) const {
    // Indexing the array with a variable would move the point out of a GPU's registers.
    const int own = checked(axis);
    const auto [i, j, k] = place_.index;
    return own == 0 ? i : (own == 1 ? j : k);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int level() const { return grid().level; }

  /// Returns whether this is the cell beside that boundary of the domain. If `centring` is nodal along `axis`, returns
  /// whether the point lies on the boundary. It is always false on a periodic axis.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool at_boundary(int axis, Side side, Centring centring = cell) const {
    axis = checked(axis);
    const int last = grid().cells[axis] - (detail::is_nodal_along(centring, axis) ? 0 : 1);
    // On a periodic axis, the sign bit makes a number below any index. GCC would not vectorise a test of the flag.
    return index(axis) == ((side == Side::lower ? 0 : last) | (static_cast<int>(grid().periodic[axis]) << 31));
  }

  /// Returns whether a coarse-fine interface is near: whether any cell at most `n` cells away along every axis lies in
  /// a block of another level. Periodic images count, and `n` is at most 4.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr bool near_level_jump(int n) const {
    if (!place_.in_own_block || n < 0 || n > detail::max_reach)
      return n >= 0 && detail::search_interface(grid(), place_.index, n);
    const int edge = 1 << grid().edge_log2;
    const auto within = [&](int axis) {
      return detail::directions_within(axis, place_.index[axis] & (edge - 1), edge, n);
    };
    return (place_.interfaces & within(0) & within(1) & within(2)) != 0;
  }

  /// These return another point of the same level. Its index does not wrap on a periodic axis.
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Point shifted(int dx, int dy) const
    requires(D == 2)
  {
    return moved(dx, dy, 0);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Point shifted(int dx, int dy, int dz) const
    requires(D == 3)
  {
    return moved(dx, dy, dz);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Point shifted_along(int axis, int k) const {
    axis = checked(axis);
    return moved(axis == 0 ? k : 0, axis == 1 ? k : 0, D == 3 && axis == 2 ? k : 0);
  }

 private:
  friend struct detail::Guarded;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int checked(int axis) const { return watch_.checked_axis(axis, D); }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr const detail::LevelGrid& grid() const { return *place_.grid; }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Point moved(int dx, int dy, int dz) const {
    Point other(place_.moved(dx, dy, dz));
    other.watch_ = watch_;
    return other;
  }

  detail::Place place_;
  [[no_unique_address]] detail::Guarding watch_;
};

}  // namespace amr
