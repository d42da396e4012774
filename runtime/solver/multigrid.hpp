// The operator of the Poisson solver on a mesh and on ever coarser grids, and the V-cycle through them. A layered
// mesh keeps its layers on all grids, down to a single column, and is smoothed a whole column at a time.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include <amr/poisson.hpp>

#include "links.amr.hpp"
#include "solver/coarsening.hpp"
#include "solver/dense_grids.hpp"

namespace amr::detail {

template <int D>
class Multigrid {
 public:
  using Vector = Field<double, D>;
  /// Beta on the faces of each axis, or nothing where it is 1. A layered mesh must have it.
  using Coefficients = std::vector<const Vector*>;

  /// For the present layout of `like`, whose boundaries hold zero.
  Multigrid(const Vector& like, const PoissonOptions& options);

  /// They must outlive the calls below.
  void set_coefficients(const Coefficients& beta);
  /// The same fields, which may have been moved.
  void refer_to(const Coefficients& beta) { grids_.front().beta = beta; }
  [[nodiscard]] const Coefficients& coefficients() const { return grids_.front().beta; }
  /// On the finest grid.
  void relax(const Vector& p, const Vector& f, Vector& out, const stencils::Step& step) const {
    grids_.front().relax(p, f, out, step);
  }
  /// Roughly solves A p = f, from zero. The boundaries of both must hold zero.
  void cycle(const Vector& f, Vector& p);

 private:
  struct Columns {
    Field<stencils::Factors, 3> factors;
    Field<double, 3> eliminated;
  };
  struct Grid {
    /// 1 / spacing^2, if it has one level and no beta.
    [[nodiscard]] std::optional<std::array<double, 3>> uniform_couplings() const;
    void factorise();
    void sweep_columns(const Vector& f, Vector& p, const stencils::Step& step);
    void relax(const Vector& p, const Vector& f, Vector& out, const stencils::Step& step) const;
    void correct(Vector& p, int least_halved_level) const;

    stencils::Extent extent;
    Vector spare;
    Coefficients beta{};
    std::optional<Columns> columns{};
  };
  /// What each grid but the finest adds.
  struct Coarse {
    Mesh<D> mesh;
    int shift;
    int least_halved_level;
    Vector f;
    Vector p;
    MeshCopy down;
    MeshCopy up;
    std::vector<Vector> beta{};
  };

  void add_coarser_mesh();
  void smooth(Grid& grid, const Vector& f, Vector& p, bool from_zero) const;
  void cycle(std::size_t depth, const Vector& f, Vector& p);

  std::vector<stencils::Step> sweeps_;
  std::deque<Grid> grids_;
  std::deque<Coarse> coarse_;
  std::optional<DenseGrids> dense_;  ///< those after `grids_`, or all if `starts_dense_`; none with layers
  bool starts_dense_ = false;
};

extern template class Multigrid<2>;
extern template class Multigrid<3>;

}  // namespace amr::detail
