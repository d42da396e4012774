#include <cmath>
#include <optional>
#include <vector>

#include <amr/poisson.hpp>

#include "fail.hpp"
#include "solver/iteration.hpp"
#include "solver/multigrid.hpp"
#include "vectors.amr.hpp"

namespace amr {
namespace detail {

template <int D>
class PoissonSolver {
 public:
  using Vector = Field<double, D>;
  using Coefficients = Multigrid<D>::Coefficients;

  explicit PoissonSolver(const PoissonOptions& options)
      : options_(options),
        iteration_("Poisson",
                   {options.tolerance, options.absolute_tolerance, options.max_iterations, options.directions}) {
    if (options.smoother > Smoother::red_black) fail("Poisson: its smoother is not one of amr::Smoother");
    if (const int sweeps = options.sweeps.value_or(1); sweeps < 1 || sweeps > most_sweeps)
      fail("Poisson: sweeps is ", sweeps, ", but must be from 1 to ", most_sweeps);
  }

  /// `beta` is empty, a field of cells, or one for the faces of each axis.
  Convergence solve(Vector& p, const Vector& f, const Coefficients& beta) {
    prepare(p, f, beta);
    double mean = 0;
    typename Iteration<D>::Problem problem{
        .residual = [&](const Vector& x, Vector& out) { multigrid_->relax(x, f, out, {.offset = -mean}); },
        .apply = [&](const Vector& x, Vector& out) { multigrid_->relax(x, x, out, {.source = 0, .image = 1}); },
        .precondition = [&](const Vector& in, Vector& out) { multigrid_->cycle(in, out); },
        .scale = 0,
        .trusts_preconditioner = true,
        .advice = beta.empty() ? "Allow more iterations or sweeps"
                               : "Allow more iterations or sweeps. If solids enclose a pocket, there is a solution "
                                 "only if the right-hand side adds up to zero there"};
    const auto [scale, integral] = iteration_.measure(p, problem.residual);
    problem.scale = scale;
    if (!is_singular_ || fluid_volume_ == 0) return iteration_.run(p, problem);

    mean = integral / fluid_volume_;
    problem.remainder = options_.remove_mean ? 0 : std::abs(mean) * std::sqrt(fluid_volume_ / iteration_.volume());
    if (problem.remainder > iteration_.target(scale) / 2)
      fail("Poisson: there is no solution for field '", f.name(), "'. With no Dirichlet wall, its integral must equal ",
           "the flux through the walls, but is off by ", std::setprecision(3), integral, ", a mean of ", mean,
           ". If that is an error of rounding or of the scheme, set remove_mean or absolute_tolerance");
    const Convergence convergence = iteration_.run(p, problem);
    Vector& work = iteration_.spare(0);
    vectors::combine<D>(work, p, p, 1, 0, -fluid_integral(p, 1, 0) / fluid_volume_);
    swap(p, work);
    return convergence;
  }

 private:
  static constexpr int most_sweeps = 32;

  void check_fields(const FieldState& p, const Coefficients& beta) const {
    if (p.options().transfer == Transfer::limited || p.scheme().couples_components())
      fail("Poisson: ", p.label(), " needs a built-in transfer other than 'limited', so that the equations are linear");
    for (int axis = 0; axis < std::ssize(beta); ++axis) {
      const FieldState& field = *Internals::of(*beta[axis]);
      if (&field == &p) fail("Poisson: ", p.label(), " is both the solution and beta");
      if (field.mesh() != p.mesh())
        fail("Poisson: fields '", p.name(), "' and '", field.name(), "' are on different meshes");
      if (field.region()) fail("Poisson: ", field.label(), " must have the whole mesh, not a region");
      if (field.scheme().sampled != (beta.size() == 1 ? 0 : 1U << axis))
        fail("Poisson: as beta, ", field.label(), " must be a field of ",
             beta.size() == 1 ? "cells" : text("amr::face(", axis, ')'));
    }
  }

