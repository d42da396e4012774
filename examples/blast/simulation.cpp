#include "blast/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <amr/app.hpp>

#include "kernels.amr.hpp"

namespace blast {
namespace {

/// Of dt Σ(|v| + c) / h. A cell is the mean of its two face states, and each must outlast the step.
constexpr double courant_limit = 0.5;
constexpr double automatic_share = 0.9;
/// The limit is known only for the first stage, and only from the cells' means, so a step may still be too long.
constexpr int most_halvings = 20;

/// The normal momentum is odd about a reflecting wall, and all else is even.
template <int D>
void reflect_at_walls(amr::Field<State<D>, D>& q) {
  for (int axis = 0; axis < D; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
      q.set_boundary(axis, side, amr::dirichlet(0.0), 1 + axis);
}

}  // namespace

template <int D>
Simulation<D>::Simulation(const Settings& settings)
    : settings_(settings),
      mesh_(settings.grid.box<D>(1, settings.periodic)),
      q_(mesh_, "q", {.prolong = positive<D>}),
      predicted_(q_, "predicted"),
      next_(q_, "next"),
      density_(mesh_, "density", {.transfer = amr::Transfer::limited}),
      pressure_(density_, "pressure") {
  if (!settings.periodic) {
    reflect_at_walls<D>(q_);
    reflect_at_walls<D>(predicted_);
    reflect_at_walls<D>(next_);
  }
  if (settings.grid.subcycling) before_.emplace(q_, "before");
  const auto fill_and_tag = [&] {
    Start start = settings.start;
    if (settings.energy > 0) {
      // The mass of a unit density is the volume of the cells in the ball.
      fill<D>(q_, Start{{.density = 1}, {}, start.centre, start.radius, start.axes}, settings.gamma);
      start.inside.pressure += (settings.gamma - 1) * settings.energy / totals()[0];
    }
    fill<D>(q_, start, settings.gamma);
    curved<D>(q_, settings.grid.tolerance);
  };
  amr::app::build_first_mesh(mesh_, fill_and_tag, /*buffer=*/1);
  if (!accept(q_)) give_up();
}

template <int D>
void Simulation<D>::step_towards(double end, std::optional<double> longest, double most) {
  double limit = std::min(longest ? std::min(*longest, stable_step()) : automatic_share * stable_step(), most);
  for (int halvings = 0;; ++halvings) {
    // Rounding in the time must not add a step.
    const double steps_left = std::ceil((end - time_) / limit * (1 - 1e-9));
    const double dt = (end - time_) / steps_left;
    if (before_) copy<D>(q_, *before_);
    // The stage is not marked, since a level that extrapolated it in time could find a negative pressure.
    settings_.grid.advance({q_}, time_, dt, [&](double /*t*/, double substep) {
      stage<D>(q_, q_, predicted_, settings_.gamma, 1, substep);
      stage<D>(predicted_, q_, next_, settings_.gamma, 0.5, substep);
      swap(q_, next_);
    });
    if (accept(q_)) {
      time_ = steps_left > 1 ? time_ + dt : end;
      break;
    }
    if (halvings == most_halvings) give_up();
    swap(q_, before_ ? *before_ : next_);
    limit = dt / 2;
  }
  if (!settings_.grid.regrids_after(++steps_taken_)) return;
  curved<D>(q_, settings_.grid.tolerance);
  if (mesh_.regrid({.buffer = 1}) && !accept(q_)) give_up();
}

template <int D>
State<D> Simulation<D>::totals() {
  return survey<D>(q_, density_, pressure_, settings_.gamma);
}

template <int D>
bool Simulation<D>::accept(const Field& q) {
  const auto [speed, minus_density, minus_pressure] = extremes<D>(q, settings_.gamma);
  if (!(minus_density < 0 && minus_pressure < 0 && std::isfinite(speed))) return false;
  stable_step_ = courant_limit / (settings_.grid.cells * speed);
  least_pressure_ = std::min(least_pressure_, -minus_pressure);
  return true;
}

template <int D>
void Simulation<D>::give_up() const {
  throw std::runtime_error(
      fmt::format("the density or the pressure is not positive and finite at step {} (time {:.6g}), however short the "
                  "step. The pressure may be lost in the rounding of the energy",
                  steps_taken_, time_));
}

template class Simulation<2>;
template class Simulation<3>;

}  // namespace blast
