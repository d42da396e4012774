#include "seismic/wavefield.hpp"

#include <algorithm>
#include <string>

#include <amr/app.hpp>

#include "basin.amr.hpp"
#include "bedrock.amr.hpp"
#include "motion.amr.hpp"
#include "seismic/surface.hpp"
#include "setup.amr.hpp"

namespace seismic {
namespace {

using amr::Side;
using amr::Transfer;

/// Along x, y and z, or across yz, xz and xy.
template <class Element>
std::array<amr::Field<Element, 3>, 3> three(const auto& place, const std::string& name, amr::Centring (*centring)(int),
                                            Transfer transfer = Transfer::high_order) {
  const auto one = [&](int axis) {
    constexpr std::array across{"yz", "xz", "xy"};
    const std::string suffix = centring(axis) == amr::edge(axis)
                                   ? across[axis]
                                   : std::string(centring(axis) == amr::cell ? 2 : 1, "xyz"[axis]);
    return amr::Field<Element, 3>(place, name + suffix, {centring(axis), transfer});
  };
  return {one(0), one(1), one(2)};
}

template <class T>
Zener<T> rounded(const Zener<double>& zener) {
  Zener<T> made{};
  std::ranges::copy(zener.decay, made.decay.begin());
  std::ranges::copy(zener.gain, made.gain.begin());
  return made;
}

/// One for each plane of cells, and one for the faces on the bottom.
template <class T>
std::vector<Medium<T>> planes_of(const Settings& settings, const amr::Mesh<3>& mesh, bool attenuates) {
  const double h = mesh.spacing(2, 0);
  const double dt = settings.schedule.dt;
  std::vector<Medium<T>> planes;
  for (int plane = 0; plane <= mesh.cells(0)[2]; ++plane) {
    const auto rock = [&](int axis, int other) {
      const int cell = plane - (axis == 2 || other == 2 ? 1 : 0);
      return settings.mean_rock(cell * h, (cell + 1) * h, attenuates);
    };
    planes.push_back(medium_of<T>(rock, dt / h, settings.attenuation.zener(dt)));
  }
  return planes;
}

}  // namespace

template <class T>
Wavefield<T>::Wavefield(const Settings& settings)
    : settings_(&settings),
      box_(settings),
      mesh_(refined_mesh(box_)),
      zones_(settings, box_, mesh_),
      reached_(zones_),
      zener_(rounded<T>(settings.attenuation.zener(settings.schedule.dt))),
      absorber_(settings, box_),
      planes_(planes_of<T>(settings, mesh_, true)),
      lossless_planes_(planes_of<T>(settings, mesh_, false)),
      earthquakes_(sources_on_grid(settings, mesh_)),
      sources_(mesh_, positions_of(earthquakes_)),
      velocity_(three<T>(mesh_, "v", amr::face)),
      normal_(three<T>(mesh_, "stress ", [](int) { return amr::cell; })),
      shear_(three<T>(mesh_, "stress ", amr::edge)),
      past_normal_(zones_.lossy, "memory", {.transfer = Transfer::constant}),
      past_shear_(three<Three<T>>(zones_.lossy, "memory ", amr::edge, Transfer::constant)),
      in_sides_{{{zones_.sides.all, "sides, for velocity"}, {zones_.sides.all, "sides, for stress"}}},
      in_corners_{{{zones_.corners.all, "corners, for velocity"}, {zones_.corners.all, "corners, for stress"}}},
      faces_(three<std::array<T, 2>>(zones_.basin, "face ", amr::face, Transfer::constant)),
      moduli_{{{zones_.basin, "P modulus", {.transfer = Transfer::constant}},
               {zones_.basin, "S modulus", {.transfer = Transfer::constant}},
               {zones_.basin, "coupling modulus", {.transfer = Transfer::constant}},
               {zones_.basin, "vertical modulus", {.transfer = Transfer::constant}}}},
      shear_moduli_(three<Modulus<T>>(zones_.basin, "modulus ", amr::edge, Transfer::constant)),
      peak_(zones_.surface, "peak speed", {.transfer = Transfer::limited}) {
  // The surface mirrors the traction with the other sign. The bottom is rigid, but has no friction.
  for (Field<T>* field : {&normal_[2], &shear_[0], &shear_[1]}) field->set_boundary(2, Side::lower, amr::dirichlet(0));
  for (Field<T>* field : {&velocity_[2], &shear_[0], &shear_[1]})
    field->set_boundary(2, Side::upper, amr::dirichlet(0));

  if (settings.noise > 0)
    for (int axis = 0; axis < 3; ++axis) shake(velocity_[axis], axis, settings.noise);
  if (!settings.basin) return;
  const Strata sediment{{settings.attenuation.rock(settings.basin->material), 1}};
  std::vector<Laminate> rocks;
  for (int level = 0; level < mesh_.options().levels; ++level) {
    const double h = mesh_.spacing(2, level);
    for (int plane = 0; plane < mesh_.cells(level)[2]; ++plane)
      rocks.push_back(settings.mean_rock(plane * h, (plane + 1) * h));
  }
  fill_basin(zones_.basin, faces_[0], faces_[1], faces_[2], moduli_[0], moduli_[1], moduli_[2], moduli_[3],
             shear_moduli_[0], shear_moduli_[1], shear_moduli_[2], rocks, mesh_.cells(0)[2], settings.basin->bowl,
             laminate({sediment, sediment}), settings.attenuation.zener(settings.schedule.dt), settings.schedule.dt);
}

template <class T>
void Wavefield<T>::step(std::int64_t number) {
  if (number >= reached_until_) {
    // New regions need new plans, so they are made seldom, and at the same steps after a restart.
    constexpr int interval = 16;
    reached_until_ = (number / interval + 1) * interval;
    reached_ = Zones(*settings_, box_, mesh_, settings_->schedule.time_after(reached_until_));
    if (reached_.all.block_count() == zones_.all.block_count()) reached_until_ = settings_->schedule.steps;
  }
  amr::app::time_step(mesh_, [&] {
    advance_stress();
    release_moment(settings_->schedule.time_after(number));
    advance_velocity();
  });
}

template <class T>
void Wavefield<T>::advance_stress() {
  const auto& [vx, vy, vz] = velocity_;
  auto& [xx, yy, zz] = normal_;
  auto& [yz, xz, xy] = shear_;
  strain_bedrock(reached_.bedrock, vx, vy, vz, xx, yy, zz, yz, xz, xy, past_normal_, past_shear_[0], past_shear_[1],
                 past_shear_[2], planes_, zener_);
  advance_stress_in(reached_.sides, in_sides_[1]);
  advance_stress_in(reached_.corners, in_corners_[1]);
  if (settings_->basin)
    strain_basin(reached_.basin, vx, vy, vz, xx, yy, zz, yz, xz, xy, past_normal_, past_shear_[0], past_shear_[1],
                 past_shear_[2], moduli_[0], moduli_[1], moduli_[2], moduli_[3], shear_moduli_[0], shear_moduli_[1],
                 shear_moduli_[2], faces_[0], faces_[1], faces_[2], zener_, static_cast<T>(settings_->filter));
}

template <class T>
template <class Variables>
void Wavefield<T>::advance_stress_in(const Absorbing& blocks, Field<Variables>& psi) {
  const auto& [vx, vy, vz] = velocity_;
  auto& [xx, yy, zz] = normal_;
  auto& [yz, xz, xy] = shear_;
  strain_absorber(blocks.lossless, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, lossless_planes_, absorber_.table,
                  absorber_.profiles);
  strain_lossy_absorber(blocks.lossy, vx, vy, vz, xx, yy, zz, yz, xz, xy, psi, past_normal_, past_shear_[0],
                        past_shear_[1], past_shear_[2], planes_, absorber_.table, absorber_.profiles, zener_);
}

template <class T>
void Wavefield<T>::release_moment(double time) {
  const std::vector<Earthquake>& sources = earthquakes_;
  std::vector<double> shares(sources.size());
  std::ranges::transform(sources, shares.begin(),
                         [&](const Earthquake& each) { return settings_->schedule.dt * each.rate(time); });
  if (std::ranges::count(shares, 0.0) == std::ssize(shares)) return;
  std::vector<T> amounts(sources.size());
  for (int part = 0; part < 6; ++part) {
    for (std::size_t at = 0; at < sources.size(); ++at)
      amounts[at] = static_cast<T>(-shares[at] * sources[at].moment[part]);
    sources_.add(part < 3 ? normal_[part] : shear_[part - 3], amounts);
  }
}

template <class T>
void Wavefield<T>::advance_velocity() {
  auto& [vx, vy, vz] = velocity_;
  const auto& [xx, yy, zz] = normal_;
  const auto& [yz, xz, xy] = shear_;
  push_bedrock(reached_.bedrock, vx, vy, vz, xx, yy, zz, yz, xz, xy, planes_);
  push_absorber(reached_.sides.all, vx, vy, vz, xx, yy, zz, yz, xz, xy, in_sides_[0], planes_, absorber_.table,
                absorber_.profiles);
  push_absorber(reached_.corners.all, vx, vy, vz, xx, yy, zz, yz, xz, xy, in_corners_[0], planes_, absorber_.table,
                absorber_.profiles);
  if (settings_->basin) push_basin(reached_.basin, vx, vy, vz, xx, yy, zz, yz, xz, xy, faces_[0], faces_[1], faces_[2]);
}

template <class T>
void Wavefield<T>::update_peak() {
  track_peak(zones_.surface, peak_, velocity_[0], velocity_[1], velocity_[2]);
}

template <class T>
double Wavefield<T>::mean_square_speed() const {
  double sum = 0;
  for (const Field<T>& part : velocity_) sum += integral_of_square(part);
  for (int axis = 0; axis < 3; ++axis) sum /= box_.options.upper[axis] - box_.options.lower[axis];
  return sum;
}

template <class T>
std::vector<amr::Kept> Wavefield<T>::kept() {
  std::vector<amr::Kept> all{past_normal_, peak_};
  const auto add = [&](auto& fields) { all.insert(all.end(), fields.begin(), fields.end()); };
  add(velocity_), add(normal_), add(shear_), add(past_shear_), add(in_sides_), add(in_corners_);
  return all;
}

template class Wavefield<float>;
template class Wavefield<double>;

}  // namespace seismic
