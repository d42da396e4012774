#include "seismic/moments.hpp"

#include <algorithm>
#include <cmath>

namespace seismic {
namespace {

/// Of the top cell there.
double spacing_at(const amr::Mesh<3>& mesh, const std::array<double, 3>& position) {
  const amr::MeshOptions<3>& box = mesh.options();
  std::array<int, 3> block{};
  for (int axis = 0; axis < 2; ++axis)
    block[axis] =
        static_cast<int>((position[axis] - box.lower[axis]) / (box.upper[axis] - box.lower[axis]) * box.blocks[axis]) %
        box.blocks[axis];
  return mesh.spacing(2, mesh.level(block));
}

}  // namespace

/// A moment acts through the strain at its place. In the free surface, the vertical strain follows from the horizontal
/// ones, which are extrapolated from the top two cells. Below it, the strain runs linearly to that of the top cell. The
/// shears xz and yz need none of this, since the grid holds their zero in the surface.
std::vector<Earthquake> sources_on_grid(const Settings& settings, const amr::Mesh<3>& mesh) {
  std::vector<Earthquake> all;
  for (const Earthquake& source : settings.sources) {
    const auto [x, y, z] = source.position;
    const double h = spacing_at(mesh, source.position);
    all.push_back(source);
    if (z >= h / 2) continue;
    const bool is_in_basin = settings.basin && settings.basin->bowl.holds({x, y, h / 2});
    const Material& rock = is_in_basin ? settings.basin->material : settings.layers.front().material;
    const double thinning = 1 - (2 * std::pow(rock.vs / rock.vp, 2));
    const double in_surface = 1 - (2 * z / h);
    Earthquake below = source;
    below.position[2] = 1.5 * h;
    below.moment = {};
    for (const int part : {0, 1, 5}) {
      const double at_surface = source.moment[part] - (part < 2 ? thinning * source.moment[2] : 0);
      all.back().moment[part] += in_surface * ((1.5 * at_surface) - source.moment[part]);
      below.moment[part] = -0.5 * in_surface * at_surface;
    }
    all.back().moment[2] *= 1 - in_surface;
    all.push_back(below);
  }
  return all;
}

}  // namespace seismic
