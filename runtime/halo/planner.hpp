#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "halo/job_writer.hpp"
#include "halo/scheme.hpp"
#include "halo/storage.hpp"
#include "halo/varying_boundaries.hpp"

namespace amr::detail {

/// Turns the recursive definition of `value(level, index)` into jobs, a box at a time. Halo buffers, upper sides,
/// regrids and arrays all come from here, so they agree to the bit. Each task makes what it needs from stored values in
/// its own scratch, so that all tasks can run at once. What lies on another rank is requested, and read from the inbox
/// by the same jobs. What lies in another tier is read from samples.
///
/// Except for `sync_nodes`, it requires a synchronised source: one whose every stored nodal value equals `value` at its
/// level.
class Planner {
 public:
  /// For one field of the supply, or for its values on a boundary that varies. The supply must outlive it.
  Planner(JobWriter& writer, const Supply& supply, int field = 0, int boundary = -1);

  /// Adds tasks that set `to` to the values of `box` at `level`.
  void evaluate(int level, const Box& box, const View& to);
  /// Adds one task that evaluates `box`, and hands it on in parts of equal size. `parts` has the corner of each.
  void evaluate_in_parts(int level, const Box& box, const Index& size, std::span<const std::pair<Index, View>> parts);
  /// Adds a task that restricts, onto the lower sides of a stored region, the nodal values that belong to finer blocks.
  void sync_nodes(const Block& block, Axes sides, const View& to);
  /// Adds a task that sets the nodal values of `box` that lie on Dirichlet boundaries.
  void apply_dirichlet(int level, const Box& box, const View& to);
  /// Adds a task that serves another rank's request.
  void supply(int level, const Piece& piece, const View& to);

  [[nodiscard]] Box in_domain(int level, const Piece& piece) const;

 private:
  void add(const Job& job) { writer_->add(job, field_); }
  /// Calls `visit(part, view)` for the parts of a piece that lie in the children of its node.
  template <class Visit>
  void for_each_child(int level, const Piece& piece, const View& to, Visit visit) const;

  void fill(int level, const Box& box, const View& to, int axis = 2);
  void fill_beyond_boundary(int level, const Box& box, const View& to, int axis, Side side);
  void fill_inside(int level, const Box& box, const View& to);
  void fill_piece(int level, const Piece& piece, const View& to);
  void apply_dirichlet_within(int level, const Box& box, const View& to);
  void apply_dirichlet_along(int level, const Box& box, const View& to, int axis);

  [[nodiscard]] bool varies(int boundary) const { return has(scheme_->varying_boundaries, boundary); }
  /// What a boundary that varies holds, for each point of `box`.
  View gather_boundary(int level, const Box& box, int boundary);

  /// The values of `box`, where they are stored if possible, and otherwise in scratch.
  View gather(int level, const Box& box, int inner, int axis = 2);
  std::optional<View> find_stored(int level, const Box& box);
  [[nodiscard]] std::optional<View> find_kept(int level, Box box) const;
  void keep_levels_between(int coarsest, int level, const Box& box);
  [[nodiscard]] Index parent_of(Index point) const;
  [[nodiscard]] Box all_parents(const Box& box) const;

  void take_surface(int level, int least_level, const Piece& piece, const View& to);
  void take(int level, const Piece& piece, const View& to) { take(level, piece, source_->find(piece.node), to); }
  void take(int level, const Piece& piece, const Held& held, const View& to);
  void restrict(View children, const Index& size, const View& to);
  /// Along `kept_axis`, the box counts the coarse points, and they are taken as they are.
  void prolong(int level, const Box& box, const View& to, int kept_axis = -1);
  void copy_sharp_cells(int level, const Box& box, const View& parents, const View& to);
  [[nodiscard]] Operation prolongation(int axis) const;
  [[nodiscard]] Box parents(const Box& box, int kept_axis) const;

  [[nodiscard]] bool is_tied() const { return (*supply_)[1].storage != nullptr && !scheme_->lies_on_boundary(); }
  void prolong_keeping_divergence(int level, const Box& box, const Box& node, const View& to);
  void fill_outer_faces(int level, const Box& cells, const Box& node, const View& to);

  JobWriter* writer_;
  const Supply* supply_;
  int field_;
  const Storage* source_;
  const Scheme* scheme_;
  const Domain* domain_;
  Space source_space_;
};

template <class Visit>
void Planner::for_each_child(int level, const Piece& piece, const View& to, Visit visit) const {
  const int half = 1 << domain_->edge_log2(0, level, piece.node.depth + 1);
  Axes lower_halves = 0;
  Axes upper_halves = piece.sides & (domain_->children() - 1);
  for (int axis = 0; axis < domain_->cut_axes(); ++axis) {
    if (has(piece.sides, axis)) continue;
    if (piece.box.lower[axis] < half) lower_halves |= 1U << axis;
    if (piece.box.upper(axis) > half) upper_halves |= 1U << axis;
  }
  const Axes both = lower_halves & upper_halves;
  for (Axes upper = 0;; upper = (upper - both) & both) {
    const Axes corner = upper | (upper_halves & ~both);
    Piece part{child_of(piece.node, corner), piece.sides, piece.box};
    View view = to;
    for (int axis = 0; axis < domain_->cut_axes(); ++axis) {
      if (has(piece.sides, axis)) continue;
      const int origin = has(corner, axis) ? half : 0;
      const int first = std::max(piece.box.lower[axis], origin);
      part.box = part.box.with(axis, first - origin, std::min(piece.box.upper(axis), origin + half) - first);
      view = view.moved(axis, first - piece.box.lower[axis]);
    }
    visit(part, view);
    if (upper == both) return;
  }
}

}  // namespace amr::detail
