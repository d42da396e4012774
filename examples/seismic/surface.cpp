#include "seismic/surface.hpp"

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

Receivers::Receivers(const Settings& settings, const amr::Mesh<3>& mesh) : positions_(positions_of(settings.stations)) {
  for (const Station& station : settings.stations) {
    const auto [x, y, z] = station.position;
    const double h = spacing_at(mesh, station.position);
    if (heights_.emplace_back(std::max(0.5 - (z / h), 0.0)) == 0) continue;
    positions_.insert(positions_.end(),
                      {{x - (h / 2), y, 0}, {x + (h / 2), y, 0}, {x, y - (h / 2), 0}, {x, y + (h / 2), 0}});
  }
}

/// The free surface bears no shear, so vx rises towards it as vz does along x, and so for y.
void Receivers::append(std::span<const double> rows, std::vector<double>& values) const {
  const std::size_t width = positions_.size();
  for (; !rows.empty(); rows = rows.subspan(3 * width))
    for (std::size_t axis = 0; axis < 3; ++axis)
      for (std::size_t number = 0, around = (2 * width) + heights_.size(); number < heights_.size(); ++number) {
        values.push_back(rows[(axis * width) + number]);
        if (heights_[number] == 0 || axis == 2) continue;
        values.back() += heights_[number] * (rows[around + (2 * axis) + 1] - rows[around + (2 * axis)]);
        around += 4;
      }
}

}  // namespace seismic
