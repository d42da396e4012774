#include <cmath>
#include <optional>
#include <vector>

#include <amr/poisson.hpp>

#include "fail.hpp"
#include "passages.amr.hpp"
#include "solver/float_fields.hpp"
#include "solver/iteration.hpp"
#include "solver/leaf_equations.hpp"
#include "solver/multigrid.hpp"
#include "solver/sharp_cells.hpp"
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
    refuse_in_subcycle("Poisson::solve");
    prepare(p, f, beta);
    const auto scale = iteration_.measure(p, residual_for(f));
    if (iteration_.is_normal(p, scale)) return iterate(p, f, f.name(), scale);
    return iteration_.solve_normalised(p, f, residual_for(f), apply(), 0, [&](Vector& y, const Vector& c) {
      return iterate(y, c, f.name(), iteration_.measure(y, residual_for(c)));
    });
  }

  Convergence solve(Field<float, D>& p, const Field<float, D>& f, const std::vector<const Field<float, D>*>& beta) {
    refuse_in_subcycle("Poisson::solve");
    return floats_.solve(p, f, beta,
                         [this](Vector& x, const Vector& b, const Coefficients& faces) { return solve(x, b, faces); });
  }

 private:
  using Operator = Iteration<D>::Operator;
  static constexpr int most_sweeps = 32;

  Operator residual_for(const Vector& f, double mean = 0) {
    return [this, &f, mean](const Vector& x, Vector& out) { multigrid_->relax(x, f, out, {.offset = -mean}); };
  }
  Operator apply() {
    return [this](const Vector& x, Vector& out) { multigrid_->relax(x, x, out, {.source = 0, .image = 1}); };
  }

  Convergence iterate(Vector& p, const Vector& f, const std::string& name_of_f, const Iteration<D>::Scale& scale) {
    const double mean = is_singular_ ? scale.integral / fluid_volume_ : 0;
    // Every solve starts with the geometric grids, so that its result does not depend on the solves before it.
    bool is_algebraic = false;
    typename Iteration<D>::Problem problem{
        .residual = residual_for(f, mean),
        .apply = apply(),
        .precondition =
            [&](const Vector& in, Vector& out) {
              is_algebraic ? leaves_->solve(*Internals::of(in), *Internals::of(out)) : multigrid_->cycle(in, out);
            },
        .scale = scale.size,
        .remainder = options_.remove_mean ? 0 : std::abs(mean) * std::sqrt(fluid_volume_ / iteration_.volume()),
        .trusts_preconditioner = true,
        .advice = multigrid_->coefficients().empty()
                      ? "Allow more iterations or sweeps"
                      : "Allow more iterations or sweeps. If solids enclose a pocket, there is a solution "
                        "only if the right-hand side adds up to zero there"};
    if (problem.remainder > iteration_.target(scale.size) / 2)
      fail("Poisson: there is no solution for field '", name_of_f,
           "'. With no Dirichlet boundary, its integral must equal ", "the flux through the boundaries, but is off by ",
           std::setprecision(3), scale.integral / iteration_.factor(), ", a mean of ", mean / iteration_.factor(),
           ". If that is an error of rounding or of the scheme, set remove_mean or absolute_tolerance");
    if (has_contrast_ && LeafEquations::can_hold(*Internals::of(p)->mesh()))
      problem.strengthen = [&] {
        if (!leaves_) leaves_.emplace(*Internals::of(p), states_of(multigrid_->coefficients()));
        is_algebraic = true;
      };
    if constexpr (D == 3)
      if (Internals::of(p)->mesh()->domain().layers)
        problem.rounding = [&](const Vector& x) {
          return std::sqrt(stencils::rounding_in_columns(x, *multigrid_->coefficients()[2]) / iteration_.volume());
        };
    if (is_singular_)
      problem.recentre = [&](Vector& x) {
        Vector& work = iteration_.spare(0);
        vectors::combine<D>(work, x, x, 1, 0, -fluid_integral(x, 1, 0) / fluid_volume_);
        swap(x, work);
      };
    return iteration_.run(p, problem);
  }

  static std::vector<FieldState*> states_of(const Coefficients& beta) {
    std::vector<FieldState*> states;
    for (const Vector* field : beta) states.push_back(&*Internals::of(*field));
    return states;
  }

  void check_fields(const FieldState& p, const Coefficients& beta) const {
    if (p.options().transfer == Transfer::limited || p.scheme().couples_components())
      fail("Poisson: ", p.label(), " needs a built-in transfer other than 'limited', so that the equations are linear");
    for (int axis = 0; axis < std::ssize(beta); ++axis) {
      const FieldState& field = *Internals::of(*beta[axis]);
      if (&field == &p) fail("Poisson: ", p.label(), " is both the solution and beta");
      if (field.mesh() != p.mesh())
        fail("Poisson: fields '", p.name(), "' and '", field.name(), "' are on different meshes");
      if (field.region()) fail("Poisson: ", field.label(), " must have the whole mesh, not a region");
      if (field.scheme().nodal != (beta.size() == 1 ? 0 : 1U << axis))
        fail("Poisson: as beta, ", field.label(), " must be a field of ",
             beta.size() == 1 ? "cells" : text("amr::face(", axis, ')'));
    }
  }

  void prepare(Vector& p, const Vector& f, const Coefficients& beta) {
    FieldState& unknown = *Internals::of(p);
    check_fields(unknown, beta);
    if (iteration_.prepare(p, f)) {
      multigrid_.reset();
      faces_.clear();
    }
    std::vector<std::int64_t> shape{unknown.mesh()->layouts_made()};
    for (const BoundaryCondition& boundary : unknown.boundaries()) shape.push_back(boundary.dirichlet ? 1 : 0);
    if (!multigrid_ || shape != shape_) {
      multigrid_.emplace(iteration_.spare(0), options_);
      shape_ = shape;
      versions_.reset();
    }
    std::vector<std::int64_t> versions;
    for (const Vector* field : beta)
      versions.insert(versions.end(), {Internals::of(*field)->number(), Internals::of(*field)->version()});
    if (versions == versions_ && beta.size() == D) multigrid_->refer_to(beta);
    if (versions != versions_) {
      versions_.reset();
      take_coefficients(unknown, beta);
      versions_ = versions;
    }
    if (unknown.scheme().sharp == sharp_) return;
    unknown.set_sharp_cells(sharp_);
    iteration_.prepare(p, f);
    unknown.mesh()->forget_unused_sharp_cells();
  }

  void take_coefficients(const FieldState& unknown, Coefficients beta) {
    double lowest = HUGE_VAL;
    double greatest = 0;
    for (const Vector* field : beta) {
      const auto [least, minus_most] = stencils::extremes<D>(*field);
      if (!(least >= 0))
        fail("Poisson: beta must be finite and not negative, but field '", field->name(), "' holds ",
             std::isnan(least) ? "a NaN or an infinity" : text(least));
      lowest = std::min(lowest, least);
      greatest = std::max(greatest, -minus_most);
    }
    const std::string name = beta.empty() ? "" : beta[0]->name();
    if (beta.size() == 1 || (beta.empty() && unknown.mesh()->domain().layers)) beta = faces_from(unknown, beta);
    multigrid_->set_coefficients(beta);
    leaves_.reset();
    has_contrast_ = greatest > 2 * lowest;
    SharpCells sharp = greatest > sharp_contrast * lowest ? find_sharp_cells(states_of(beta)) : SharpCells();
    if (sharp.empty())
      sharp_.reset();
    else if (!sharp_ || *sharp_ != sharp)
      sharp_ = std::make_shared<const SharpCells>(std::move(sharp));

    Vector& ones = iteration_.spare(1);
    vectors::assign<D>(ones, 1);
    fluid_volume_ = fluid_integral(ones, 1, 0);
    if (fluid_volume_ == 0 && !beta.empty())
      fail("Poisson: beta, from field '", name, "', is 0 on every face, so all cells are solid. Was it filled?");
    // Solids may cover every Dirichlet boundary. Otherwise a constant has a flux through it.
    const bool has_dirichlet = std::ranges::any_of(unknown.boundaries(), &BoundaryCondition::dirichlet);
    is_singular_ = !has_dirichlet || fluid_integral(ones, 0, 1) == 0;
  }

  /// From a field of cells, or else ones.
  Coefficients faces_from(const FieldState& unknown, const Coefficients& cells) {
    const Mesh<D> mesh = Internals::mesh_of<D>(unknown.mesh());
    faces_.reserve(D);
    Coefficients faces;
    for (int axis = 0; axis < D; ++axis) {
      if (axis == std::ssize(faces_))
        faces_.emplace_back(mesh, "the solver's beta",
                            FieldOptions{.centring = face(axis), .transfer = Transfer::constant});
      cells.empty() ? vectors::assign<D>(faces_[axis], 1) : stencils::harmonic_mean<D>(*cells[0], faces_[axis], axis);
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
  FloatFields<D> floats_;
  Iteration<D> iteration_;
  std::vector<Vector> faces_;  ///< for a beta of cells, or for layers
  std::optional<Multigrid<D>> multigrid_;
  // What the grids and their coefficients were made for.
  std::vector<std::int64_t> shape_;
  std::optional<std::vector<std::int64_t>> versions_;
  std::shared_ptr<const SharpCells> sharp_;
  std::optional<LeafEquations> leaves_;  ///< made when they are first needed
  bool has_contrast_ = false;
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

template class Poisson<float, 2>;
template class Poisson<float, 3>;
template class Poisson<double, 2>;
template class Poisson<double, 3>;

}  // namespace amr
