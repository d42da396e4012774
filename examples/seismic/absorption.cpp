#include "seismic/absorption.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace seismic {

/// The damping rises with the square of the depth, and leaves `echo` of the fastest wave that crosses it twice. Waves
/// that a slow layer guides grow unless the frequency is shifted by about a thirteenth of the greatest damping. But
/// waves below the shift are echoed, so it stays under the sources' own.
template <class T>
Absorption<T>::Absorption(const Settings& settings, const Box& box) {
  constexpr double echo = 1e-3;
  const double fastest = settings.fastest_speed();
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
    const auto depth_at = [&](double at) {
      const double beyond = std::max(first - at, at - end) / thickness;
      // Past the back lies the opposite side's layer.
      return std::max(std::min(beyond, 2 - beyond), 0.0);
    };
    const auto damping_at = [&](double depth) {
      return atof(getenv("FP")) * greatest_rate * std::pow(depth, atof(getenv("FN")));
    };
    profiles.lasting[axis] = static_cast<int>(table.size());
    for (int index = 0; index <= cells; ++index)
      table.push_back(static_cast<T>(std::exp(-2 * damping_at(depth_at(index + 0.5)))));
    for (int centred = 0; centred < 2; ++centred) {
      const int keep = profiles.keep[axis][centred] = static_cast<int>(table.size());
      const int take = profiles.take[axis][centred] = keep + cells + 1;
      table.resize(take + cells + 1);
      for (int index = 0; index <= cells; ++index) {
        const double depth = depth_at(index + (0.5 * centred));
        if (depth <= 0) continue;
        const double rate = greatest_rate * depth * depth;
        const double kept = 1 / (1 + rate + shift + damping_at(depth));
        table[keep + index] = static_cast<T>(kept);
        table[take + index] = static_cast<T>(kept * rate);
      }
    }
  }
}

template struct Absorption<float>;
template struct Absorption<double>;

}  // namespace seismic
