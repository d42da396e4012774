#include <array>

#include <amr/kernel.hpp>

#include "swarm.hpp"

namespace bench {

[[amr::kernel]] void push(amr::Particle<Body> body, amr::Sample<std::array<double, 3>, 3> acceleration, double dt) {
  const std::array<double, 3> felt = acceleration(body->position);
  for (int axis = 0; axis < 3; ++axis) {
    body->velocity[axis] += dt * felt[axis];
    body->position[axis] += dt * body->velocity[axis];
  }
}

[[amr::kernel]] void deposit(amr::Particle<const Body> body, amr::Deposit<double, 3> density) {
  density.add(body->position, body->mass);
}

[[amr::kernel]] void empty(amr::Out<double, 3> density) { density() = 0; }

}  // namespace bench
