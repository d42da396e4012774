#include "seismic/absorption.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace seismic {
namespace {

/// Of the damping.
constexpr double friction_share = 0.08;

/// 0 in the hardest layer, and near 1 in one that is far slower or lighter.
double softness(const Earth& earth, double top, double bottom) {
  double most = 0;
  for (const Material& own : earth.materials_in(top, bottom))
    for (const Layer& layer : earth.layers) {
      const Material& other = layer.material;
      most =
          std::max(most, 1 - std::min({own.vs / other.vs, own.vp / other.vp, std::sqrt(own.density / other.density)}));
    }
  return most;
}

}  // namespace

/// The damping rises with the square of the depth, and leaves `echo` of the fastest wave that crosses it twice.
///
/// Some waves that a slow layer guides carry their energy against their phase, and a perfectly matched layer amplifies
/// those. A shift of its frequency takes most of that growth, and keeps it matched. Waves below the shift are absorbed
/// less, so it stays under the sources' frequency at the front, and rises with the damping. Friction takes the rest, as
/// the damping along a multiaxial layer does. It is not matched, so it acts only in slow layers, where those waves are.
template <class T>
Absorption<T>::Absorption(const Settings& settings, const Box& box) {
  for (const int blocks : box.options.blocks)
    profiles.level_stride += 5 * ((blocks * box.options.block_cells << (box.options.levels - 1)) + 1);
  table.resize(box.options.levels * profiles.level_stride);
  int start = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int length = (box.options.blocks[axis] * box.options.block_cells << (box.options.levels - 1)) + 1;
    for (int* part : {&profiles.friction[axis], &profiles.keep[axis][0], &profiles.keep[axis][1],
                      &profiles.take[axis][0], &profiles.take[axis][1]})
      *part = std::exchange(start, start + length);
    for (int level = 0; level < box.options.levels; ++level) fill(settings, box, axis, level);
  }
}

template <class T>
void Absorption<T>::fill(const Settings& settings, const Box& box, int axis, int level) {
  constexpr double echo = 1e-3;
  const amr::MeshOptions<3>& options = box.options;
  const double least_shift_share =
      std::clamp(softness(settings.earth, options.lower[2], options.upper[2]) / 3.5, 0.08, 0.2);
  const double half_step = settings.dt(level) / 2;
  double frequency = settings.highest_frequency;
  for (const Earthquake& source : settings.sources) frequency = std::min(frequency, source.highest_frequency());
  const int edge = options.block_cells << level;
  const int cells = options.blocks[axis] * edge;
  const int first = box.first[axis] * edge;
  const int end = box.end[axis] * edge;
  const double h = (options.upper[axis] - options.lower[axis]) / cells;
  const double thickness = std::max(1.0, (cells - (end - first)) / (axis == 2 ? 1.0 : 2.0));
  const double greatest_rate = half_step * -1.5 * std::log(echo) * settings.earth.fastest_speed() / (thickness * h);
  const double shift = std::min(greatest_rate / 13, half_step * std::numbers::pi * frequency / 2);
  const auto rate_at = [&](double at) {
    const double beyond = std::max(first - at, at - end) / thickness;
    // Past the back lies the opposite side's layer.
    const double depth = std::max(std::min(beyond, 2 - beyond), 0.0);
    return greatest_rate * depth * depth;
  };
  for (int index = 0; index <= cells; ++index) {
    T* entry = &table[(level * profiles.level_stride) + index];
    const double top = options.lower[2] + (index * h);
    entry[profiles.friction[axis]] = static_cast<T>(axis == 2 ? std::pow(softness(settings.earth, top, top + h), 3)
                                                              : 2 * friction_share * rate_at(index + 0.5));
    for (int centred = 0; centred < 2; ++centred) {
      const double rate = rate_at(index + (0.5 * centred));
      if (rate == 0) continue;
      const double kept = 1 / (1 + rate + std::max(shift, least_shift_share * rate));
      entry[profiles.keep[axis][centred]] = static_cast<T>(kept);
      entry[profiles.take[axis][centred]] = static_cast<T>(kept * rate);
    }
  }
}

template struct Absorption<float>;
template struct Absorption<double>;

}  // namespace seismic
