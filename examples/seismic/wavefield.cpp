#include "seismic/wavefield.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include <amr/app.hpp>

#include "bedrock.amr.hpp"
#include "elastic.amr.hpp"
#include "motion.amr.hpp"
#include "setup.amr.hpp"
#include "stored.amr.hpp"
#include "stored_absorber.amr.hpp"
#include "stored_absorber_push.amr.hpp"

namespace seismic {
namespace {

using amr::Side;
using amr::Transfer;

template <class T>
Zener<T> rounded(const Zener<double>& zener) {
  Zener<T> made{};
  std::ranges::copy(zener.decay, made.decay.begin());
  std::ranges::copy(zener.gain, made.gain.begin());
  return made;
}

/// The level layers in each plane of cells, and on the faces at the bottom.
template <class T>
std::vector<Medium<T>> planes_of(const Settings& settings, const amr::Mesh<3>& mesh, bool attenuates) {
  const std::vector<Stratum> strata = settings.earth.level_strata(attenuates);
  const Outline outline{.strata = static_cast<int>(strata.size()), .level_ground = mesh.options().lower[2]};
  const Model<Span> model{outline, strata, {}, {}, {}};
  const double h = mesh.spacing(2, 0);
  const Zener<double> zener = settings.earth.attenuation.zener(settings.dt(0));
  const auto modulus = [&](Stiffness m) { return for_step<T>(m, settings.dt(0) / h, zener); };
  std::vector<Medium<T>> planes;
  for (int plane = 0; plane <= mesh.cells(0)[2]; ++plane) {
    const Place at{0, 0, outline.level_ground + ((plane + 0.5) * h)};
    const Laminate rock = model.cell(at, h);
    Medium<T>& medium = planes.emplace_back(
        Medium<T>{{}, modulus(rock.p()), modulus(rock.s), modulus(rock.coupling()), modulus(rock.vertical()), {}});
    for (int axis = 0; axis < 3; ++axis) {
      medium.buoyancy[axis] = static_cast<T>(settings.dt(0) / (h * model.face_mass(at, axis, h)));
      medium.shear[axis] = modulus(model.edge_rigidity(at, axis, h));
    }
  }
  return planes;
}

}  // namespace

template <class T>
Wavefield<T>::Wavefield(const Settings& settings, const Box& box)
    : settings_(&settings),
      box_(&box),
      mesh_(refined_mesh(box)),
      homes_(settings, box, mesh_),
      zones_(settings, box, mesh_),
      reached_(zones_),

