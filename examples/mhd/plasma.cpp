#include "mhd/plasma.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include <amr/app.hpp>
#include <amr/divergence.hpp>

#include "kernels.amr.hpp"
#include "problems.amr.hpp"

namespace mhd {
namespace {

/// Of dt (|v| + c) / h along either axis, where c is the fast speed.
constexpr double courant_limit = 0.5;

/// With no new extrema, ghost cells have a positive density and pressure.
amr::FieldOptions limited(amr::Centring centring = amr::cell) {
  return {.centring = centring, .transfer = amr::Transfer::limited};
}

}  // namespace

State::State(const amr::Mesh<2>& mesh, const std::string& prefix)
    : q(mesh, prefix + "q", limited()),
      bx(mesh, prefix + "bx", {.centring = amr::face(0)}),
      by(mesh, prefix + "by", {.centring = amr::face(1)}) {
  amr::keep_divergence(bx, by);
}

Plasma::Plasma(const Settings& settings)
    : mesh(settings.grid.box<2>(1, /*periodic=*/true)),
      now(mesh, ""),
      density(mesh, "density", limited()),
      gas_pressure(density, "pressure"),
      current(density, "current"),
      settings_(settings),
      next_(mesh, "next_"),
      w_(mesh, "w", limited()),
      fx_(mesh, "fx", limited(amr::face(0))),
      fy_(mesh, "fy", limited(amr::face(1))),
      ez_(mesh, "ez", limited(amr::node)) {
  amr::Field<double, 2> potential(ez_, "potential");
  amr::app::build_first_mesh(mesh, [&] {
    start_potential(potential, settings.problem);
    start_field(potential, now.bx, now.by, settings.problem);
    start_gas(now.bx, now.by, now.q, settings.problem, settings.gamma);
    primitives(now.q, now.bx, now.by, w_, settings.gamma);
    if (settings.refined_box)
      overlaps(mesh, *settings.refined_box);
    else
      curved(w_, settings.grid.tolerance);
  });
  inspect(0);
}

void Plasma::advance(const State& from, double distance, double dt) {
  riemann<0>(w_, from.bx, fx_, distance, settings_.gamma);
  riemann<1>(w_, from.by, fy_, distance, settings_.gamma);
  electric_field(w_, fx_, fy_, ez_);
  conserve(now.q, fx_, fy_, next_.q, dt);
  induce(now.bx, now.by, ez_, next_.bx, next_.by, dt);
}

// Van Leer's predictor and corrector: half a step at first order gives the fluxes for a whole step at second order.
void Plasma::step(double dt) {
  amr::chain([&] {
    advance(now, 0, dt / 2);
    primitives(next_.q, next_.bx, next_.by, w_, settings_.gamma);
    advance(next_, 0.5, dt);
  });
  swap(now.q, next_.q);
  swap(now.bx, next_.bx);
  swap(now.by, next_.by);
}

bool Plasma::regrid() {
  curved(w_, settings_.grid.tolerance);
  return mesh.regrid();
}

void Plasma::inspect(double time) {
  primitives(now.q, now.bx, now.by, w_, settings_.gamma);
  const auto [speed, minus_density, minus_pressure, divergence] = extremes(w_, now.bx, now.by, settings_.gamma);
  if (!(minus_density < 0 && minus_pressure < 0 && std::isfinite(speed)))
    throw std::runtime_error(
        fmt::format("the least density is {:.3g} and the least pressure {:.3g} at time {:.6g}, but both must be "
                    "positive. The errors in the kinetic and magnetic energies may have exceeded the thermal energy",
                    -minus_density, -minus_pressure, time));
  stable_step = courant_limit / (settings_.grid.cells * speed);
  least_pressure = std::min(least_pressure, -minus_pressure);
  most_divergence = std::max(most_divergence, divergence);
}

Conserved Plasma::totals() { return survey(now.q, w_, density, gas_pressure, current); }

double Plasma::error_of_wave(double time) const { return alfven_error(w_, time); }

}  // namespace mhd
