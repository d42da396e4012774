#include "mhd/settings.hpp"

#include <vector>

namespace mhd {

Settings read_settings(const amr::app::RunFile& file) {
  const bool is_vortex = file.choice("model.problem", {"orszag-tang", "alfven"}) == 0;
  Settings settings{.problem = is_vortex ? Problem::orszag_tang : Problem::alfven,
                    .gamma = file.real("model.gamma", {1.01, 3}),
                    .grid = amr::app::read_mesh_settings(file)};
  const std::vector<double> box = file.numbers_or("none", "mesh.refine", {"x0", "x1", "y0", "y1"}, {0, 1});
  if (box.empty()) return settings;

  if (box[0] >= box[1] || box[2] >= box[3])
    file.reject({"mesh.refine"}, "'mesh.refine' is empty: x0 must be below x1, and y0 below y1");
  if (!settings.grid.adaptive) file.reject_idle({"mesh.refine"}, "mesh.adaptive");
  if (settings.grid.levels == 1) file.reject_idle({"mesh.refine"}, "mesh.levels");
  file.reject_idle({"mesh.tolerance", "mesh.regrid_interval"}, "mesh.refine");
  settings.refined_box = {box[0], box[1], box[2], box[3]};
  return settings;
}

}  // namespace mhd
