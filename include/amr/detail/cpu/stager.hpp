// Copies a tile with its margins to a buffer in the L1 cache. There every offset is a constant, whichever block or
// halo buffer the value came from.
#pragma once

#include <algorithm>
#include <cstddef>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/sources.hpp>

namespace amr::detail::cpu {

/// The buffer for one component of a field. Rows are aligned, and the gap between two holds the margins of both.
template <class S, class Shape, Footprint Extent>
struct Padding {
  using Scalar = S;
  static constexpr int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }
  static constexpr int span(int axis) { return Extent.upper[axis] - Extent.lower[axis]; }

  static constexpr int line = cache_line / sizeof(S);
  static constexpr int row = Shape::width + round_up(span(0), std::min(line, Shape::width));
  static constexpr int slab = Shape::dimensions == 2 ? row : row * (Shape::height + span(1));
  /// A ring holds the planes that are read, and the one that is being staged. Rows are too short to pay for one.
  static constexpr bool is_ring = (Shape::rolls || Shape::march != March::none) && Shape::dimensions == 3;
  static constexpr int slabs = span(Shape::last_axis) + (is_ring ? 2 : Shape::slabs);
  static constexpr int origin = line - (Shape::dimensions == 2 ? 0 : Extent.lower[1] * row);
  static constexpr int component = round_up(line + (slabs * slab), line);

  static constexpr int slot(int number) {
    const int from_first = number - Extent.lower[Shape::last_axis];
    return is_ring ? static_cast<int>(static_cast<unsigned>(from_first) % slabs) : from_first;
  }
};

/// Stages the components of one `Read`. A small tile is staged at once. A large one rolls: while the kernel computes a
/// row, a row of the next slab is staged and one further on is prefetched, so that core and memory are both busy.
/// A march stages a plane at a time.
template <class Shape, class Pad, Read R>
class Stager {
  using S = typename Pad::Scalar;
  static constexpr Footprint F = R.footprint;
  static constexpr int D = Shape::dimensions;
  static constexpr int below = F.lower[Shape::last_axis];
  static constexpr int above = F.upper[Shape::last_axis];
  static constexpr bool marches = Shape::march != March::none;

 public:
  /// Stages all that the tile's first slab reads, or the whole tile if it does not roll.
  [[gnu::noinline, gnu::flatten]] void start(const Tile<Shape>& tile, const FieldBinding& field,
                                             const HaloBinding& halo, S* buffer) {
    const S* values = static_cast<const S*>(field.values) + (R.first * field.stride);
    Sources<S> local;
    Sources<S>& sources = Shape::rolls || marches ? sources_ : local;
    locate_all<F>(sources, tile, values, field, halo);
    in_block_ = tile.in_block;

    const std::ptrdiff_t ahead = Shape::lookahead(tile.edge());
    if constexpr (Shape::rolls) {
      running_ = tile.rows;
      // A run that starts at the last plane has no further one to stage.
      if constexpr (D == 3) rows_ = rows_of<0, 0>(sources, 0);
      next_tile_ = values + offset_of(*tile.block, field.offsets) + tile.next_offset;
      // The slab past the tile's end lies far away, and no other request leads to it.
      if constexpr (D == 2 && above > 0) prefetch<Shape::width>(rows_of<1, 0>(sources, 0).middle.first, 0);
    }
    Range served{0, D == 2 ? Shape::slabs : tile.depth()};
    if (Shape::rolls) served = {tile.slabs().first, tile.slabs().first + 1};
    // All but the leading plane.
    if (marches) served.first = served.last = Shape::march == March::upward ? 0 : served.last;
    stage(sources, below + served.first, above + served.last, ahead, buffer);
  }

  /// Comes before plane `k`.
  void advance(int k, S* buffer) {
    if constexpr (Shape::rolls && D == 3) start_plane(k + above + 1, buffer);
    if constexpr (marches) stage_leading(k + (Shape::march == March::upward ? above : below), buffer);
  }

  /// Comes before row `j` of that plane.
  void prepare(int j, S* buffer) const {
    if constexpr (Shape::rolls && D == 3) {
      stage_row<reads_beside(-1), reads_beside(1), false>(rows_, j, rows_ahead(j), plane_ + (j * Pad::row));
    } else if constexpr (Shape::rolls) {
      const int row = j + above + 1;
      const std::ptrdiff_t ahead = Shape::lookahead(sources_[own_direction].row);
      if (row < Shape::height) [[likely]]
        stage_rows<0, 0>(rows_of<0, 0>(sources_, 0), row, row + 1, ahead, slab_at(row, buffer));
      else if (row < Shape::height + above)
        stage_slabs<1>(sources_, row, row + 1, 0, buffer);
    }
  }

  template <int Count>
  void ask_ahead(int i, int j) const {
    if constexpr (Shape::rolls && D == 3) {
#pragma GCC unroll 2
      for (int c = 0; c < R.count; ++c)
        prefetch<Count>(rows_.middle.first + (c * rows_.middle.component) + (j * rows_.middle.row), i + rows_ahead(j));
    }
  }

 private:
  [[nodiscard]] std::ptrdiff_t rows_ahead(int j) const {
    return Shape::template rows_or_plane_ahead<S>(rows_.middle.row, j, ahead_);
  }

  /// The rows of one plane, on one side of the tile along y or within it.
  struct Rows {
    Source<S> left;
    Source<S> middle;
    Source<S> right;
  };

