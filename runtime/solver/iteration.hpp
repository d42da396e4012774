// Orthomin(m), for the user's operators and for the Poisson solver.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include <amr/orthomin.hpp>

namespace amr::detail {

/// Gives `work` the kinds of boundary that `like` has, with values of zero, and on its mesh its sharp cells.
void make_boundaries_homogeneous(FieldState& work, const FieldState& like);

/// Subnormals count, and a NaN gives NaN.
template <int D>
double largest_magnitude(const Field<double, D>& x);

template <int D>
class Iteration {
 public:
  using Vector = Field<double, D>;
  using Operator = Orthomin<double, D>::Operator;

  /// `who` heads the messages.
  Iteration(std::string who, const OrthominOptions& options);

  /// The residual of a solution of zeros.
  struct Scale {
    double size;      ///< its root mean square
    double integral;  ///< over the volume
  };
  /// Checks the fields, and makes work fields for them unless the last ones suit. Returns whether it made them.
  bool prepare(const Vector& x, const Vector& b);
  /// `residual` writes b - A x. Its first argument has the boundaries of x.
  Scale measure(Vector& x, const Operator& residual);
  [[nodiscard]] double target(double scale) const;

  /// Whether `run` can take the equations as they are: no boundary of x brings an offset, and no square leaves the
  /// range.
  [[nodiscard]] bool is_normal(const Vector& x, const Scale& scale) const;
  /// Has `solve(y, c)` solve A y = c with boundaries of zero, where y is x less a constant, and times a power of two.
  /// The constant leaves the least residual, and the power brings that near 1. No residual below `least_target` is
  /// asked for. Requires that `measure` has just been called.
  Convergence solve_normalised(Vector& x, const Vector& b, const Operator& residual, const Operator& apply,
                               double least_target, const std::function<Convergence(Vector&, const Vector&)>& solve);
  /// That power of two, and 1 outside that call.
  [[nodiscard]] double factor() const { return factor_; }

  struct Problem {
    Operator residual;
    Operator apply;
    Operator precondition;
    double scale;
    double remainder = 0;  ///< the size of a part of the residual that `residual` leaves out
    /// Whether the preconditioner converges by itself. It then takes a step alone where Orthomin has stalled.
    bool trusts_preconditioner = false;
    /// If set, it is called once, when too many iterations seem to be needed.
    std::function<void()> strengthen{};
    /// If set, it takes from x what the operator does not see, whose rounding would hide the residual.
    std::function<void(Vector&)> recentre{};
    /// If set, it gives the size of the residual that the rounding of x alone leaves. No smaller one is then asked for,
    /// once the recurrence has met the target.
    std::function<double(const Vector&)> rounding{};
    const char* advice = "";  ///< ends the message if it does not converge
  };
  Convergence run(Vector& x, const Problem& problem);

  /// Both are free between the calls above, and have the boundaries of x with values of zero.
  Vector& spare(int number) { return number == 0 ? *residual_ : direction(0).image; }
  [[nodiscard]] double volume() const { return volume_; }

 private:
  struct Direction {
    Vector step;
    Vector image;  ///< of the step, under the operator
  };
  Direction& direction(std::size_t number);
  /// Returns the new residual's size by the recurrence, or nothing if there is no new direction.
  std::optional<double> improve(Vector& x, const Problem& problem, int number);
  /// Makes the image of `next` orthogonal to that of `old`, by a reduction of its own.
  void orthogonalise(Direction& next, const Direction& old);
  void take_plain_step(Vector& x, const Problem& problem);
  [[nodiscard]] double size_of(double square) const;
  /// Of the true residual, which it leaves in `residual_`.
  double size_of_residual(Vector& x, const Problem& problem, bool is_first_guess);
  void take_residual_of_constant(Vector& x, double constant, const Operator& residual);
  /// It leaves its residual in `residual_`.
  double fit_constant(Vector& x, const Operator& residual, const Operator& apply);

  std::string who_;
  OrthominOptions options_;
  double volume_ = 1;
  double factor_ = 1;
  double least_target_ = 0;
  std::optional<Vector> residual_;
  std::optional<Direction> normalised_;  ///< the solution and the right-hand side
  std::deque<Direction> directions_;     ///< a ring
};

extern template class Iteration<2>;
extern template class Iteration<3>;

}  // namespace amr::detail
