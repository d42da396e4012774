#include "seismic/receivers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace seismic {

/// Above the centre of the top cell, the grid has no horizontal motion to interpolate. In the sea, it falls to 0 at the
/// surface. Level ground bears no shear, so vx rises towards it as vz does along x, and so for y.
std::vector<Tap> taps_for(const Settings& settings, const Box& box, const Place& position, bool is_in_water, int axis) {
  const double h = box.spacing_at(position);
  const double height = 0.5 - (position[2] / h);
  if (axis == 2 || height <= 0 || (settings.earth.has_ground() && !is_in_water)) return {{axis, position, 1}};
  if (is_in_water) return {{axis, {position[0], position[1], h / 2}, 1 - (2 * height)}};
  const Place above{position[0], position[1], 0};
  return {{axis, position, 1}, {2, moved(above, axis, h / 2), height}, {2, moved(above, axis, -h / 2), -height}};
}

std::vector<Tap> points_around(const Box& box, const Place& position, int nodal_axis) {
  const double h = box.spacing_at(position);
  std::vector<Tap> points{{nodal_axis, position, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    const double origin = box.options.lower[axis] + (axis == nodal_axis ? 0 : h / 2);
    const double cells = (position[axis] - origin) / h;
    std::vector<Tap> more;
    for (const double index : {std::floor(cells), std::floor(cells) + 1})
      for (Tap point : points) {
        // The top of the box mirrors the first point.
        point.position[axis] = origin + (h * (axis == 2 ? std::max(index, 0.0) : index));
        point.weight *= 1 - std::abs(cells - index);
        if (point.weight > 1e-12) more.push_back(point);
      }
    points = std::move(more);
  }
  return points;
}

template <class T>
Receivers<T>::Receivers(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh,
                        std::span<const Station> stations)
    : width_(3 * stations.size()) {
  std::array<std::vector<Place>, 6> positions;
  for (std::size_t column = 0; column < width_; ++column) {
    const Station& station = stations[column % stations.size()];
    for (Tap tap :
         taps_for(settings, box, station.position, station.is_in_water, static_cast<int>(column / stations.size()))) {
      if (station.is_in_water) {
        double share = 0;
        for (const Tap& point : points_around(box, tap.position, tap.axis))
          share += point.weight * settings.earth.model().water_share(point.position);
        tap.weight = share > 0 ? tap.weight / share : 0;
      }
      const int number = tap.axis + (station.is_in_water ? 3 : 0);
      positions[number].push_back(tap.position);
      channels_[number].columns.push_back(column);
      channels_[number].weights.push_back(tap.weight);
    }
  }
  for (int number = 0; number < 6; ++number)
    if (!positions[number].empty()) channels_[number].stations.emplace(mesh, positions[number]);
}

template <class T>
void Receivers<T>::record(const Fields<T>& velocity, const Fields<T>* flow) {
  for (int number = 0; number < 6; ++number)
    if (channels_[number].stations)
      channels_[number].stations->record(number < 3 ? velocity[number] : (*flow)[number - 3]);
  ++rows_;
}

template <class T>
void Receivers<T>::take(std::vector<double>& values) {
  const std::size_t start = values.size();
  values.resize(start + (std::exchange(rows_, 0) * width_));
  for (Channel& channel : channels_) {
    if (!channel.stations) continue;
    const std::vector<T> samples = channel.stations->take();
    const std::size_t count = channel.columns.size();
    for (std::size_t row = 0; row < samples.size() / count; ++row)
      for (std::size_t tap = 0; tap < count; ++tap)
        values[start + (row * width_) + channel.columns[tap]] += channel.weights[tap] * samples[(row * count) + tap];
  }
}

template class Receivers<float>;
template class Receivers<double>;

}  // namespace seismic
