#include <fmt/format.h>

#include <algorithm>

#include <amr/app/mesh_settings.hpp>
#include <amr/chain.hpp>

#include "key_table.hpp"

namespace amr::app {

std::optional<int> read_max_block_cells(const RunFile& file) {
  constexpr std::string_view key = "mesh.max_block_cells";
  constexpr Range edges{4, 1 << 30};
  if (!detail::KeyTable::of(file).has(key) || !file.real_or("auto", key, edges)) return std::nullopt;
  const int most = file.power_of_two(key, edges);
  if (const int least = file.power_of_two("mesh.block_cells", edges); most < least)
    file.reject({key, "mesh.block_cells"},
                fmt::format("'{}' must be at least 'mesh.block_cells', which is {}, not {}", key, least, most));
  return most;
}

void MeshSettings::advance(const std::vector<FieldRef>& state, double time, double dt,
                           const std::function<void(double, double)>& step) const {
  chain([&] { subcycling ? subcycle(state, time, dt, step, *subcycling) : step(time, dt); });
}

MeshSettings read_mesh_settings(const RunFile& file, int ratio, int most_substeps) {
  MeshSettings mesh{.cells = file.integer("mesh.cells", {4, 1 << 30}),
                    .block_cells = file.power_of_two("mesh.block_cells", {4, 1024}),
                    .levels = file.integer("mesh.levels", {1, 20}),
                    .adaptive = file.boolean("mesh.adaptive"),
                    .tolerance = file.real("mesh.tolerance", {0, 1}),
                    .regrid_interval = file.integer("mesh.regrid_interval", {1, 1e6}),
                    .max_block_cells = read_max_block_cells(file)};
  if (const int finest_edge = mesh.block_cells << (mesh.levels - 1); mesh.cells % finest_edge != 0)
    file.reject({"mesh.cells", "mesh.block_cells", "mesh.levels"},
                fmt::format("'mesh.cells' must be a multiple of {}, the finest cells along a root block with "
                            "'mesh.block_cells' = {} and 'mesh.levels' = {}, not {}",
                            finest_edge, mesh.block_cells, mesh.levels, mesh.cells));
  // A last flag that turns refinement off is how any run is compared with a uniform one.
  const std::initializer_list<std::string_view> criteria{"mesh.tolerance", "mesh.regrid_interval"};
  const char* cause = mesh.adaptive ? "mesh.levels" : "mesh.adaptive";
  const detail::KeyTable& keys = detail::KeyTable::of(file);
  const detail::Entry& turned_off = keys.latest({cause});
  const bool is_last_flag = turned_off.source == detail::Source::flag && turned_off.order > keys.latest(criteria).order;
  if ((!mesh.adaptive || mesh.levels == 1) && !is_last_flag) file.reject_idle(criteria, cause);

  if (!keys.has("time.subcycle") || !file.boolean("time.subcycle") || !mesh.adaptive) return mesh;
  SubcycleOptions options{.ratio = ratio, .from_level = mesh.levels - 1};
  for (; options.from_level > 0 && mesh.substeps * ratio <= std::min(mesh.regrid_interval, most_substeps);
       --options.from_level)
    mesh.substeps *= ratio;
  if (mesh.substeps > 1) mesh.subcycling = options;
  return mesh;
}

}  // namespace amr::app
