#include "solver/multigrid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

#include <amr/chain.hpp>

#include "passages.amr.hpp"
#include "solver/iteration.hpp"
#include "stencils.amr.hpp"
#include "vectors.amr.hpp"

namespace amr::detail {
namespace {

/// Of A over its diagonal, which is 2, with a margin.
constexpr double greatest_eigenvalue = 2.1;
/// A coarse cell is tied to its finer neighbours twice as tightly as the diagonal says. Full steps there diverge
/// where the spacings are unequal.
constexpr double share_at_interfaces = 0.6;
constexpr double over_relaxation = 1.15;

/// The least among the waves that the next grid cannot hold.
double least_rough_eigenvalue(const Domain& domain) {
  double least = HUGE_VAL;
  double sum = 0;
  for (int axis = 0; axis < domain.cut_axes(); ++axis) {
    const double coupling = 1 / (domain.spacing(axis, 0) * domain.spacing(axis, 0));
    least = std::min(least, coupling);
    sum += coupling;
  }
  return least / sum;
}

std::vector<stencils::Step> plan_sweeps(const Domain& domain, const PoissonOptions& options) {
  const double least = std::max(least_rough_eigenvalue(domain), 0.01);
  const bool is_jacobi = options.smoother == Smoother::jacobi;
  const int count = options.sweeps.value_or(static_cast<int>(std::ceil((is_jacobi ? 1.2 : 0.8) / std::sqrt(least))));
  std::vector<stencils::Step> steps;
  const auto add = [&](double weight, int resting_colour) {
    steps.push_back({.keep = 1,
                     .plain = 0,
                     .relaxation = -weight,
                     .relaxation_at_interfaces = -weight * share_at_interfaces,
                     .resting_colour = resting_colour});
  };
  for (int sweep = 0; sweep < count; ++sweep) {
    if (is_jacobi) {
      // The roots of a Chebyshev polynomial, from both ends in turn, so that nothing grows much in between.
      const int root = sweep % 2 == 0 ? sweep / 2 : count - 1 - (sweep / 2);
      add(1 / std::lerp(least, greatest_eigenvalue, (1 + std::cos(std::numbers::pi * (root + 0.5) / count)) / 2), -1);
    } else {
      for (const int colour : {0, 1}) add(over_relaxation, colour);
    }
  }
  return steps;
}

}  // namespace

template <int D>
Multigrid<D>::Multigrid(const Vector& like, const PoissonOptions& options) {
  const FieldState& finest = *Internals::of(like);
  sweeps_ = plan_sweeps(finest.mesh()->domain(), options);
  grids_.push_back({extent_of(finest), Vector(like, "the solver's spare")});
  if (finest.mesh()->domain().layers) {
    while (grids_.back().extent.cells[0] > 1 || grids_.back().extent.cells[1] > 1) add_coarser_mesh();
    return;
  }
  starts_dense_ = finest.mesh()->layout().levels_in_use().size() == 1 && fits_dense_arrays(grids_.back().extent);
  const auto next_extent = [&] { return starts_dense_ ? grids_.back().extent : halved(grids_.back().extent, D); };
  const auto last = [&]() -> const FieldState& { return *Internals::of(grids_.back().spare); };
  while (stays_adaptive(*last().mesh()) || !fits_dense_arrays(next_extent())) add_coarser_mesh();
  const int level = last().mesh()->layout().levels_in_use().front();
  dense_.emplace(last(), starts_dense_ ? level : level - 1, next_extent(), sweeps_);
}

template <int D>
void Multigrid<D>::add_coarser_mesh() {
  FieldState& finer = *Internals::of(grids_.back().spare);
  const auto [state, extent, shift, least_halved_level] = coarsen(*finer.mesh(), grids_.back().extent);
  Mesh<D> mesh = Internals::mesh_of<D>(state);
  Vector p(mesh, "the solver's correction", {.transfer = Transfer::linear});
  make_boundaries_homogeneous(*Internals::of(p), finer);
  MeshCopy down(finer, *Internals::of(p), shift);
  MeshCopy up(*Internals::of(p), finer, -shift);
  grids_.push_back({extent, Vector(p, "the solver's spare")});
  coarse_.push_back({std::move(mesh), shift, least_halved_level, Vector(p, "the solver's coarse residual"),
                     std::move(p), std::move(down), std::move(up)});
}

/// A coarse face has the mean of the fine ones that it covers.
template <int D>
void Multigrid<D>::set_coefficients(const Coefficients& beta) {
  grids_.front().beta = beta;
  for (std::size_t depth = 0; depth < coarse_.size(); ++depth) {
    const Coefficients& finer = grids_[depth].beta;
    Grid& grid = grids_[depth + 1];
    Coarse& coarse = coarse_[depth];
    grid.beta.clear();
    if (finer.empty() && !is_uneven(grid.extent)) continue;
    coarse.beta.reserve(D);
    for (int axis = 0; axis < D; ++axis) {
      if (axis == std::ssize(coarse.beta))
        coarse.beta.emplace_back(coarse.mesh, "the solver's beta",
                                 FieldOptions{.centring = face(axis), .transfer = Transfer::constant});
      Vector& faces = coarse.beta[axis];
      grid.beta.push_back(&faces);
      if (finer.empty())
        vectors::assign<D>(faces, 1);
      else
        MeshCopy(*Internals::of(*finer[axis]), *Internals::of(faces), coarse.shift)
            .run(*Internals::of(*finer[axis]), *Internals::of(faces));
      if (!is_uneven(grid.extent)) continue;
      Vector trimmed(faces, faces.name());
      stencils::trim<D>(faces, trimmed, axis, grid.extent);
      swap(faces, trimmed);
    }
  }
  if (!dense_) {
    for (Grid& grid : grids_) grid.factorise();
    return;
  }
  std::vector<FieldState*> last;
  for (const Vector* faces : grids_.back().beta) last.push_back(&*Internals::of(*faces));
  dense_->set_coefficients(last);
}

template <int D>
std::optional<std::array<double, 3>> Multigrid<D>::Grid::uniform_couplings() const {
  const MeshState& mesh = *Internals::of(spare)->mesh();
  const std::vector<int>& levels = mesh.layout().levels_in_use();
  if (!beta.empty() || levels.size() > 1) return std::nullopt;
  std::array<double, 3> couplings{};
  for (int axis = 0; axis < D; ++axis) {
    const double spacing = mesh.domain().spacing(axis, levels.front());
    couplings[axis] = 1 / (spacing * spacing);
  }
  return couplings;
}

template <int D>
void Multigrid<D>::Grid::relax(const Vector& p, const Vector& f, Vector& out, const stencils::Step& step) const {
  if (const auto couplings = uniform_couplings(); couplings && step.resting_colour < 0) {
    stencils::Step plain = step;
    plain.plain +=
        std::exchange(plain.relaxation, 0) / (2 * std::accumulate(couplings->begin(), couplings->end(), 0.0));
    return stencils::relax_uniform<D>(p, f, out, plain, *couplings);
  }
  if (beta.empty())
    stencils::relax<D>(p, f, out, step, extent);
  else if (is_uneven(extent))
    stencils::relax_uneven<D>(p, f, *beta[0], *beta[1], *beta[D - 1], out, step, extent);
  else
    stencils::relax_weighted<D>(p, f, *beta[0], *beta[1], *beta[D - 1], out, step, extent);
}

template <int D>
void Multigrid<D>::Grid::factorise() {
  if constexpr (D == 3) {
    const Mesh<3> mesh = Internals::mesh_of<3>(Internals::of(spare)->mesh());
    if (!columns) columns = {{mesh, "the solver's factors"}, {mesh, "the solver's columns"}};
    stencils::factorise(0, *beta[0], *beta[1], *beta[2], columns->factors, extent);
  }
}

/// If the step keeps nothing of p, that counts as zero.
template <int D>
void Multigrid<D>::Grid::sweep_columns(const Vector& f, Vector& p, const stencils::Step& step) {
  if constexpr (D == 3) {
    if (step.keep != 0) relax(p, f, spare, {});
    stencils::eliminate(0, step.keep != 0 ? spare : f, columns->factors, columns->eliminated);
    stencils::substitute(0, columns->eliminated, columns->factors, p, step);
  }
}

template <int D>
void Multigrid<D>::Grid::correct(Vector& p, int least_halved_level) const {
  if (beta.empty()) return stencils::correct<D>(p, spare, least_halved_level);
  stencils::Gaps gaps{};
  for (int axis = 0; axis < D; ++axis) {
    const bool has_gap = extent.unused[axis] > 0;
    gaps[axis] = {has_gap && extent.periodic[axis] ? 0 : -1, has_gap ? extent.cells[axis] - 1 : -1};
  }
  stencils::correct_weighted<D>(p, spare, *beta[0], *beta[1], *beta[D - 1], least_halved_level, gaps, columns ? 2 : D);
}

/// The two calls of a cycle swap an even number of times. Each field thus keeps its memory from cycle to cycle, and a
/// GPU sees the same launches again.
template <int D>
void Multigrid<D>::smooth(Grid& grid, const Vector& f, Vector& p, bool from_zero) const {
  std::span<const stencils::Step> sweeps = sweeps_;
  // With one diagonal for all cells, the first sweep only scales f, so the second can start from that.
  if (const auto couplings = grid.uniform_couplings();
      from_zero && couplings && sweeps.size() > 1 && sweeps[0].resting_colour < 0) {
    const double first = sweeps[0].relaxation;
    const double second = sweeps[1].relaxation;
    const double diagonal = 2 * std::accumulate(couplings->begin(), couplings->end(), 0.0);
    grid.relax(f, f, p, {.plain = 0, .relaxation = first, .source = 1 + (second / first), .image = -second / diagonal});
    sweeps = sweeps.subspan(2);
    from_zero = false;
  }
  for (stencils::Step step : sweeps) {
    if (from_zero) step.keep = step.image = 0;
    if (grid.columns) {
      grid.sweep_columns(f, p, step);
    } else {
      grid.relax(from_zero ? f : p, f, grid.spare, step);
      swap(p, grid.spare);
    }
    from_zero = false;
  }
}

template <int D>
void Multigrid<D>::cycle(std::size_t depth, const Vector& f, Vector& p) {
  if (starts_dense_) return dense_->solve(*Internals::of(f), *Internals::of(p));
  Grid& grid = grids_[depth];
  if (!dense_ && depth == coarse_.size()) return grid.sweep_columns(f, p, {.relaxation = -1});
  smooth(grid, f, p, true);
  grid.relax(p, f, grid.spare, {});
  FieldState& spare = *Internals::of(grid.spare);
  if (depth == coarse_.size()) {
    dense_->solve(spare, spare);
    grid.correct(p, spare.mesh()->layout().levels_in_use().front());
  } else {
    Coarse& coarse = coarse_[depth];
    coarse.down.run(spare, *Internals::of(coarse.f));
    cycle(depth + 1, coarse.f, coarse.p);
    coarse.up.run(*Internals::of(coarse.p), spare);
    grid.correct(p, coarse.least_halved_level);
  }
  smooth(grid, f, p, false);
}

template <int D>
void Multigrid<D>::cycle(const Vector& f, Vector& p) {
  chain([&] { cycle(0, f, p); });
}

template class Multigrid<2>;
template class Multigrid<3>;

}  // namespace amr::detail
