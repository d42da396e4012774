#include "solver/iteration.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "fail.hpp"
#include "field/field_state.hpp"
#include "vectors.amr.hpp"

namespace amr::detail {
namespace {

constexpr int most_directions = 1000;
/// A difference that is a smaller share than this of what it came from has lost too many digits, and is measured anew.
constexpr double least_derived_share = 1e-6;

/// A first guess whose residual is more than this times that of zeros is dropped.
constexpr double worst_guess = 100;

/// Whether the pace of the last few iterations would take too many in all.
bool is_too_slow(const std::vector<double>& sizes, int iterations, double goal) {
  constexpr std::size_t last_few = 4;
  constexpr int too_many = 30;
  if (sizes.size() <= last_few) return false;
  const double pace = std::pow(sizes.back() / sizes[sizes.size() - 1 - last_few], 1.0 / last_few);
  return sizes.back() * std::pow(pace, too_many - iterations) > goal;
}

/// How much of `old` to add to a vector, to make it orthogonal to `old`.
double share_of(double overlap, double old_square) { return old_square > 0 ? -overlap / old_square : 0; }

/// The products of an image q with itself and with the residual, once it is orthogonal to two earlier images.
struct Turn {
  std::array<double, 2> shares;
  double square;
  double overlap;
};

/// Modified Gram-Schmidt on the products of r, q and the `earlier` images u and v. It assumes no orthogonality among
/// them, or each iteration would magnify the rounding errors of the last.
Turn turn_from(const std::array<double, 10>& gram, int earlier) {
  const auto [rr, qr, qq, ur, uq, uu, vr, vq, vu, vv] = gram;
  const double of_u = earlier > 0 ? share_of(uq, uu) : 0;
  const double along_v = vq + (of_u * vu);
  const double of_v = earlier > 1 ? share_of(along_v, vv) : 0;
  return {{of_u, of_v}, qq + (of_u * uq) + (of_v * along_v), qr + (of_u * ur) + (of_v * vr)};
}

/// Kernels flush what is under 2^-1022 to zero, which would cost values below this their digits.
constexpr double least_magnitude = 0x1p-1000;

bool has_offset(const BoundaryCondition& boundary) {
  return boundary.dirichlet && (boundary.varies || boundary.value != 0);
}

/// The power of two that brings it near 1.
double normalising_factor(double magnitude) { return std::ldexp(1, -std::clamp(std::ilogb(magnitude), -1000, 1000)); }

bool are_alike(const FieldState& a, const FieldState& b) {
  Scheme scheme = a.scheme();
  scheme.varying_boundaries = b.scheme().varying_boundaries;
  scheme.sharp = b.scheme().sharp;
  return a.mesh() == b.mesh() && scheme == b.scheme();
}

}  // namespace

void make_boundaries_homogeneous(FieldState& work, const FieldState& like) {
  for (int boundary = 0; boundary < boundary_count; ++boundary)
    work.set_boundary(boundary, {.dirichlet = like.boundaries()[boundary].dirichlet}, 0, 1);
  if (work.mesh() == like.mesh()) work.set_sharp_cells(like.scheme().sharp);
}

template <int D>
double largest_magnitude(const Field<double, D>& x) {
  return std::bit_cast<double>(vectors::largest_bits<D>(x));
}
template double largest_magnitude(const Field<double, 2>&);
template double largest_magnitude(const Field<double, 3>&);

template <int D>
Iteration<D>::Iteration(std::string who, const OrthominOptions& options) : who_(std::move(who)), options_(options) {
  const double both = options.tolerance + options.absolute_tolerance;
  if (options.tolerance < 0 || options.absolute_tolerance < 0 || both == 0 || !std::isfinite(both))
    fail(who_, ": tolerance is ", options.tolerance, " and absolute_tolerance ", options.absolute_tolerance,
         ", but one must be positive, and both finite and not negative");
  if (options.max_iterations < 1)
    fail(who_, ": max_iterations is ", options.max_iterations, ", but must be at least 1");
  if (options.directions < 0 || options.directions > most_directions)
    fail(who_, ": directions is ", options.directions, ", but must be from 0 to ", most_directions);
}

template <int D>
bool Iteration<D>::prepare(const Vector& x, const Vector& b) {
  const FieldState& unknown = *Internals::of(x);
  const FieldState& given = *Internals::of(b);
  if (&unknown == &given) fail(who_, ": ", unknown.label(), " is both the solution and the right-hand side");
  if (unknown.mesh() != given.mesh())
    fail(who_, ": fields '", unknown.name(), "' and '", given.name(), "' are on different meshes");
  for (const FieldState* field : {&unknown, &given}) {
    if (field->scheme().nodal != 0) fail(who_, ": ", field->label(), " must be a field of cells");
    if (field->region()) fail(who_, ": ", field->label(), " must have the whole mesh, not a region");
  }

  const Domain& domain = unknown.mesh()->domain();
  volume_ = 1;
  for (int axis = 0; axis < D; ++axis) volume_ *= domain.upper[axis] - domain.lower[axis];
  const bool renews = !residual_ || !are_alike(*Internals::of(*residual_), unknown);
  if (renews) {
    directions_.clear();
    normalised_.reset();
    residual_.reset();
    residual_.emplace(x, "the solver's residual");
  }
  make_boundaries_homogeneous(*Internals::of(*residual_), unknown);
  for (Direction& each : directions_)
    for (Vector* field : {&each.step, &each.image}) make_boundaries_homogeneous(*Internals::of(*field), unknown);
  return renews;
}

template <int D>
Iteration<D>::Direction& Iteration<D>::direction(std::size_t number) {
  number %= options_.directions + 1;
  if (number == directions_.size()) {
    directions_.push_back({Vector(*residual_, "the solver's step"), Vector(*residual_, "the solver's image")});
    for (Vector* field : {&directions_.back().step, &directions_.back().image})
      make_boundaries_homogeneous(*Internals::of(*field), *Internals::of(*residual_));
  }
  return directions_[number];
}

template <int D>
double Iteration<D>::size_of(double square) const {
  return std::sqrt(square / volume_);
}

template <int D>
double Iteration<D>::target(double scale) const {
  return std::max(options_.tolerance * scale, factor_ * std::max(options_.absolute_tolerance, least_target_));
}

template <int D>
void Iteration<D>::take_residual_of_constant(Vector& x, double constant, const Operator& residual) {
  Vector& kept = direction(0).step;
  vectors::assign<D>(kept, constant);
  swap(x, kept);
  try {
    residual(x, *residual_);
  } catch (...) {
    swap(x, kept);
    throw;
  }
  swap(x, kept);
}

template <int D>
Iteration<D>::Scale Iteration<D>::measure(Vector& x, const Operator& residual) {
  take_residual_of_constant(x, 0, residual);
  const auto [same, square, integral] = vectors::products<D>(*residual_, *residual_);
  return {size_of(square), integral};
}

template <int D>
bool Iteration<D>::is_normal(const Vector& x, const Scale& scale) const {
  return scale.size > 1e-80 && scale.size < 1e80 && std::ranges::none_of(Internals::of(x)->boundaries(), has_offset);
}

/// By least squares. The second round takes up the rounding of the first, which a large offset makes large.
template <int D>
double Iteration<D>::fit_constant(Vector& x, const Operator& residual, const Operator& apply) {
  auto& [scaled, image] = *normalised_;
  vectors::assign<D>(scaled, 1);
  apply(scaled, spare(1));
  const double largest_image = largest_magnitude<D>(spare(1));
  if (!(largest_image > 0)) return 0;
  const double image_factor = normalising_factor(largest_image);
  vectors::combine<D>(image, spare(1), spare(1), image_factor, 0, 0);
  double constant = 0;
  for (int round = 0; round < 2; ++round) {
    const double factor = normalising_factor(largest_magnitude<D>(*residual_));
    vectors::combine<D>(scaled, *residual_, *residual_, factor, 0, 0);
    const auto [overlap, square, integral] = vectors::products<D>(scaled, image);
    constant += overlap / square * (image_factor / factor);
    take_residual_of_constant(x, constant, residual);
  }
  return constant;
}

template <int D>
Convergence Iteration<D>::solve_normalised(Vector& x, const Vector& b, const Operator& residual, const Operator& apply,
                                           double least_target,
                                           const std::function<Convergence(Vector&, const Vector&)>& solve) {
  const FieldState& unknown = *Internals::of(x);
  const auto largest_residual = [&] {
    const double largest = largest_magnitude<D>(*residual_);
    if (!std::isfinite(largest))
      fail(who_, ": the right-hand side, or a boundary of field '", x.name(), "', holds a NaN or is too large");
    return largest;
  };
  const auto refuse_range = [&](const char* what, const char* how) {
    fail(who_, ": ", what, " of field '", x.name(), "' is too ", how, " for kernels to compute with. Change the units");
  };
  double largest = largest_residual();
  if (largest < least_magnitude) {
    const auto is_tiny = [&](double value) { return value != 0 && std::abs(value) < least_magnitude; };
    if (options_.absolute_tolerance < least_magnitude &&
        (largest > 0 || is_tiny(largest_magnitude<D>(b)) ||
         std::ranges::any_of(unknown.boundaries(), is_tiny, &BoundaryCondition::value)))
      refuse_range("the right-hand side or a boundary", "small");
    vectors::assign<D>(x, 0);
    return {0, 0};
  }

  if (!normalised_ || normalised_->step.name() != x.name())
    normalised_.emplace(Direction{Vector(*residual_, x.name()), Vector(*residual_, "the solver's right-hand side")});
  auto& [y, c] = *normalised_;
  make_boundaries_homogeneous(*Internals::of(y), unknown);
  const double offset = std::ranges::any_of(unknown.boundaries(), has_offset) ? fit_constant(x, residual, apply) : 0;
  largest = largest_residual();
  if (largest == 0) {
    vectors::assign<D>(x, offset);
    return {0, 0};
  }
  if (!std::isfinite(largest_magnitude<D>(x)))
    fail(who_, ": the first guess in field '", x.name(), "' holds a NaN or is too large");

  const double factor = normalising_factor(largest);
  vectors::combine<D>(c, *residual_, *residual_, factor, 0, 0);
  vectors::combine<D>(y, x, x, factor, 0, -factor * offset);
  if (!std::isfinite(largest_magnitude<D>(y))) vectors::assign<D>(y, 0);
  const auto finish = [&] {
    factor_ = 1;
    least_target_ = 0;
    vectors::combine<D>(x, normalised_->step, normalised_->step, 1 / factor, 0, offset);
  };
  factor_ = factor;
  least_target_ = least_target;
  Convergence convergence{};
  try {
    convergence = solve(y, c);
  } catch (...) {
    finish();
    throw;
  }
  finish();
  const double magnitude = largest_magnitude<D>(x);
  if (!std::isfinite(magnitude)) refuse_range("the solution", "large");
  if (magnitude < least_magnitude / 1024 && convergence.iterations > 0) refuse_range("the solution", "small");
  return convergence;
}

template <int D>
void Iteration<D>::orthogonalise(Direction& next, const Direction& old) {
  const auto [overlap, square, integral] = vectors::products<D>(next.image, old.image);
  const double share = share_of(overlap, square);
  vectors::advance<D>(next.step, old.step, share, next.image, old.image, share);
}

/// One reduction serves the last two directions, the step's length and the new residual, so a GPU is awaited once.
template <int D>
std::optional<double> Iteration<D>::improve(Vector& x, const Problem& problem, int number) {
  Vector& residual = *residual_;
  Direction& next = direction(number);
  problem.precondition(residual, next.step);
  problem.apply(next.step, next.image);
  int earlier = std::min(number, options_.directions);
  for (; earlier > 2; --earlier) orthogonalise(next, direction(number - earlier));

  // Where there are fewer than two, another stands in with a share of zero.
  const Direction& older = direction(number - earlier);
  const Direction& newer = direction(number - std::min(earlier, 1));
  const std::array gram = vectors::gram<D>(residual, next.image, older.image, newer.image);
  const double residual_square = gram[0];
  const double image_square = gram[2];
  if (!std::isfinite(image_square)) fail(who_, ": the operator or the preconditioner gave a NaN or an infinity");
  Turn turn = turn_from(gram, earlier);
  if (turn.square < least_derived_share * image_square) {
    for (; earlier > 0; --earlier) orthogonalise(next, direction(number - earlier));
    const auto [overlap, square, integral] = vectors::products<D>(residual, next.image);
    turn = {{}, square, overlap};
  }
  if (turn.square == 0) return std::nullopt;

  const double length = turn.overlap / turn.square;
  if (earlier == 0)
    vectors::advance<D>(x, next.step, length, residual, next.image, -length);
  else
    vectors::turn_and_advance<D>(x, residual, next.step, next.image, older.step, older.image, newer.step, newer.image,
                                 turn.shares, length);
  const double left = residual_square - (length * turn.overlap);
  return size_of(left >= least_derived_share * residual_square ? left : vectors::products<D>(residual, residual)[1]);
}

template <int D>
void Iteration<D>::take_plain_step(Vector& x, const Problem& problem) {
  Direction& next = direction(0);
  problem.precondition(*residual_, next.step);
  vectors::advance<D>(x, next.step, 1, *residual_, next.step, 0);
}

template <int D>
double Iteration<D>::size_of_residual(Vector& x, const Problem& problem, bool is_first_guess) {
  problem.residual(x, *residual_);
  const double size = size_of(vectors::products<D>(*residual_, *residual_)[1]);
  if (!std::isfinite(size) && !(is_first_guess && std::isfinite(largest_magnitude<D>(x))))
    fail(who_, ": ", is_first_guess ? "the first guess" : "the solution", " in field '", x.name(),
         "' holds a NaN or is too large");
  if (!is_first_guess || size <= worst_guess * problem.scale || size <= target(problem.scale)) return size;
  vectors::assign<D>(x, 0);
  return size_of_residual(x, problem, false);
}

template <int D>
Convergence Iteration<D>::run(Vector& x, const Problem& problem) {
  if (!(problem.scale > 0 && std::isfinite(problem.scale)))
    fail(who_, ": the volume of a cell of field '", x.name(), "' is too small or too large for a double");
  const double goal = target(problem.scale);
  const auto whole = [&](double size) { return std::hypot(size, problem.remainder); };
  std::vector<double> sizes;  // after each iteration
  bool may_strengthen = problem.strengthen != nullptr;
  // The recurrence drifts from the true residual, so the iteration starts again from that until it is small too.
  int iterations = 0;
  for (double before = HUGE_VAL;;) {
    if (problem.recentre && iterations > 0) problem.recentre(x);
    const double size = whole(size_of_residual(x, problem, before == HUGE_VAL && iterations == 0));
    const bool has_met_goal = !sizes.empty() && sizes.back() <= goal;
    if (size <= goal || (has_met_goal && problem.rounding && size <= problem.rounding(x))) {
      if (problem.recentre && iterations == 0) problem.recentre(x);
      return {iterations, size / problem.scale};
    }
    const bool is_spent = iterations == options_.max_iterations;
    if (is_spent || size > 0.9 * before)
      fail(who_, ": field '", x.name(), "' did not converge: after ", iterations, " iterations its residual is ",
           std::setprecision(3), size / problem.scale, ", and the tolerance ", goal / problem.scale, ". ",
           is_spent || size > 1e-3 * problem.scale
               ? problem.advice
               : "It has stopped falling, so rounding may not allow that tolerance");
    before = size;
    double left = size;
    for (int number = 0; iterations < options_.max_iterations && left > goal; ++number) {
      ++iterations;
      const std::optional<double> next = improve(x, problem, number);
      if (!next) break;
      const bool has_stalled = whole(*next) > 0.95 * std::exchange(left, whole(*next));
      sizes.push_back(left);
      if (may_strengthen && left > goal && is_too_slow(sizes, iterations, goal)) {
        may_strengthen = false;
        problem.strengthen();
        before = HUGE_VAL;
        break;
      }
      if (has_stalled && problem.trusts_preconditioner && left > goal && iterations < options_.max_iterations) {
        ++iterations;
        take_plain_step(x, problem);
        before = HUGE_VAL;
        break;
      }
    }
  }
}

template class Iteration<2>;
template class Iteration<3>;

}  // namespace amr::detail
