// The small grids at the end of the V-cycle. Each rank holds all their cells, and so needs no halos for them.
#pragma once

#include <map>
#include <span>

#include "field/field_state.hpp"
#include "solver/dense_cycle.hpp"
#include "solver/relaxation.hpp"

namespace amr::detail {

/// Whether a uniform grid is small enough. It depends on the cells alone, so that the results do too.
bool fits_dense_arrays(const stencils::Extent& extent);

class DenseGrids {
 public:
  /// The first grid has `extent`, and its cells are those of `level` in the mesh of `like`. No block may be coarser.
  /// It holds until that mesh is regridded. Collective, as are the calls below.
  DenseGrids(const FieldState& like, int level, stencils::Extent extent, std::span<const stencils::Step> sweeps);

  /// Takes beta on the faces of each axis of that mesh, or nothing where it is 1.
  void set_coefficients(std::span<FieldState* const> beta);
  /// Restricts `f` to the first grid, roughly solves A p = f there, and prolongs the result by `constant`. The two may
  /// be one field. Requires fields like the one that it was made for.
  void solve(FieldState& f, FieldState& p);

 private:
  /// A rank without blocks needs no correction, so it takes no part.
  [[nodiscard]] bool has_blocks() const { return !mesh_->layout().blocks().empty(); }
  void lay_out(stencils::Extent extent);
  void gather(FieldState& field, int quantity, const Index& strides);
  void run(dense::Task task);

  MeshState* mesh_;
  int level_;
  ArrayStorage first_grid_;
  dense::Work work_{};
  Buffer arrays_;
  std::map<Scheme, Plan> gathers_;
  Plan scatter_;
};

}  // namespace amr::detail
