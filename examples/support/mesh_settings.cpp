#include "support/mesh_settings.hpp"

#include <fmt/core.h>

#include <bit>

namespace support {

void check_block_cells(const RunFile& file, int block_cells) {
  if (!std::has_single_bit(static_cast<unsigned>(block_cells)))
    file.reject({"mesh.block_cells"}, fmt::format("'mesh.block_cells' must be a power of two, not {}", block_cells));
}

MeshSettings read_mesh_settings(const RunFile& file) {
  const MeshSettings mesh{.cells = file.integer("mesh.cells", {4, 1 << 20}),
                          .block_cells = file.integer("mesh.block_cells", {4, 1024}),
                          .levels = file.integer("mesh.levels", {1, 10}),
                          .adaptive = file.boolean("mesh.adaptive"),
                          .tolerance = file.real("mesh.tolerance", {0, 1}),
                          .regrid_interval = file.integer("mesh.regrid_interval", {1, 1e6})};
  check_block_cells(file, mesh.block_cells);
  if (const int finest_edge = mesh.block_cells << (mesh.levels - 1); mesh.cells % finest_edge != 0)
    file.reject({"mesh.cells", "mesh.block_cells", "mesh.levels"},
                fmt::format("'mesh.cells' must be a multiple of {}, the edge of a finest block with "
                            "'mesh.block_cells' = {} and 'mesh.levels' = {}, not {}",
                            finest_edge, mesh.block_cells, mesh.levels, mesh.cells));
  // A last flag that turns refinement off is how any run is compared with a uniform one.
  const std::initializer_list<std::string_view> criteria{"mesh.tolerance", "mesh.regrid_interval"};
  const char* cause = mesh.adaptive ? "mesh.levels" : "mesh.adaptive";
  if ((!mesh.adaptive || mesh.levels == 1) && !file.is_later_flag(cause, criteria)) file.reject_idle(criteria, cause);
  return mesh;
}

}  // namespace support