  void prepare(const Vector& p, const Vector& f, const Coefficients& beta) {
    const FieldState& unknown = *Internals::of(p);
    check_fields(unknown, beta);
    if (iteration_.prepare(p, f)) {
      multigrid_.reset();
      faces_.clear();
    }
    std::vector<std::int64_t> shape{unknown.mesh()->layouts_made()};
    for (const Wall& wall : unknown.walls()) shape.push_back(wall.dirichlet ? 1 : 0);
    if (!multigrid_ || shape != shape_) {
      multigrid_.emplace(iteration_.spare(0), options_);
      shape_ = shape;
      versions_.reset();
    }
    std::vector<std::int64_t> versions;
    for (const Vector* field : beta)
      versions.insert(versions.end(), {Internals::of(*field)->number(), Internals::of(*field)->version()});
    if (versions == versions_ && beta.size() == D) multigrid_->refer_to(beta);
    if (versions == versions_) return;
    versions_.reset();
    take_coefficients(unknown, beta);
    versions_ = versions;
  }

  void take_coefficients(const FieldState& unknown, Coefficients beta) {
    for (int axis = 0; axis < std::ssize(beta); ++axis)
      if (const double least = stencils::least<D>(*beta[axis], axis, beta.size() > 1); !(least >= 0))
        fail("Poisson: beta must be finite and not negative, but field '", beta[axis]->name(), "' holds ",
             std::isnan(least) ? "a NaN or an infinity" : text(least));
    if (beta.size() == 1) beta = faces_between(*beta[0]);
    multigrid_->set_coefficients(beta);

    Vector& ones = iteration_.spare(1);
    vectors::assign<D>(ones, 1);
    fluid_volume_ = fluid_integral(ones, 1, 0);
    // Solids may cover every Dirichlet wall. Otherwise a constant has a flux through it.
    const bool has_dirichlet = std::ranges::any_of(unknown.walls(), &Wall::dirichlet);
    is_singular_ = !has_dirichlet || fluid_integral(ones, 0, 1) == 0;
  }

  Coefficients faces_between(const Vector& cells) {
    const Mesh<D> mesh = Internals::mesh_of<D>(Internals::of(cells)->mesh());
    faces_.reserve(D);
    Coefficients faces;
    for (int axis = 0; axis < D; ++axis) {
      if (axis == std::ssize(faces_))
        faces_.emplace_back(mesh, "the solver's beta",
                            FieldOptions{.centring = face(axis), .transfer = Transfer::constant});
      stencils::harmonic_mean<D>(cells, faces_[axis], axis);
      faces.push_back(&faces_[axis]);
    }
    return faces;
  }

  /// Of own x + image A x, over the cells that are not solid.
  double fluid_integral(const Vector& x, double own, double image) {
    Vector& work = iteration_.spare(0);
    multigrid_->relax(x, x, work, {.source = own, .image = image});
    return vectors::products<D>(work, work)[2];
  }

  PoissonOptions options_;
  Iteration<D> iteration_;
  std::vector<Vector> faces_;  ///< for a beta of cells
  std::optional<Multigrid<D>> multigrid_;
  // What the grids and their coefficients were made for.
  std::vector<std::int64_t> shape_;
  std::optional<std::vector<std::int64_t>> versions_;
  double fluid_volume_ = 0;
  bool is_singular_ = false;
};

namespace {

template <int D>
PoissonSolver<D>& held(const std::unique_ptr<PoissonSolver<D>>& solver) {
  if (!solver) fail("a solver was used after it was moved from");
  return *solver;
}

}  // namespace
}  // namespace detail

template <class T, int D>
Poisson<T, D>::Poisson(const PoissonOptions& options) : solver_(std::make_unique<detail::PoissonSolver<D>>(options)) {}
template <class T, int D>
Poisson<T, D>::Poisson(Poisson&&) noexcept = default;
template <class T, int D>
Poisson<T, D>& Poisson<T, D>::operator=(Poisson&&) noexcept = default;
template <class T, int D>
Poisson<T, D>::~Poisson() = default;

template <class T, int D>
Convergence Poisson<T, D>::solve(Field<T, D>& p, const Field<T, D>& f) {
  return detail::held(solver_).solve(p, f, {});
}

template <class T, int D>
Convergence Poisson<T, D>::solve(Field<T, D>& p, const Field<T, D>& f, const Field<T, D>& beta) {
  return detail::held(solver_).solve(p, f, {&beta});
}

template <class T, int D>
Convergence Poisson<T, D>::solve(Field<T, D>& p, const Field<T, D>& f, const Faces& beta) {
  std::vector<const Field<T, D>*> faces;
  faces.reserve(D);
  for (const Field<T, D>& field : beta) faces.push_back(&field);
  return detail::held(solver_).solve(p, f, faces);
}

template class Poisson<double, 2>;
template class Poisson<double, 3>;

}  // namespace amr
