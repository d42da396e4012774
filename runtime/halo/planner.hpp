#pragma once

#include <optional>

#include "halo/job_writer.hpp"
#include "halo/scheme.hpp"
#include "halo/storage.hpp"
#include "halo/varying_boundaries.hpp"

namespace amr::detail {

/// Turns the recursive definition of `value(level, index)` into jobs, a box at a time. Halo buffers, upper sides,
/// regrids and arrays all come from here, so they agree to the bit. Each task makes what it needs from stored values in
/// its own scratch, so that all tasks can run at once. What lies on another rank is requested, and read from the inbox
/// by the same jobs.
///
/// Except for `sync_nodes`, it requires a synchronised source: one whose every stored nodal value equals `value` at its
/// level.
class Planner {
 public:
  /// `boundaries` may be null unless some of the scheme's vary.
  Planner(JobWriter& writer, const Storage& source, const Scheme& scheme,
          const VaryingBoundaries* boundaries = nullptr);

  /// Adds tasks that set `to` to the values of `box` at `level`.
  void evaluate(int level, const Box& box, const View& to);
  /// Adds a task that restricts, onto the lower sides of a stored region, the nodal values that belong to finer blocks.
  void sync_nodes(const Index& block, Axes sides, const View& to);
  /// Adds a task that sets the nodal values of `box` that lie on Dirichlet boundaries.
  void apply_dirichlet(int level, const Box& box, const View& to);
  /// Adds a task that serves another rank's request.
  void supply(int level, const Piece& piece, const View& to);

  [[nodiscard]] Box in_domain(int level, const Piece& piece) const;
  /// How often its tasks have needed a block of another rank.
  [[nodiscard]] std::int64_t requests_made() const { return writer_->requests_made(); }

 private:
  void fill(int level, const Box& box, const View& to, int axis = 2);
  void fill_beyond_boundary(int level, const Box& box, const View& to, int axis, Side side);
  void fill_inside(int level, const Box& box, const View& to);
  void fill_piece(int level, const Piece& piece, const View& to);
  void apply_dirichlet_within(int level, const Box& box, const View& to);
  void apply_dirichlet_along(int level, const Box& box, const View& to, int axis);

  [[nodiscard]] bool varies(int boundary) const { return has(scheme_.varying_boundaries, boundary); }
  /// What a boundary that varies holds, for each point of `box`.
  View gather_boundary(int level, const Box& box, int boundary);

  /// The values of `box`, where they are stored if possible, and otherwise in scratch.
  View gather(int level, const Box& box, int inner, int axis = 2);
  std::optional<View> find_stored(int level, const Box& box);

  void take_surface(int level, int least_level, const Piece& piece, const View& to);
  void take(int level, const Piece& piece, const View& to);
  void restrict(View children, const Index& size, const View& to);
  void prolong(int level, const Box& box, const View& to);
  void copy_sharp_cells(int level, const Box& box, const View& parents, const View& to);
  [[nodiscard]] Operation prolongation(int axis) const;
  [[nodiscard]] Box parents(const Box& box) const;

  const Storage* source_;
  Domain domain_;
  Scheme scheme_;
  const VaryingBoundaries* boundaries_;
  Space source_space_;
  JobWriter* writer_;
};

}  // namespace amr::detail
