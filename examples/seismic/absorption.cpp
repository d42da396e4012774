#include "seismic/absorption.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace seismic {
namespace {

/// Of the damping.
constexpr double friction_share = 0.08;

/// 0 in the hardest layer, and near 1 in one that is far slower or lighter.
double softness(const Settings& settings, double top, double bottom) {
  double most = 0;
  for (const auto& [own, share] : settings.layers_in(top, bottom))
    for (const auto& [other_top, other] : settings.layers)
      most =
          std::max(most, 1 - std::min({own.vs / other.vs, own.vp / other.vp, std::sqrt(own.density / other.density)}));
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
  constexpr double echo = 1e-3;
  const double fastest = settings.fastest_speed();
  const double least_shift_share = std::clamp(softness(settings, 0, box.options.upper[2]) / 3.5, 0.08, 0.2);
  const double half_step = settings.schedule.dt / 2;
  double frequency = settings.highest_frequency();
  for (const Earthquake& source : settings.sources) frequency = std::min(frequency, source.highest_frequency());
  for (int axis = 0; axis < 3; ++axis) {
    const int cells = box.options.blocks[axis] * box.options.block_cells;
    const int first = box.first[axis] * box.options.block_cells;
    const int end = box.end[axis] * box.options.block_cells;
    const double thickness = std::max(1.0, (cells - (end - first)) / (axis == 2 ? 1.0 : 2.0));
    const double metres = thickness * (box.options.upper[axis] - box.options.lower[axis]) / cells;
    const double greatest_rate = half_step * -1.5 * std::log(echo) * fastest / metres;
    const double shift = std::min(greatest_rate / 13, half_step * std::numbers::pi * frequency / 2);
    const auto rate_at = [&](double at) {
      const double beyond = std::max(first - at, at - end) / thickness;
      // Past the back lies the opposite side's layer.
      const double depth = std::max(std::min(beyond, 2 - beyond), 0.0);
      return greatest_rate * depth * depth;
    };
    profiles.friction[axis] = static_cast<int>(table.size());
    const double h = metres / thickness;
    for (int index = 0; index <= cells; ++index)
      table.push_back(static_cast<T>(axis == 2 ? std::pow(softness(settings, index * h, (index + 1) * h), 3)
                                               : 2 * friction_share * rate_at(index + 0.5)));
    for (int centred = 0; centred < 2; ++centred) {
      const int keep = profiles.keep[axis][centred] = static_cast<int>(table.size());
      const int take = profiles.take[axis][centred] = keep + cells + 1;
      table.resize(take + cells + 1);
      for (int index = 0; index <= cells; ++index) {
        const double rate = rate_at(index + (0.5 * centred));
        if (rate == 0) continue;
        const double kept = 1 / (1 + rate + std::max(shift, least_shift_share * rate));
        table[keep + index] = static_cast<T>(kept);
        table[take + index] = static_cast<T>(kept * rate);
      }
    }
  }
}

template struct Absorption<float>;
template struct Absorption<double>;

}  // namespace seismic
