// Tracers follow the resolved wind, by Heun's method.
#include <array>

#include <amr/kernel.hpp>

namespace les {

template <int D>
struct Tracer {
  std::array<double, D> position;
  std::array<double, D> velocity;  ///< of the wind there
  double released;                 ///< the time
};

/// With a step of 0, it only takes up the wind. A tracer that is released in a building is removed.
template <int D>
[[amr::kernel, amr::reach(3)]] void follow(amr::Particle<Tracer<D>> tracer, amr::Sample<double, D> u,
                                           amr::Sample<double, D> v, amr::Sample<double, D> w,
                                           amr::Sample<double, D> fluid, double dt) {
  const auto wind = [&](const std::array<double, D>& at) {
    std::array<double, D> velocity{u(at), v(at)};
    if constexpr (D == 3) velocity[2] = w(at);
    return velocity;
  };
  std::array<double, D>& position = tracer->position;
  if (fluid.nearest(position) == 0) return tracer.remove();
  std::array<double, D> ahead = position;
  for (int axis = 0; axis < D; ++axis) ahead[axis] += dt * tracer->velocity[axis];
  const std::array<double, D> there = wind(ahead);
  // It slides along a building that it would enter.
  for (int axis = 0; axis < D; ++axis) {
    ahead = position;
    ahead[axis] += dt / 2 * (tracer->velocity[axis] + there[axis]);
    if (fluid.nearest(ahead) != 0) position = ahead;
  }
  tracer->velocity = wind(position);
}

template void follow(amr::Particle<Tracer<2>>, amr::Sample<double, 2>, amr::Sample<double, 2>, amr::Sample<double, 2>,
                     amr::Sample<double, 2>, double);
template void follow(amr::Particle<Tracer<3>>, amr::Sample<double, 3>, amr::Sample<double, 3>, amr::Sample<double, 3>,
                     amr::Sample<double, 3>, double);

}  // namespace les
