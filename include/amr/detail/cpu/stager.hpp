// Copies a tile with its margins to a buffer in the L1 cache. There every offset is a constant, whichever block or
// halo buffer the value came from.
#pragma once

#include <algorithm>
#include <cstddef>

#include <amr/detail/cpu/padding.hpp>
#include <amr/detail/cpu/scout.hpp>

namespace amr::detail::cpu {

/// Stages the components of one `Read`. A small tile is staged at once, and a march stages a plane at a time. A large
/// tile rolls: this stages its first slabs and the margins along y, and a `Pace` the rest.
template <class Shape, class Pad, Read R>
class Stager {
  using S = typename Pad::Scalar;
  static constexpr Footprint F = R.footprint;
  static constexpr int D = Shape::dimensions;
  static constexpr int below = F.lower[Shape::last_axis];
  static constexpr int above = F.upper[Shape::last_axis];
  static constexpr bool marches = Shape::march != March::none;
  static constexpr bool prefetches = !Scout<S, Shape, R>::fetches_tiles;
  using Rows = RowCopier<Shape, Pad, R>;

 public:
  /// While the kernel computes a piece, it stages one of the next slab and prefetches one further on, so that core and
  /// memory are both busy. It holds all that changes from row to row, and only inlined code may see it.
  class Pace {
   public:
    /// Comes before plane `k`.
    void advance(Stager& stager, int k, S* buffer) {
      if constexpr (Shape::rolls && D == 3) {
        stager.start_plane(k, buffer);
        rows_ = stager.rows_;
        rows_.move(-1);
        next_plane_ = stager.ahead_;
      } else if constexpr (Shape::rolls) {
        rows_ = rows_of<0, 0>(stager.sources_, 0);
        rows_.move(above);
      } else if constexpr (marches) {
        stager.stage_leading(k + (Shape::march == March::upward ? above : below), buffer);
      } else {
        stager.scout_.ask_beside_plane(k);
      }
      if constexpr (!prefetches && D == 2) {
        if constexpr (!Shape::rolls) rows_ = {.middle = {nullptr, stager.scout_.row(), 0, stager.scout_.component()}};
        coming_ = beyond(stager.scout_.later(0), -rows_.middle.row);
      }
    }

    /// Comes before each row of that plane, in their order.
    void prepare(const Stager& stager, [[maybe_unused]] int j, [[maybe_unused]] int k, [[maybe_unused]] S* buffer) {
      if constexpr (Shape::rolls) {
        to_ = D == 3 ? slab_at(k + above + 1, buffer) + (j * Pad::row) : slab_at(j + above + 1, buffer);
        // Past the end, the last row is staged once more, to a slot that nothing reads.
        if (D == 3 || j + above + 1 < Shape::height) [[likely]] {
          rows_.move(1);
        } else if constexpr (above > 0) {
          rows_ = rows_of<1, 0>(stager.sources_, 0);
          rows_.move(std::min(j + above + 1 - Shape::height, above - 1));
        }
        const std::ptrdiff_t row = Shape::knows_edge ? Shape::width : rows_.middle.row;
        const std::ptrdiff_t ahead =
            D == 2 ? Shape::lookahead(row) : Shape::template rows_or_plane_ahead<S>(row, j, next_plane_);
        if constexpr (prefetches) coming_ = beyond(rows_.middle.first, ahead);
        rows_.template copy_ends<prefetches>(ahead, to_);
      }
      if constexpr (!prefetches && D == 2)
        coming_ = beyond(coming_, Shape::knows_edge ? Shape::width : rows_.middle.row);
    }

    void keep([[maybe_unused]] std::ptrdiff_t i) const {
      if constexpr (prefetches ? Shape::rolls : D == 2) rows_.template ask<Shape::piece>(coming_, i);
      if constexpr (Shape::rolls) rows_.template copy<Shape::piece>(i, to_);
    }

   private:
    Rows rows_{};
    S* to_ = nullptr;
    const S* coming_ = nullptr;
    std::ptrdiff_t next_plane_ = 0;
  };

  /// Stages all that the tile's first slab reads, or the whole tile if it does not roll.
  [[gnu::noinline, gnu::flatten]] void start(const Tile<Shape>& tile, const FieldBinding& field,
                                             const HaloBinding& halo, S* buffer) {
    const S* values = static_cast<const S*>(field.values) + (R.first * field.stride);
    Sources<S> local;
    Sources<S>& sources = Shape::rolls || marches ? sources_ : local;
    locate_all<F>(sources, tile, values, field, halo);
    scout_.start(tile, values, field, halo);
    in_block_ = tile.in_block;

    if constexpr (Shape::rolls && D == 3) {
      // A tile of one plane has no further one to stage.
      rows_ = rows_of<0, 0>(sources, 0);
      const Tile<Shape> next = tile.after(1);
      next_tile_ = values + offset_of(*next.block, field.offsets) + next.offset;
    }
    Range served{0, Shape::rolls ? 1 : (D == 2 ? Shape::slabs : tile.depth())};
    // All but the leading plane.
    if (marches) served.first = served.last = Shape::march == March::upward ? 0 : served.last;
    stage(sources, below + served.first, above + served.last, Shape::lookahead(tile.edge()), buffer);
  }

