#include "ocean/basin.hpp"

#include <algorithm>
#include <cmath>

#include <amr/files.hpp>

namespace ocean {
namespace {

/// A thinner cell would shorten the time step.
constexpr double least_share_of_layer = 0.2;

/// The nearest depth that leaves no sliver of a cell. The top layer is whole, or else the column is land.
double fitted_to_layers(double depth, const std::vector<double>& faces) {
  const auto above = std::upper_bound(faces.begin() + 1, faces.end() - 1, -depth);
  const double top = -above[0];
  const double bottom = -above[-1];
  const double least = top == 0 ? bottom : top + (least_share_of_layer * (bottom - top));
  return depth >= least ? std::min(depth, bottom) : (2 * depth >= top + least ? least : top);
}

std::vector<double> read_floor(const Settings& settings, const amr::Mesh<3>& mesh) {
  amr::MeshOptions<2> options = mesh.surface().options();
  const int finest = options.start_level = options.levels - 1;
  const std::array<int, 3> cells = mesh.cells(finest);
  const std::vector<double>& faces = mesh.options().layers;
  std::vector<double> depths(std::size_t{1} * cells[0] * cells[1], -faces.front());
  const Bottom& bottom = settings.bottom;
  if (bottom.file) {
    Sheet heights(amr::Mesh<2>(options), "bottom");
    amr::read(heights, *bottom.file, bottom.variable, {.missing = 0});
    depths = heights.to_array(finest);
    for (double& depth : depths) depth *= bottom.counts_down ? 1 : -1;
  }
  for (std::size_t column = 0; double& depth : depths) {
    const std::array<std::size_t, 2> index{column % cells[0], column / cells[0]};
    const auto position = [&](int axis) {
      return options.lower[axis] + ((static_cast<double>(index[axis]) + 0.5) * mesh.spacing(axis, finest));
    };
    if (bottom.seamount) {
      const auto [x, y, radius, height] = *bottom.seamount;
      depth -= height * std::exp(-std::pow(std::hypot(position(0) - x, position(1) - y) / radius, 2));
    }
    depth = fitted_to_layers(depth, faces);
    ++column;
  }
  if (std::ranges::max(depths) <= 0)
    throw amr::Error(
        "the grid holds no water. If 'bottom.file' gives depths and not heights, set 'bottom.positive' to \"down\"");
  return depths;
}

}  // namespace

Basin::Basin(const Settings& settings) : mesh(settings.mesh), floor(read_floor(settings, mesh)), settings_(&settings) {
  // Beyond a side of the domain and below its bottom, the faces are then closed.
  for (int axis = 0; axis < 2; ++axis) {
    set_sides(mesh, open[axis], 1 - axis, amr::dirichlet(0));
    open[axis].set_boundary(2, amr::Side::lower, amr::dirichlet(0));
  }
}

void Basin::measure() {
  const amr::MeshOptions<3>& options = mesh.options();
  const int finest = options.levels - 1;
  const Floor grid{{mesh.cells(finest)[0], mesh.cells(finest)[1]}, {options.periodic[0], options.periodic[1]}, finest};
  survey(chart, settings_->planet);
  carve({}, at_rest, open[0], open[1], depth[0], depth[1], column_, per_area, floor, grid, settings_->planet);
  stiffen<0>(depth[0], column_, chart, stiffness[0], turning[0], settings_->sea.gravity, settings_->planet.metres);
  stiffen<1>(depth[1], column_, chart, stiffness[1], turning[1], settings_->sea.gravity, settings_->planet.metres);
}

}  // namespace ocean
