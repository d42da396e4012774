#include <array>
#include <cstdint>

#include <amr/kernel.hpp>

namespace swarm {

template <int D>
using Vector = std::array<double, D>;
using Pair = std::array<float, 2>;

enum class Kind : std::int16_t { light = -1, heavy = 7 };

/// It has padding, a nested struct, and numbers of several kinds.
template <int D>
struct Mote {
  Kind kind;
  Vector<D> position;
  Vector<D> velocity;
  double mass;
  struct Seen {
    double real;
    Pair pair;
    int whole;
  } seen;
};

/// A function's `id` differs from this member.
struct Speck {
  int id;
  Vector<2> position;
};

template <int D>
[[amr::kernel]] void drift(amr::Particle<Mote<D>> mote, double dt) {
  for (int axis = 0; axis < D; ++axis) mote->position[axis] += dt * mote->velocity[axis];
}
template void drift(amr::Particle<Mote<2>>, double);
template void drift(amr::Particle<Mote<3>>, double);

template <int D>
[[amr::kernel]] void look(amr::Sample<double, D> real, amr::Particle<Mote<D>> mote, amr::Sample<Pair, D> pair,
                          amr::Sample<int, D> whole) {
  mote->seen = {real(mote->position), pair(mote->position), whole(mote->position)};
}
template void look(amr::Sample<double, 2>, amr::Particle<Mote<2>>, amr::Sample<Pair, 2>, amr::Sample<int, 2>);
template void look(amr::Sample<double, 3>, amr::Particle<Mote<3>>, amr::Sample<Pair, 3>, amr::Sample<int, 3>);

template <int D>
[[amr::kernel]] void weigh(amr::Particle<const Mote<D>> mote, amr::Deposit<double, D> density,
                           amr::Deposit<Pair, D> pair) {
  density.add(mote->position, mote->mass);
  pair.add(mote->position, {static_cast<float>(mote->mass), static_cast<float>(-1e20 * mote->mass)});
}
template void weigh(amr::Particle<const Mote<2>>, amr::Deposit<double, 2>, amr::Deposit<Pair, 2>);
template void weigh(amr::Particle<const Mote<3>>, amr::Deposit<double, 3>, amr::Deposit<Pair, 3>);

/// It samples and deposits where the particle arrives, which may be in another block.
[[amr::kernel, amr::reach(3)]] void leap(amr::Particle<Mote<2>> mote, amr::Sample<double, 2> real,
                                         amr::Deposit<double, 2> density) {
  for (int axis = 0; axis < 2; ++axis) mote->position[axis] += mote->velocity[axis] * mote.spacing()[axis];
  mote->seen.real = real(mote->position);
  density.add(mote->position, mote->mass);
}

/// A coupled step, whose result depends on the order of everything.
[[amr::kernel]] void react(amr::Particle<Mote<3>> mote, amr::Sample<double, 3> felt, amr::Deposit<double, 3> left,
                           double dt) {
  mote->velocity[0] += 1e-4 * felt(mote->position);
  left.add(mote->position, mote->mass * 1e-3);
  for (int axis = 0; axis < 3; ++axis) mote->position[axis] += dt * mote->velocity[axis];
}

[[amr::kernel]] void use_surface(amr::Particle<Mote<3>> mote, amr::Sample<double, 2> height,
                                 amr::Deposit<double, 2> load) {
  mote->seen.real = height({mote->position[0], mote->position[1]});
  mote->seen.pair[0] = static_cast<float>(mote.spacing()[2]);
  load.add({mote->position[0], mote->position[1]}, mote->mass);
}

template <int D>
[[amr::sum]] std::int64_t cull(amr::Particle<Mote<D>> mote, int divisor) {
  mote->seen.whole = mote.level();
  if (mote.id() % divisor != 0) return 0;
  mote.remove();
  return 1;
}
template std::int64_t cull(amr::Particle<Mote<2>>, int);
template std::int64_t cull(amr::Particle<Mote<3>>, int);

inline double mass_of(amr::Particle<const Mote<3>> mote) { return mote->mass; }

[[amr::sum]] std::array<double, 2> mass_and_moment(amr::Particle<Mote<3>> mote) {
  return {mass_of(mote), mote->mass * mote->position[0]};
}
[[amr::min]] float lightest(amr::Particle<const Mote<3>> mote) { return static_cast<float>(mass_of(mote)); }
[[amr::max]] std::int64_t last_id(amr::Particle<const Mote<3>> mote) { return mote.id(); }

[[amr::tag]] amr::Tag heavier_than(amr::Particle<const Mote<3>> mote, double mass) {
  return mote->mass > mass ? amr::Tag::refine : amr::Tag::coarsen;
}

[[amr::kernel]] void look_up(amr::Particle<Mote<2>> mote, amr::Table<double> masses) {
  mote->mass = masses[static_cast<int>(mote.id())];
}

[[amr::kernel]] void peek(amr::Particle<Mote<2>> mote, amr::Sample<double, 2> real) {
  mote->seen.real = real(mote->velocity);
}

[[amr::kernel]] void peek_nearest(amr::Particle<Mote<3>> mote, amr::Sample<double, 3> real) {
  mote->seen.real = real.nearest(mote->position);
}

[[amr::kernel]] void number(amr::Particle<Speck> speck) { speck->id = -static_cast<int>(speck.id()); }

}  // namespace swarm