 private:
  static constexpr bool reads_beside(int dx, int dy = 0, int dz = 0) { return reads(F, direction_number(dx, dy, dz)); }
  static S* slab_at(int number, S* buffer) { return buffer + Pad::origin + (Pad::slot(number) * Pad::slab); }

  /// The rows of plane `k` of a source, on one side of the tile along y or within it. A margin that is never read comes
  /// from the middle, so that copying it is harmless.
  template <int Dy, int Dz>
  static Rows rows_of(const Sources<S>& sources, int k) {
    const auto part = [&]<int Dx>() {
      const Source<S>& source = sources[direction_number(reads_beside(Dx, Dy, Dz) ? Dx : 0, Dy, Dz)];
      return Source<S>{source.first + (k * source.plane), source.row, source.plane, source.component};
    };
    return { part.template operator()<-1>(), part.template operator()<0>(), part.template operator()<1>() };
  }

  /// `to` is where row `first` goes.
  static void stage_rows(Rows rows, int first, int count, std::ptrdiff_t ahead, S* to) {
    rows.move(first);
#pragma GCC unroll 1
    for (int j = 0; j < count; ++j, to += Pad::row, rows.move(1)) {
      if constexpr (prefetches && Shape::width * sizeof(S) >= cache_line)
        rows.template ask<Shape::width>(rows.middle.first, ahead);
      rows.template copy<Shape::width>(0, to);
      rows.template copy_ends<prefetches>(ahead, to);
    }
  }

  /// Plane `k` is counted within its source.
  template <int Dy, int Dz>
  static void stage_part(const Sources<S>& sources, int k, std::ptrdiff_t ahead, S* plane) {
    if constexpr (reads_beside(0, Dy, Dz))
      stage_rows(rows_of<Dy, Dz>(sources, k), 0, thickness(F, 1, Dy, Shape::height), ahead,
                 plane + ((Dy < 0 ? F.lower[1] : Dy * Shape::height) * Pad::row));
  }

  /// The slabs of the middle source.
  [[nodiscard]] Range middle() const { return D == 2 ? Range{0, Shape::slabs} : in_block_; }

  void stage(const Sources<S>& sources, int first, int last, std::ptrdiff_t ahead, S* buffer) const {
    stage_slabs<-1>(sources, first, std::min(last, middle().first), ahead, buffer);
    stage_slabs<0>(sources, std::max(first, middle().first), std::min(last, middle().last), ahead, buffer);
    stage_slabs<1>(sources, std::max(first, middle().last), last, ahead, buffer);
  }

  [[gnu::noinline, gnu::flatten]] void stage_leading(int k, S* buffer) const {
    stage(sources_, k, k + 1, (Shape::march == March::upward ? 1 : -1) * sources_[own_direction].plane, buffer);
  }

  /// They lie before the middle source, within it or after it, as `Step` says.
  template <int Step>
  void stage_slabs(const Sources<S>& sources, int first, int last, std::ptrdiff_t ahead, S* buffer) const {
    if constexpr (reads_beside(0, D == 2 ? Step : 0, D == 3 ? Step : 0)) {
      const int origin = Step < 0 ? middle().first + below : Step * middle().last;
      if constexpr (D == 2) {
        if (first < last)
          stage_rows(rows_of<Step, 0>(sources, 0), first - origin, last - first, ahead, slab_at(first, buffer));
      } else {
#pragma GCC unroll 1
        for (int number = first; number < last; ++number) {
          S* slab = slab_at(number, buffer);
          stage_part<-1, Step>(sources, number - origin, ahead, slab);
          stage_part<0, Step>(sources, number - origin, ahead, slab);
          stage_part<1, Step>(sources, number - origin, ahead, slab);
        }
      }
    }
  }

  template <int Step>
  void start_plane_in(int k, S* plane) {
    rows_ = rows_of<0, Step>(sources_, k);
    stage_part<-1, Step>(sources_, k, sources_[own_direction].plane, plane);
    stage_part<1, Step>(sources_, k, sources_[own_direction].plane, plane);
  }

  /// Stages the margins along y of the first plane that plane `computed` does not read.
  [[gnu::noinline, gnu::flatten]] void start_plane(int computed, S* buffer) {
    const int k = computed + above + 1;
    const int top = in_block_.last;
    const int end = std::min(top, Shape::depth) + above;
    // Past the end, the last plane is staged once more, to a slot that nothing reads.
    if (k < std::min(top, end)) start_plane_in<0>(k, slab_at(k, buffer));
    if constexpr (above > 0)
      if (k >= top && k < end) start_plane_in<1>(k - top, slab_at(k, buffer));
    scout_.ask_beside_plane(computed);

    const Source<S>& own = sources_[own_direction];
    ahead_ = own.plane;
    if (k + 1 >= end)
      ahead_ = cpu::distance(rows_.middle.first, next_tile_) + ((k + 1 - end) * own.plane);
    else if (k + 1 == top)
      ahead_ = cpu::distance(rows_.middle.first, sources_[direction_number(0, 0, 1)].first);
  }

  Sources<S> sources_;
  Scout<S, Shape, R> scout_;
  Range in_block_;
  const S* next_tile_;
  Rows rows_;             ///< of the plane that is being staged
  std::ptrdiff_t ahead_;  ///< from that plane to the next
};

}  // namespace amr::detail::cpu
