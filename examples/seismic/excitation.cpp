#include "seismic/excitation.hpp"

#include <algorithm>

#include "seismic/receivers.hpp"

namespace seismic {

template <class T>
void Excitation<T>::Channel::add(std::size_t owner, const Place& position, double total) {
  if (total == 0) return;
  positions.push_back(position);
  owners.push_back(owner);
  totals.push_back(total);
}

template <class T>
Excitation<T>::Excitation(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh) : settings_(&settings) {
  for (std::size_t number = 0; number < settings.sources.size(); ++number) {
    add_moment(box, number);
    add_force(box, number);
  }
  for (Channels* channels : {&moments_, &forces_})
    for (Channel& channel : *channels)
      if (!channel.positions.empty()) channel.sources.emplace(mesh, std::exchange(channel.positions, {}));
}

/// A moment acts through the strain at its place. In a level free surface, the vertical strain follows from the
/// horizontal ones, which are extrapolated from the top two cells. Below it, the strain runs linearly to that of the
/// top cell. The shears xz and yz need none of this, since the grid holds their zero in the surface.
template <class T>
void Excitation<T>::add_moment(const Box& box, std::size_t number) {
  const Earthquake& source = settings_->sources[number];
  const Model<Span> model = settings_->earth.model();
  const auto [x, y, z] = source.position;
  const double h = box.spacing_at(source.position);
  if (source.is_in_water) {
    // The pressure falls linearly to 0 at the surface.
    for (const Tap& point : points_around(box, {x, y, std::max(z, h / 2)}, -1))
      if (const double volume = water_volume(model, point.position, h); volume > 0)
        moments_[6].add(number, point.position, source.moment[0] * point.weight * std::min(2 * z / h, 1.0) / volume);
    return;
  }
  Tensor moment = source.moment;
  if (!settings_->earth.has_ground() && z < h / 2) {
    const Stiffness ratio = model.laminate({x, y, h / 2}, -h / 2, 0).ratio;
    const double thinning = (ratio.relaxed + ratio.unrelaxed) / 2;
    const double in_surface = 1 - (2 * z / h);
    for (const int part : {0, 1, 5}) {
      const double at_surface = source.moment[part] - (part < 2 ? thinning * source.moment[2] : 0);
      moment[part] += in_surface * ((1.5 * at_surface) - source.moment[part]);
      moments_[part].add(number, {x, y, 1.5 * h}, 0.5 * in_surface * at_surface);
    }
    moment[2] *= 1 - in_surface;
  }
  for (int part = 0; part < 6; ++part) moments_[part].add(number, source.position, -moment[part]);
}

/// Each face around a force has a mass of its own.
template <class T>
void Excitation<T>::add_force(const Box& box, std::size_t number) {
  const Earthquake& source = settings_->sources[number];
  const Model<Span> model = settings_->earth.model();
  const double h = box.spacing_at(source.position);
  const auto lightness = [&](const Tap& face) {
    if (source.is_in_water)
      return model.water_share(face.position) > 0 ? water_mobility(face.position[2], h) / settings_->earth.sea->density
                                                  : 0;
    const double mass = model.face_mass(moved(face.position, face.axis, h / 2), face.axis, h);
    return mass > 0 ? 1 / mass : 0;
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (source.impulse[axis] == 0) continue;
    for (const Tap& tap : taps_for(*settings_, box, source.position, source.is_in_water, axis))
      for (const Tap& face : points_around(box, tap.position, tap.axis))
        forces_[face.axis + (source.is_in_water ? 3 : 0)].add(
            number, face.position, source.impulse[axis] * tap.weight * face.weight * lightness(face));
  }
}

template <class T>
void Excitation<T>::release(Channels& channels, const Targets& targets, double time, double dt) {
  if (std::ranges::all_of(channels, [](const Channel& channel) { return channel.owners.empty(); })) return;
  std::vector<double> shares(settings_->sources.size());
  std::ranges::transform(settings_->sources, shares.begin(),
                         [&](const Earthquake& each) { return dt * each.rate(time); });
  if (std::ranges::count(shares, 0.0) == std::ssize(shares)) return;
  for (std::size_t number = 0; number < channels.size(); ++number) {
    Channel& channel = channels[number];
    std::vector<T> amounts(channel.owners.size());
    for (std::size_t at = 0; at < amounts.size(); ++at)
      amounts[at] = static_cast<T>(shares[channel.owners[at]] * channel.totals[at]);
    if (channel.sources) channel.sources->add(*targets[number], amounts);
  }
}

template class Excitation<float>;
template class Excitation<double>;

}  // namespace seismic
