#include "ocean/floats.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

namespace ocean {
namespace {

std::vector<Float> read_floats(const amr::app::RunFile& file, const amr::MeshOptions<3>& mesh) {
  const std::array<double, 2> counts = file.pair("floats.count", {1, 1e4});
  if (std::floor(counts[0]) != counts[0] || std::floor(counts[1]) != counts[1])
    file.reject({"floats.count"}, "'floats.count' takes two whole numbers");
  const double depth = file.real("floats.depth", {0, -mesh.lower[2]});
  std::vector<double> box = file.numbers_or("auto", "floats.box", {"x0", "x1", "y0", "y1"}, {-1e30, 1e30});
  if (box.empty()) box = {mesh.lower[0], mesh.upper[0], mesh.lower[1], mesh.upper[1]};
  for (std::size_t axis = 0; axis < 2; ++axis)
    if (box[2 * axis] < mesh.lower[axis] || box[2 * axis] > box[(2 * axis) + 1] ||
        box[(2 * axis) + 1] > mesh.upper[axis])
      file.reject({"floats.box", "grid.x", "grid.y"},
                  fmt::format("'floats.box' needs {0} <= {2}0 <= {2}1 <= {1}, to lie in the grid", mesh.lower[axis],
                              mesh.upper[axis], "xy"[axis]));
  std::vector<Float> floats;
  for (int j = 0; j < counts[1]; ++j)
    for (int i = 0; i < counts[0]; ++i)
      floats.push_back(
          {{std::lerp(box[0], box[1], (i + 0.5) / counts[0]), std::lerp(box[2], box[3], (j + 0.5) / counts[1]), -depth},
           {}});
  return floats;
}

}  // namespace

Floats::Floats(const amr::app::RunFile& file, const Settings& settings, const Model& model)
    : particles(model.basin.mesh, "floats"), settings_(&settings), model_(&model) {
  for (int axis = 0; axis < 2; ++axis)
    for (const amr::Side side : {amr::Side::lower, amr::Side::upper})
      if (!settings.mesh.periodic[axis]) particles.set_boundary(axis, side, amr::reflecting());
  particles.add(read_floats(file, model.basin.mesh.options()));
  move(0);
  if (particles.size() == 0)
    file.reject({"floats.box", "floats.depth", "floats.count"},
                "no float starts in water: all lie on land, or below the sea floor");
}

void Floats::move(double dt) {
  drift(particles, model_->velocity[0], model_->velocity[1], model_->basin.at_rest, model_->basin.chart,
        settings_->planet.metres, dt);
}

}  // namespace ocean
