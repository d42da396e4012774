#include "les/flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <tuple>
#include <utility>

#include <amr/app.hpp>

#include "kernels/correction.amr.hpp"
#include "kernels/momentum.amr.hpp"
#include "kernels/momentum_2d.amr.hpp"
#include "kernels/momentum_plain.amr.hpp"
#include "kernels/positive.amr.hpp"
#include "kernels/scalars.amr.hpp"
#include "kernels/setup.amr.hpp"
#include "kernels/subgrid.amr.hpp"
#include "kernels/totals.amr.hpp"
#include "les/site/obstacles.hpp"
#include "les/walls.hpp"

namespace les {
namespace {

/// Of the stability limit, the most that an automatic step takes.
constexpr double automatic_share = 0.95;

template <int D>
amr::MeshOptions<D> mesh_options(const Settings& settings) {
  amr::MeshOptions<D> options{.block_cells = settings.grid.block_cells, .levels = settings.grid.levels};
  options.max_block_cells = settings.grid.max_block_cells.value_or(options.max_block_cells);
  for (int axis = 0; axis < D; ++axis) {
    options.blocks[axis] = settings.grid.cells[axis] / settings.grid.finest_edge();
    options.upper[axis] = settings.grid.size[axis];
    options.periodic[axis] = settings.sides.is_periodic(axis);
  }
  return options;
}

/// Air at rest sets no limit to the step. This is the inverse of the time in which the forcing drives it across a cell.
double forcing_rate(const Settings& settings) {
  const Grid& grid = settings.grid;
  const Forces& forces = settings.forces;
  const Sides& sides = settings.sides;
  const double h = std::min({grid.spacing(0), grid.spacing(1), grid.spacing(grid.vertical())});
  double contrast = sides.ground.has_temperature ? std::abs(sides.ground.value - forces.temperature.base) : 0;
  // The divergence that a correction leaves heats in proportion to this one, and a long step would feed that back.
  contrast = std::max(contrast, std::abs(forces.temperature.at(grid.height()) - forces.temperature.base));
  for (const double wall : sides.temperatures) contrast = std::max(contrast, std::abs(wall - forces.temperature.base));
  constexpr double sunshine = 0.5;  // K m/s
  const double flux = std::abs(settings.heat.building_flux) + (settings.radiation ? sunshine : 0) +
                      (sides.ground.has_temperature ? 0 : std::abs(sides.ground.value));
  const double speed = std::max(std::abs(sides.lid_speed), settings.updraught.value_or(Updraught()).speed);
  const double push = std::hypot(forces.acceleration[0], forces.acceleration[1]) + (forces.buoyancy * contrast);
  return std::max({speed / h, std::sqrt(push / h), std::cbrt(forces.buoyancy * flux / (h * h))});
}

template <int D>
void take_result(Field<D>& field, Field<D>& at_start, Field<D>& result, bool is_first_stage) {
  if (is_first_stage) swap(at_start, field);
  swap(field, result);
}

}  // namespace

template <int D>
Flow<D>::Flow(const Settings& settings, Site site)
    : settings_(settings),
      site_(std::move(site)),
      atmosphere_(settings),
      mesh_(mesh_options<D>(settings)),
      fields_(mesh_, settings),
      poisson_({.tolerance = 1e-12, .absolute_tolerance = settings.scheme.divergence, .remove_mean = true}),
      open_sides_(settings_, site_, atmosphere_, fields_) {
  set_walls(fields_, settings_, atmosphere_);
  if (settings_.source || settings_.is_moist) affordable_.emplace(fields_.spare, "affordable share");
  do {
    fit_to_mesh();
    set_first_state();
    mark_blocks();
  } while (mesh_.regrid({.coarsen = false}));
  settle();
  iterations_ = 0;
  if constexpr (D == 3) {
    forcing_.emplace(settings_, site_, atmosphere_, fields_);
    if (settings_.is_moist) moisture_.emplace(settings_, atmosphere_, fields_);
    if (settings_.radiation) surfaces_.emplace(settings_, site_, atmosphere_, mesh_, fields_);
  }
}

template <int D>
void Flow<D>::mark_blocks() {
  const auto& [u, v, w] = fields_.velocity;
  if (settings_.grid.tolerance) rough<D>(u, v, w, *settings_.grid.tolerance);
  for (const std::array<int, 3>& block : finest_blocks(site_, settings_)) {
    std::array<int, D> index{};
    std::copy_n(block.begin(), D, index.begin());
    mesh_.refine(index);
  }
}

template <int D>
void Flow<D>::fit_to_mesh() {
  carve<D>(fields_.fluid, site_.roofs, settings_.grid.plot());
  choose_stencil<D>(fields_.fluid, fields_.stencil, settings_.scheme.order, settings_.sides.through);
  source_volume_.reset();
  open_sides_.measure();
  open_sides_.set_inflow(time_);
}

template <int D>
void Flow<D>::set_first_state() {
  const Start& start = settings_.start;
  const Plot plot = settings_.grid.plot();
  Stirring stirring{.noise = start.velocity_noise, .noise_top = start.noise_height};
  for (int axis = 0; axis < D; ++axis) stirring.wavenumber[axis] = 2 * std::numbers::pi / settings_.grid.size[axis];
  const std::array vortex{start.vortex, -start.vortex * stirring.wavenumber[0] / stirring.wavenumber[1], 0.0};
  for (int axis = 0; axis < D; ++axis) {
    stirring.vortex = vortex[axis];
    begin<D>(fields_.velocity[axis], fields_.stencil, axis, atmosphere_.wind[axis], site_.ground, plot, stirring);
  }
  begin<D>(fields_.theta.now, fields_.stencil, -1, atmosphere_.theta, Plan(), plot,
           {.noise = start.temperature_noise, .noise_top = start.noise_height});
  if (fields_.water) begin<D>((*fields_.water)[0].now, fields_.stencil, -1, atmosphere_.vapour, Plan(), plot, {});
}

template <int D>
void Flow<D>::settle() {
  project(0);
  close();
}

template <int D>
double Flow<D>::next_step() const {
  const auto& [u, v, w] = fields_.velocity;
  const Forces& forces = settings_.forces;
  const Timing& time = settings_.time;
  auto [courant, instability] = pace<D>(u, v, w, fields_.theta.now, fields_.km, fields_.kh, settings_.limits);
  instability += (std::abs(forces.coriolis) / oscillation_limit) +
                 ((forces.damping.rate(settings_.grid.height()) + (forcing_ ? forcing_->decay_rate() : 0)) /
                  settings_.limits.decay);
  if (!std::isfinite(instability))
    throw std::runtime_error(
        fmt::format("the solution is NaN or infinite at step {} (time {:.6g})", steps_taken_, time_));

  double dt = time.step.value_or(
      std::min(time.cfl / std::max(courant, forcing_rate(settings_)), automatic_share / instability));
  if (dt * instability > 1)
    throw std::runtime_error(
        fmt::format("'time.step' = {} is unstable after step {} (time {:.6g}), where its CFL number is {:.3g}; use "
                    "less than {:.3g}, "
                    "or \"auto\"",
                    dt, steps_taken_, time_, dt * courant, automatic_share / instability));
  dt = std::min(dt, time.between_snapshots);
  // A very short step would turn the divergence that the solver has left into a false pressure.
  const double steps_left = (time.end - time_) / dt;
  if (steps_left < 2 - 1e-6) dt = (time.end - time_) / (steps_left < 1 + 1e-6 ? 1 : 2);
  if (steps_left > 1e12) throw std::runtime_error(fmt::format("steps of {:.3g} will never reach 'time.end'", dt));
  return dt;
}

template <int D>
void Flow<D>::spin_up() {
  if (!surfaces_ || surfaces_->until() > 0) return;
  surfaces_->spin_up();
  close();
}

template <int D>
void Flow<D>::prepare() {
  std::ignore = next_step();
  release_scalar(0);
  spin_up();
}

template <int D>
void Flow<D>::step() {
  const Grid& grid = settings_.grid;
  const bool is_plain =
      D == 3 && settings_.scheme.order == 2 && grid.levels == 1 && site_.roofs.empty() && !settings_.sides.is_open();
  spin_up();
  const double dt = next_step();
  const double evaporated = surfaces_ ? surfaces_->release(time_, dt) : 0;
  amr::chain([&] {
    if (settings_.updraught) return lift_column(dt);
    release_scalar(dt);
    for (const int parts : {3, 2, 1}) {
      is_plain ? take_stage<D == 3>(parts == 3, dt / parts, parts == 1)
               : take_stage<false>(parts == 3, dt / parts, parts == 1);
      close();
    }
  });
  if (moisture_) moisture_->end_step(dt, evaporated);
  time_ = dt == settings_.time.end - time_ ? settings_.time.end : time_ + dt;
  ++steps_taken_;

  if (!grid.tolerance || steps_taken_ % grid.regrid_interval != 0) return;
  mark_blocks();
  if (!mesh_.regrid()) return;
  fit_to_mesh();
  settle();
}

/// Each stage takes the updraught of the time that the one before has reached.
template <int D>
void Flow<D>::lift_column(double dt) {
  for (const int parts : {3, 2, 1}) {
    for (std::size_t kind = 0; fields_.water && kind < 3; ++kind)
      carry_positive<false>((*fields_.water)[kind], fields_.velocity, parts == 3, dt / parts, parts == 1);
    if (moisture_) moisture_->set_updraught(time_ + (dt / parts));
  }
}

/// Scalars are carried only by a velocity that is free of divergence. Any other would turn their offset into a source,
/// and buoyancy would make that grow at every length of step. With one correction a step, the first two stages thus
/// take the velocity at the start, and the last the mean of that and the corrected one.
template <int D>
template <bool Plain>
void Flow<D>::take_stage(bool is_first, double dt, bool is_last) {
  Fields<D>& f = fields_;
  Velocity<D>& now = f.velocity;
  const Velocity<D>& start = is_first ? now : f.start;
  const bool lags = !settings_.scheme.corrects_every_stage;
  accelerate<D, Plain>(now[0], now[1], now[2], f.theta.now, f.pressure, f.km, f.stencil, start[0], start[1], start[2],
                       f.next[0], f.next[1], f.next[2], settings_.forces, dt);
  if (forcing_) forcing_->push_velocity(dt);
  if (moisture_) moisture_->add_buoyancy(dt);
  if (!(lags && is_last)) carry_scalars<Plain>(lags ? start : now, is_first, dt, is_last);
  for (int axis = 0; axis < D; ++axis) take_result(now[axis], f.start[axis], f.next[axis], is_first);
  if (is_first) open_sides_.let_gusts_in(time_ + (3 * dt));
  open_sides_.let_out(is_first ? f.start : f.next, dt);
  if (is_last || !lags) project(1 / dt);
  if (!(lags && is_last) || !(settings_.is_thermal() || settings_.source || f.tke)) return;
  for (int axis = 0; axis < D; ++axis) midway<D>(f.start[axis], now[axis], f.next[axis]);
  carry_scalars<Plain>(f.next, is_first, dt, is_last);
}

template <int D>
template <bool Plain>
void Flow<D>::carry_scalars(const Velocity<D>& carrier, bool is_first, double dt, bool is_last) {
  Fields<D>& f = fields_;
  const auto carry = [&](Scalar<D>& q, const Field<D>& eddy, const Transport& rules) {
    transport<D, Plain>(q.now, carrier[0], carrier[1], carrier[2], eddy, f.stencil, is_first ? q.now : q.start, f.spare,
                        rules, dt);
    take_result(q.now, q.start, f.spare, is_first);
  };
  if (settings_.is_thermal()) carry(f.theta, f.kh, settings_.heat);
  if (forcing_) forcing_->push_temperature(dt);
  if constexpr (D == 3) {
    if (f.tke) {
      carry(*f.tke, f.km, {.diffusivity = settings_.forces.viscosity, .eddy_share = 2});
      produce(f.tke->now, *f.tke_source, dt);
    }
  }
  if (settings_.source) carry_positive<Plain>(f.scalar, carrier, is_first, dt, is_last && settings_.source->rate >= 0);
  for (std::size_t kind = 0; f.water && kind < 3; ++kind)
    carry_positive<Plain>((*f.water)[kind], carrier, is_first, dt, is_last);
}

template <int D>
template <bool Plain>
void Flow<D>::carry_positive(Scalar<D>& q, const Velocity<D>& carrier, bool is_first, double dt, bool limits) {
  Fields<D>& f = fields_;
  const Transport rules{.diffusivity = settings_.heat.diffusivity};
  const auto& [u, v, w] = carrier;
  if (limits && affordable_) {
    afford<D>(q.now, u, v, w, f.kh, f.stencil, q.start, *affordable_, rules, dt);
    transport_positive<D>(q.now, u, v, w, f.kh, f.stencil, q.start, *affordable_, f.spare, rules, dt);
    if constexpr (D == 3)
      if (moisture_ && &q != &f.scalar) moisture_->count_escapes(q.now, carrier, *affordable_, rules, dt);
  } else {
    transport<D, Plain>(q.now, u, v, w, f.kh, f.stencil, is_first ? q.now : q.start, f.spare, rules, dt);
  }
  take_result(q.now, q.start, f.spare, is_first);
}

template <int D>
void Flow<D>::project(double per_second) {
  Fields<D>& f = fields_;
  auto& [u, v, w] = f.velocity;
  Field<D>& divergence = f.spare;
  const double excess = diverge<D>(u, v, w, divergence, f.potential);
  if (settings_.sides.is_open()) {
    open_sides_.remove_excess(excess);
    diverge<D>(u, v, w, divergence, f.potential);
  }
  try {
    iterations_ += (site_.roofs.empty() ? poisson_.solve(f.potential, divergence)
                                        : poisson_.solve(f.potential, divergence, f.fluid))
                       .iterations;
  } catch (const amr::Error& error) {
    throw std::runtime_error(fmt::format("no pressure meets 'scheme.divergence' after step {} (time {:.6g}): {}",
                                         steps_taken_, time_, error.what()));
  }
  correct<D>(u, v, w, f.pressure, f.potential, f.stencil, per_second);
}

template <int D>
void Flow<D>::close() {
  if constexpr (D == 3) {
    Fields<3>& f = fields_;
    const auto& [u, v, w] = f.velocity;
    const bool is_rough = settings_.sides.walls[2][0] == Wall::similarity;
    if (is_rough) set_ground_shear(f, settings_);
    if (settings_.scheme.subgrid == Subgrid::smagorinsky)
      smagorinsky(u, v, w, f.theta.now, f.km, f.kh, settings_.closure);
    if (f.tke) deardorff(u, v, w, f.theta.now, f.tke->now, f.km, f.kh, *f.tke_source, settings_.closure);
    const Plan none;
    if (is_rough) set_ground_fluxes(f, settings_, surfaces_ ? surfaces_->drags() : none);
  }
}

template <int D>
void Flow<D>::release_scalar(double dt) {
  if (!settings_.source) return;
  const Source& source = *settings_.source;
  std::array<double, 3> periods{};
  for (int axis = 0; axis < D; ++axis)
    periods[axis] = settings_.sides.is_periodic(axis) ? settings_.grid.size[axis] : 0;
  const auto add = [&](double peak) {
    return release<D>(fields_.scalar.now, fields_.stencil, source.centre, periods, source.radius, peak);
  };
  if (!source_volume_) source_volume_ = add(0);
  if (source_volume_ == 0)
    throw std::runtime_error(
        "no cell of the air lies within 'scalar.radius' of 'scalar.source', which counts from the domain's corner; "
        "move it, or make it \"none\"");
  add(source.rate * dt / *source_volume_);
}

template <int D>
std::vector<amr::Kept> Flow<D>::kept() {
  std::vector<amr::Kept> list = fields_.kept();
  const auto add = [&](const std::vector<amr::Kept>& more) { list.insert(list.end(), more.begin(), more.end()); };
  add({{"flow time", time_}, {"steps taken", steps_taken_}, {"iterations", iterations_}});
  add(site_.kept(settings_));
  if (!settings_.sounding.empty()) add({{"sounding", settings_.sounding}});
  if (moisture_) add(moisture_->kept());
  if (surfaces_) add(surfaces_->kept());
  return list;
}

template <int D>
void Flow<D>::before_saving() {
  if (surfaces_) surfaces_->before_saving();
}

template <int D>
void Flow<D>::after_loading() {
  open_sides_.measure();
  if (surfaces_) surfaces_->after_loading();
}

template class Flow<2>;
template class Flow<3>;

}  // namespace les