  static constexpr bool reads_beside(int dx, int dy = 0, int dz = 0) { return reads(F, direction_number(dx, dy, dz)); }
  static S* slab_at(int number, S* buffer) { return buffer + Pad::origin + (Pad::slot(number) * Pad::slab); }

  /// A margin that is never read comes from the middle, so that copying it is harmless.
  template <int Dy, int Dz>
  static Rows rows_of(const Sources<S>& sources, int k) {
    const auto part = [&]<int Dx>() {
      Source<S> source = sources[direction_number(reads_beside(Dx, Dy, Dz) ? Dx : 0, Dy, Dz)];
      source.first += k * source.plane;
      return source;
    };
    return { part.template operator()<-1>(), part.template operator()<0>(), part.template operator()<1>() };
  }

  template <bool Left, bool Right, bool AsksForRow = true>
  static void stage_row(const Rows& rows, int j, std::ptrdiff_t ahead, S* to) {
    constexpr std::size_t row_bytes = Shape::width * sizeof(S);
#pragma GCC unroll 2
    for (int c = 0; c < R.count; ++c, to += Pad::component) {
      const auto row = [&](const Source<S>& source) {
        return source.first + (c * source.component) + (j * source.row);
      };
      if constexpr (AsksForRow && row_bytes >= cache_line) prefetch<Shape::width>(row(rows.middle), ahead);
      if constexpr (Left && row_bytes > cache_line) prefetch<1>(row(rows.left), ahead);
      if constexpr (Right && row_bytes > cache_line) prefetch<1>(row(rows.right), ahead);
      copy_row<Shape::width>(row(rows.middle), to);
      if constexpr (Left) __builtin_memcpy(to + F.lower[0], row(rows.left), -F.lower[0] * sizeof(S));
      if constexpr (Right) __builtin_memcpy(to + Shape::width, row(rows.right), F.upper[0] * sizeof(S));
    }
  }

  /// `to` is where row `first` goes.
  template <int Dy, int Dz>
  static void stage_rows(const Rows& rows, int first, int last, std::ptrdiff_t ahead, S* to) {
#pragma GCC unroll 1
    for (int j = first; j < last; ++j, to += Pad::row)
      stage_row<reads_beside(-1, Dy, Dz), reads_beside(1, Dy, Dz)>(rows, j, ahead, to);
  }

  /// Plane `k` is counted within its source.
  template <int Dy, int Dz>
  static void stage_part(const Sources<S>& sources, int k, std::ptrdiff_t ahead, S* plane) {
    if constexpr (reads_beside(0, Dy, Dz))
      stage_rows<Dy, Dz>(rows_of<Dy, Dz>(sources, k), 0, thickness(F, 1, Dy, Shape::height), ahead,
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
#pragma GCC unroll 1
      for (int number = first; number < last; ++number) {
        const int within = number - (Step < 0 ? middle().first + below : Step * middle().last);
        S* slab = slab_at(number, buffer);
        if constexpr (D == 2) {
          stage_rows<Step, 0>(rows_of<Step, 0>(sources, 0), within, within + 1, ahead, slab);
        } else {
          stage_part<-1, Step>(sources, within, ahead, slab);
          stage_part<0, Step>(sources, within, ahead, slab);
          stage_part<1, Step>(sources, within, ahead, slab);
        }
      }
    }
  }

  /// The margins along y that lie within the tile, if the kernel runs on only some of its rows.
  [[gnu::noinline]] void stage_beside_running() {
    for (int j = std::max(running_.first + F.lower[1], 0); j < std::min(running_.last + F.upper[1], Shape::height); ++j)
      if (j < running_.first || j >= running_.last)
        stage_row<reads_beside(-1), reads_beside(1), false>(rows_, j, 0, plane_ + (j * Pad::row));
  }

  template <int Step>
  void start_plane_in(int k) {
    rows_ = rows_of<0, Step>(sources_, k);
    stage_part<-1, Step>(sources_, k, sources_[own_direction].plane, plane_);
    stage_part<1, Step>(sources_, k, sources_[own_direction].plane, plane_);
    if (running_.last - running_.first < Shape::height) [[unlikely]]
      stage_beside_running();
  }

  /// Stages the margins along y, and leaves the rows between them to `prepare`.
  [[gnu::noinline, gnu::flatten]] void start_plane(int k, S* buffer) {
    const int top = in_block_.last;
    const int end = std::min(top, Shape::depth) + above;
    plane_ = slab_at(k, buffer);
    // Past the end, the last plane is staged once more, to a slot that nothing reads.
    if (k < std::min(top, end)) start_plane_in<0>(k);
    if constexpr (above > 0)
      if (k >= top && k < end) start_plane_in<1>(k - top);

    const Source<S>& own = sources_[own_direction];
    ahead_ = own.plane;
    if (k + 1 >= end)
      ahead_ = cpu::distance(rows_.middle.first, next_tile_) + ((k + 1 - end) * own.plane);
    else if (k + 1 == top)
      ahead_ = cpu::distance(rows_.middle.first, sources_[direction_number(0, 0, 1)].first);
  }

  Sources<S> sources_;
  Range in_block_;
  Range running_;
  const S* next_tile_;
  Rows rows_;
  S* plane_;
  std::ptrdiff_t ahead_;
};

}  // namespace amr::detail::cpu