      absorber_(settings, box),
      planes_(planes_of<T>(settings, mesh_, true)),
      lossless_planes_(planes_of<T>(settings, mesh_, false)),
      excitation_(settings, box, mesh_),
      velocity_(three<T>(zones_.rock, "v", amr::face, Transfer::high_order)),
      normal_(three<T>(
          zones_.rock, "stress ", [](int) { return amr::cell; }, Transfer::high_order)),
      shear_(three<T>(zones_.rock, "stress ", amr::edge, Transfer::high_order)),
      past_normal_(homes_.lossy, "memory", {.transfer = Transfer::constant}),
      past_shear_(three<Three<T>>(homes_.lossy, "memory ", amr::edge)),
      in_sides_{{{zones_.sides.all, "sides, for velocity"}, {zones_.sides.all, "sides, for stress"}}},
      in_corners_{{{zones_.corners.all, "corners, for velocity"}, {zones_.corners.all, "corners, for stress"}}},
      faces_(three<std::array<T, 2>>(homes_.stored, "face ", amr::face)),
      lowered_(homes_.stored, "lowered order", {.transfer = Transfer::constant}),
      moduli_(homes_.stored, "moduli", {.transfer = Transfer::constant}),
      shear_moduli_(three<Modulus<T>>(homes_.stored, "modulus ", amr::edge)),
      peak_(homes_.surface, "peak speed", {.transfer = Transfer::limited}) {
  set_boundaries();
  const std::vector<double> dts = settings.dts();
  for (const double dt : dts) zeners_.push_back(settings.earth.attenuation.zener(dt));
  settings.earth.launch([&](const auto&... model) {
    fill_cells(homes_.stored, moduli_, lowered_, zeners_, dts, model...);
    for (int axis = 0; axis < 3; ++axis) {
      fill_faces(homes_.stored, faces_[axis], axis, dts, model...);
      fill_edges(homes_.stored, shear_moduli_[axis], axis, zeners_, dts, model...);
    }
  });
  for (int axis = 0; settings.noise > 0 && axis < 3; ++axis) {
    shake(zones_.rock, velocity_[axis], axis, settings.noise);
    calm_air(homes_.stored, velocity_[axis], faces_[axis]);
  }
  if (settings.earth.sea) sea_.emplace(settings, box, zones_);
}

/// A level surface mirrors the traction with the other sign. The other boundaries are rigid, but have no friction.
template <class T>
void Wavefield<T>::set_boundaries() {
  for (int axis = 0; axis < 3; ++axis) {
    if (box_->options.periodic[axis]) continue;
    for (const Side side : {Side::lower, Side::upper}) {
      (axis == 2 && side == Side::lower ? normal_ : velocity_)[axis].set_boundary(axis, side, amr::dirichlet(0));
      for (const int other : {(axis + 1) % 3, (axis + 2) % 3})
        shear_[other].set_boundary(axis, side, amr::dirichlet(0));
    }
    // With these, no kernel has anything to compute on an upper boundary.
    faces_[axis].set_boundary(axis, Side::upper, amr::dirichlet(0));
    for (const int other : {(axis + 1) % 3, (axis + 2) % 3})
      past_shear_[other].set_boundary(axis, Side::upper, amr::dirichlet(0));
  }
}

template <class T>
void Wavefield<T>::step(std::int64_t number) {
  if (number >= reached_until_) {
    // New regions need new plans, so they are made seldom, and at the same steps after a restart.
    constexpr int interval = 16;
    reached_until_ = (number / interval + 1) * interval;
    reached_ = Zones(*settings_, *box_, mesh_, settings_->schedule.time_after(reached_until_));
    if (reached_.all.block_count() == zones_.all.block_count()) reached_until_ = settings_->schedule.steps;
  }
  const auto one = [this](double time, double dt) { advance(time, dt); };
  for (int part = 0; part < settings_->substeps; ++part)
    amr::chain([&] {
      const double dt = settings_->dt(0);
      const double time = settings_->schedule.time_after(number) + (part * dt);
      settings_->subcycles ? amr::subcycle({velocity_[0], velocity_[1], velocity_[2]}, time, dt, one) : one(time, dt);
    });
}

/// The marks tell the levels at which time each field stands.
template <class T>
void Wavefield<T>::advance(double time, double dt) {
  const auto mark = [](double share, const auto&... fields) {
    for (int axis = 0; axis < 3; ++axis) (amr::mark_stage(fields[axis], fields[axis], share), ...);
  };
  advance_stress(time, std::ilogb(settings_->dt(0) / dt));
  mark(0.5, normal_, shear_, past_shear_, faces_);
  if (sea_) amr::mark_stage(sea_->pressure, sea_->pressure, 0.5);
  advance_velocity(time + (dt / 2), dt);
  mark(1, velocity_);
  if (sea_) mark(1, sea_->flow);
}

template <class T>
void Wavefield<T>::advance_stress(double time, int level) {
  const Zener<T> zener = rounded<T>(zeners_[level]);
  const auto& [vx, vy, vz] = velocity_;
  auto& [xx, yy, zz] = normal_;
  auto& [yz, xz, xy] = shear_;
  strain_bedrock(reached_.bedrock, vx, vy, vz, xx, yy, zz, yz, xz, xy, past_normal_, past_shear_[0], past_shear_[1],
                 past_shear_[2], planes_, zener);
  advance_stress_in(reached_.sides, in_sides_[1], zener);
  advance_stress_in(reached_.corners, in_corners_[1], zener);
  if (settings_->is_elastic())
    advance_elastic_stress();
  else if (reached_.stored.block_count() > 0)
    strain_stored(reached_.stored, vx, vy, vz, xx, yy, zz, yz, xz, xy, past_normal_, past_shear_[0], past_shear_[1],
                  past_shear_[2], lowered_, moduli_, shear_moduli_[0], shear_moduli_[1], shear_moduli_[2], faces_[0],
                  faces_[1], faces_[2], zener, static_cast<T>(settings_->filter));
  if (sea_) sea_->advance_pressure(reached_, absorber_, velocity_);
  excitation_.release_moments({&xx, &yy, &zz, &yz, &xz, &xy, sea_ ? &sea_->pressure : nullptr}, time,
                              settings_->dt(level));
}

template <class T>
void Wavefield<T>::advance_elastic_stress() {
  if constexpr (std::is_same_v<T, float>) {
    const auto filter = static_cast<float>(settings_->filter);
    strain_elastic(reached_.stored, velocity_[0], velocity_[1], velocity_[2], normal_[0], normal_[1], normal_[2],
                   shear_[0], shear_[1], shear_[2], lowered_, moduli_, shear_moduli_[0], shear_moduli_[1],
                   shear_moduli_[2], faces_[0], faces_[1], faces_[2], filter);
    const auto absorb = [&](const Absorbing& blocks, auto& psi) {
      strain_elastic_absorber(blocks.stored, velocity_[0], velocity_[1], velocity_[2], normal_[0], normal_[1],
                              normal_[2], shear_[0], shear_[1], shear_[2], psi, lowered_, moduli_, shear_moduli_[0],
                              shear_moduli_[1], shear_moduli_[2], faces_[0], faces_[1], faces_[2], absorber_.table,
                              absorber_.profiles, filter);
    };
    absorb(reached_.sides, in_sides_[1]);
    absorb(reached_.corners, in_corners_[1]);
  }
}

template <class T>
template <class Variables>
void Wavefield<T>::advance_stress_in(const Absorbing& blocks, Field<Variables>& psi, const Zener<T>& zener) {
  const auto& [vx, vy, vz] = velocity_;
  auto& [xx, yy, zz] = normal_;
  auto& [yz, xz, xy] = shear_;
  auto& [past_yz, past_xz, past_xy] = past_shear_;
  strain_absorber(blocks.lossless, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, lossless_planes_, absorber_.table,
                  absorber_.profiles);
  strain_lossy_absorber(blocks.lossy, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, past_normal_, past_yz, past_xz, past_xy,
                        planes_, absorber_.table, absorber_.profiles, zener);
  if (blocks.stored.block_count() > 0 && !settings_->is_elastic())
    strain_stored_absorber(blocks.stored, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, past_normal_, past_yz, past_xz,
                           past_xy, lowered_, moduli_, shear_moduli_[0], shear_moduli_[1], shear_moduli_[2], faces_[0],
                           faces_[1], faces_[2], absorber_.table, absorber_.profiles, zener,
                           static_cast<T>(settings_->filter));
}

template <class T>
void Wavefield<T>::advance_velocity(double time, double dt) {
  auto& [vx, vy, vz] = velocity_;
  const auto& [xx, yy, zz] = normal_;
  const auto& [yz, xz, xy] = shear_;
  push_bedrock(reached_.bedrock, vx, vy, vz, xx, yy, zz, yz, xz, xy, planes_);
  advance_velocity_in(reached_.sides, in_sides_[0]);
  advance_velocity_in(reached_.corners, in_corners_[0]);
  if (reached_.stored.block_count() > 0)
    push_stored(reached_.stored, vx, vy, vz, xx, yy, zz, yz, xz, xy, lowered_, faces_[0], faces_[1], faces_[2]);
  typename Excitation<T>::Targets targets{&vx, &vy, &vz};
  if (sea_) {
    sea_->advance_flow(reached_, absorber_, velocity_, faces_);
    for (int axis = 0; axis < 3; ++axis) targets[3 + axis] = &sea_->flow[axis];
  }
  excitation_.apply_forces(targets, time, dt);
}

template <class T>
template <class Variables>
void Wavefield<T>::advance_velocity_in(const Absorbing& blocks, Field<Variables>& psi) {
  auto& [vx, vy, vz] = velocity_;
  const auto& [xx, yy, zz] = normal_;
  const auto& [yz, xz, xy] = shear_;
  push_absorber(blocks.level, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, planes_, absorber_.table, absorber_.profiles);
  if (blocks.stored.block_count() > 0)
    push_stored_absorber(blocks.stored, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, lowered_, faces_[0], faces_[1],
                         faces_[2], absorber_.table, absorber_.profiles);
}

template <class T>
void Wavefield<T>::update_peak() {
  track_peak(homes_.surface, peak_, velocity_[0], velocity_[1], velocity_[2]);
}

template <class T>
double Wavefield<T>::mean_square_speed() const {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    sum += integral_of_square(homes_.level, velocity_[axis]) +
           integral_of_square_in_rock(homes_.stored, velocity_[axis], faces_[axis], settings_->dt(0),
                                      settings_->subcycles ? 1 : 0, settings_->earth.least_density());
    if (sea_) sum += integral_of_square(zones_.water, sea_->flow[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) sum /= box_->options.upper[axis] - box_->options.lower[axis];
  return sum;
}

template <class T>
std::vector<amr::Kept> Wavefield<T>::kept() {
  std::vector<amr::Kept> all{past_normal_, peak_};
  const auto add = [&](auto& fields) { all.insert(all.end(), fields.begin(), fields.end()); };
  add(velocity_), add(normal_), add(shear_), add(past_shear_), add(in_sides_), add(in_corners_);
  if (sea_) add(sea_->flow), add(sea_->psi), all.emplace_back(sea_->pressure);
  return all;
}

template class Wavefield<float>;
template class Wavefield<double>;

}  // namespace seismic
