#include "les/forcing.hpp"

#include "kernels/forcing.amr.hpp"
#include "les/radiation/facets.hpp"

namespace les {

Forcing::Forcing(const Settings& settings, const Site& site, const Atmosphere& atmosphere, Fields<3>& fields)
    : fields_(&fields), top_(atmosphere.top) {
  if (settings.trees) {
    drag_ = settings.trees->drag;
    plant(foliage_.emplace(fields.spare, "foliage"), columns_of(site, settings), settings.grid.plot());
  }
  const Forces& forces = settings.forces;
  if (settings.sounding.empty() || forces.damping.steepness == 0) return;
  for (std::size_t at = 0; at < atmosphere.theta.size(); ++at) {
    const double z = top_ * static_cast<double>(at) / static_cast<double>(atmosphere.theta.size() - 1);
    for (int axis = 0; axis < 2; ++axis)
      pulls_[axis].push_back(forces.damping.rate(z) * (atmosphere.wind[axis][at] - forces.wind[axis]));
    pulls_[2].push_back(forces.damping.rate(z) * (atmosphere.theta[at] - forces.temperature.at(z)));
  }
}

void Forcing::push_velocity(double dt) {
  const auto& [u, v, w] = fields_->velocity;
  Velocity<3>& next = fields_->next;
  if (foliage_) resist(u, v, w, *foliage_, next[0], next[1], next[2], drag_ * dt);
  for (int axis = 0; axis < 2 && !pulls_[axis].empty(); ++axis)
    nudge(next[axis], fields_->stencil, axis, pulls_[axis], top_, dt);
}

void Forcing::push_temperature(double dt) {
  if (!pulls_[2].empty()) nudge(fields_->theta.now, fields_->stencil, -1, pulls_[2], top_, dt);
}

double Forcing::decay_rate() const {
  const auto& [u, v, w] = fields_->velocity;
  return foliage_ ? 2 * drag_ * fastest_in_leaves(u, v, w, *foliage_) : 0;
}

}  // namespace les
