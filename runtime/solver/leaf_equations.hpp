// The Poisson equations of all cells as one matrix on the first rank, for a beta that the geometric grids cannot
// follow.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "field/field_state.hpp"
#include "solver/algebraic.hpp"

namespace amr::detail {

class LeafEquations {
 public:
  /// One rank needs about 1 KiB a cell to make them.
  static bool can_hold(const MeshState& mesh) { return mesh.layout().leaf_cells() <= 1 << 23; }

  /// With the boundaries and the sharp cells of `like`, and beta on the faces of each axis. Collective.
  LeafEquations(const FieldState& like, std::span<FieldState* const> beta);

  /// Roughly solves A p = f, from zero. Collective.
  void solve(FieldState& f, FieldState& p) const;

 private:
  /// Beta on the lower and the upper face of each cell, on every rank.
  [[nodiscard]] std::vector<double> gather_faces(FieldState& beta, int axis) const;
  void add_faces(const FieldState& like, int axis, std::span<const double> faces, std::vector<double>& diagonal,
                 std::vector<SparseMatrix::Triplet>& triplets) const;
  [[nodiscard]] int first_cell(const Block& block) const;
  [[nodiscard]] double cell_volume(int level, int layer) const;

  MeshState* mesh_;
  std::vector<int> first_cells_;  ///< by a leaf's number in the forest
  int cell_count_ = 0;
  std::optional<AlgebraicMultigrid> multigrid_;
};

}  // namespace amr::detail
