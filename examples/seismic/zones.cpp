#include "seismic/zones.hpp"

#include <algorithm>
#include <cmath>

namespace seismic {
namespace {

/// An absorber without attenuation takes half of the time, but its front echoes about 1/(4Q) of a wave.
bool is_lossy(const Settings& settings, const Box& box, const Block& block) {
  constexpr double least_harmless_q = 100;
  const Bounds bounds = box.bounds(block);
  return std::ranges::any_of(settings.earth.materials_in(bounds.lower[2], bounds.upper[2]),
                             [](const Material& each) { return std::min(each.qp, each.qs) < least_harmless_q; });
}

template <class Holds>
amr::Region<3> part_of(const amr::Mesh<3>& mesh, const amr::Region<3>& whole, Holds holds) {
  return {mesh, [&](const Block& block) { return whole.contains(block) && holds(block); }};
}

Absorbing absorbing(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, const amr::Region<3>& rock,
                    int layers) {
  const auto all = part_of(mesh, rock, [&](const Block& block) { return std::min(box.layers_at(block), 2) == layers; });
  const auto level = part_of(mesh, all, [&](const Block& block) { return !box.root(block).is_stored; });
  const auto lossy = part_of(mesh, level, [&](const Block& block) { return is_lossy(settings, box, block); });
  return {all, level, lossy, part_of(mesh, level, [&](const Block& block) { return !lossy.contains(block); }),
          part_of(mesh, all, [&](const Block& block) { return box.root(block).is_stored; })};
}

/// From the box around all sources. The grid lets a trace of a wave run ahead of it, and the margins keep what is
/// lost under 1e-5 of a seismogram.
amr::Region<3> reached(const Settings& settings, const amr::Mesh<3>& mesh, double time) {
  if (settings.noise > 0 || std::isinf(time)) return {mesh, [](const Block&) { return true; }};
  double start = time;
  std::array<double, 3> lower = settings.sources.front().position;
  std::array<double, 3> upper = lower;
  for (const Earthquake& source : settings.sources) {
    start = std::min(start, source.time_function == TimeFunction::gaussian ? 0 : source.start);
    for (int axis = 0; axis < 3; ++axis) {
      lower[axis] = std::min(lower[axis], source.position[axis]);
      upper[axis] = std::max(upper[axis], source.position[axis]);
    }
  }
  const double reach = (1.05 * settings.earth.fastest_speed() * (time - start)) + (8 * settings.grid.spacing);
  const amr::MeshOptions<3>& options = mesh.options();
  return {mesh, [&](const Block& block) {
            std::array<double, 3> gap{};
            for (int axis = 0; axis < 3; ++axis) {
              const double length = options.upper[axis] - options.lower[axis];
              const double edge = length / options.blocks[axis];
              const double apart =
                  options.lower[axis] + ((block[axis] + 0.5) * edge) - ((lower[axis] + upper[axis]) / 2);
              gap[axis] = std::max(0.0, std::abs(options.periodic[axis] ? std::remainder(apart, length) : apart) -
                                            ((edge + upper[axis] - lower[axis]) / 2));
            }
            return std::hypot(gap[0], gap[1], gap[2]) <= reach;
          }};
}

}  // namespace

Zones::Zones(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, double time)
    : all(reached(settings, mesh, time)),
      rock(part_of(mesh, all, [&](const Block& block) { return box.root(block).has_rock; })),
      stored(part_of(mesh, rock,
                     [&](const Block& block) { return box.layers_at(block) == 0 && box.root(block).is_stored; })),
      bedrock(part_of(mesh, rock,
                      [&](const Block& block) { return box.layers_at(block) == 0 && !stored.contains(block); })),
      sides(absorbing(settings, box, mesh, rock, 1)),
      corners(absorbing(settings, box, mesh, rock, 2)),
      water(part_of(mesh, all, [&](const Block& block) { return box.root(block).has_water; })),
      floor(part_of(mesh, water, [&](const Block& block) { return box.root(block).has_rock; })) {}

Homes::Homes(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh)
    : stored(mesh, [&](const Block& block) { return box.root(block).is_stored; }),
      level(mesh, [&](const Block& block) { return box.root(block).has_rock && !stored.contains(block); }),
      lossy(mesh,
            [&](const Block& block) {
              return (stored.contains(block) && !settings.is_elastic()) ||
                     (level.contains(block) && (box.layers_at(block) == 0 || is_lossy(settings, box, block)));
            }),
      surface(mesh, [&](const Block& block) {
        return box.layers_at(block) == 0 && (settings.earth.has_ground() ? box.root(block).has_ground : block[2] == 0);
      }) {}

}  // namespace seismic
