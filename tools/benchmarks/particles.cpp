// Ten million particles are pushed and deposited.
#include <omp.h>

#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "flat_particles.hpp"
#include "particle_kernels.amr.hpp"
#include "race.hpp"
#include "resident.hpp"

namespace bench {
namespace {

struct Swarm {
  explicit Swarm(int edge)
      : mesh({.blocks = {swarm_cells / edge, swarm_cells / edge, swarm_cells / edge},
              .block_cells = edge,
              .periodic = {true, true, true}}) {
    std::vector<std::array<double, 3>> values;
    for (int k = 0; k < swarm_cells; ++k)
      for (int j = 0; j < swarm_cells; ++j)
        for (int i = 0; i < swarm_cells; ++i)
          values.push_back({acceleration_in(j), acceleration_in(k), acceleration_in(i)});
    acceleration.from_array(values, 0);
    std::vector<Body> start(swarm_size);
    for (std::int64_t number = 0; number < swarm_size; ++number) start[number] = body_at_start(number);
    bodies.add(start);
  }

  void move() { push(bodies, acceleration, swarm_dt); }
  void weigh() {
    empty(density);
    deposit(bodies, density);
  }

  amr::Mesh<3> mesh;
  amr::Field<std::array<double, 3>, 3> acceleration{mesh, "acceleration"};
  amr::Field<double, 3> density{mesh, "density"};
  amr::Particles<Body> bodies{mesh, "bodies"};
};

Contestant repeated(int steps, const std::function<void()>& step) {
  return [=] {
    for (int count = 0; count < steps; ++count) step();
    return 1.0 * steps * swarm_size;
  };
}

void race_particles(int edge) {
  Swarm swarm(edge);
  FlatSwarm flat;
  const auto title = [&](const char* work) { return fmt::format("10^7 particles, {}, blocks of {}^3", work, edge); };
  const Contestant product = repeated(swarm_steps, [&] { swarm.move(), swarm.weigh(); });
  const Contestant rival = repeated(swarm_steps, [&] { flat.push(), flat.deposit(); });
  race(title("push and deposit"), 0.8, 5, product, rival, "flat", [&] { flat.sort(); });
  // Halfway between two sorts.
  flat.sort();
  race(title("push"), 0.8, swarm_steps / 2, repeated(1, [&] { swarm.move(); }), repeated(1, [&] { flat.push(); }));
  race(title("deposit"), 0.8, 15, repeated(1, [&] { swarm.weigh(); }), repeated(1, [&] { flat.deposit(); }));

  bool agree = true;
  for (int at = 0; const double value : swarm.density.to_array(0)) {
    agree &= std::abs(value - flat.density(at % swarm_cells, at / swarm_cells % swarm_cells,
                                           at / swarm_cells / swarm_cells)) < 1e-9;
    ++at;
  }
  require_agreement(agree, title("push and deposit"));
}

}  // namespace

void particles() {
  for (const int edge : {16, 32}) race_particles(edge);
}

void peer::particles(int edge) {
  Swarm swarm(edge);
  const Contestant run = repeated(swarm_steps, [&] { swarm.move(), swarm.weigh(); });
  const double ms = 1e3 * seconds_of(run) / swarm_steps;
  double checksum = 0;
  for (const double value : swarm.density.to_array(0)) checksum += value * value / std::pow(swarm_cells, 3);
  fmt::print("ms={:.3f} rss_mib={} checksum={:.12e}\n", ms, peak_resident_kibibytes() / 1024, checksum);
}

}  // namespace bench
